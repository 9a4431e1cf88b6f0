// Finding the event that is nearest to a line or a time that the reader has typed.

/** @import { Mark } from "./mark.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Source } from "./source.js" */

/** @typedef {(time: number) => number} Distance of an event from what was typed; NaN if it cannot be told */

const SECONDS_IN_A_DAY = 86400;

/**
 * @param {Source} source
 * @param {string} text "57", or in merged files also "a.jsonl:57"
 * @returns {Distance | undefined}
 */
export function distanceFromPosition(source, text) {
    const [, file = "", digits] = text.match(/^(?:(.+):)?(\d+)$/) ?? [];
    if (!digits) return undefined;
    const isInFile = (/** @type {number} */ time) => !file || `/${source.file(time)}`.endsWith(`/${file}`);
    return (time) => (isInFile(time) ? Math.abs(source.position(time) - Number(digits)) : NaN);
}

/**
 * The whole parts are subtracted exactly, since nanoseconds since 1970 have more digits than a number holds.
 * @param {string} a
 * @param {string} b
 */
function decimalDifference(a, b) {
    const [wholeOfA, wholeOfB] = [a, b].map((text) => BigInt(text.split(".")[0]));
    const [partOfA, partOfB] = [a, b].map((text) => Number(text.replace(/\d+/, "0")));
    return Number(wholeOfA - wholeOfB) + partOfA - partOfB;
}

/**
 * @param {Source} source
 * @param {string} text a number; or where the source has dates, a time of day that may follow a date
 * @returns {Distance | undefined}
 */
export function distanceFromTime(source, text) {
    const [, day, clock, fraction = "0"] =
        text.match(/^(?:(\d{4}-\d\d-\d\d)[T ])?(\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))?Z?$/) ?? [];
    const isDate = source.hasDates && clock;
    const number = isDate ? `${Date.parse(`${day ?? "1970-01-01"}T${clock}Z`) / 1000}.${fraction}` : text;
    if (!/^-?\d+(\.\d+)?$/.test(number)) return undefined;
    return (time) => {
        const recorded = source.recordedTime(time);
        if (!recorded) return NaN;
        const difference = Math.abs(decimalDifference(recorded, number));
        if (!isDate || day) return difference;
        return Math.min(difference % SECONDS_IN_A_DAY, SECONDS_IN_A_DAY - (difference % SECONDS_IN_A_DAY));
    };
}

/**
 * @param {Scene} scene
 * @param {Distance} distanceOf
 */
export function findNearest(scene, distanceOf) {
    /** @type {{mark: Mark, time: number, distance: number} | undefined} */
    let nearest;
    for (const mark of scene.sequence) {
        for (const time of [mark.start, mark.end]) {
            const distance =
                time !== Infinity && scene.overlaps({ start: time, end: time }) ? distanceOf(time) : NaN;
            if (distance < (nearest?.distance ?? Infinity)) nearest = { mark, time, distance };
        }
    }
    return nearest;
}
