// Small tools for numbers and sorted lists of them.

/**
 * The index of the first number that is at least `least`; or the length, if there is none.
 * @param {ArrayLike<number>} sorted
 * @param {number} least
 */
export function firstAtLeast(sorted, least) {
    let low = 0;
    for (let high = sorted.length; low < high;) {
        const middle = (low + high) >> 1;
        if (sorted[middle] < least) low = middle + 1;
        else high = middle;
    }
    return low;
}

/**
 * @param {number} number
 * @param {number} least which wins if it is over `most`
 * @param {number} most
 */
export function clamp(number, least, most) {
    return Math.max(least, Math.min(number, most));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
