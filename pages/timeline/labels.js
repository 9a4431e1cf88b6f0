// Fitting a label into so many characters. A value that is cut keeps the place where it differs from others.

/** @import { Label } from "./data.js" */

const ARROW = " → ";
const CONTEXT = 8; // characters that are kept before a difference
const SHORTEST_VALUE = 8; // the name is cut before a value gets shorter than this
const DOUBLE_WIDTH = /[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff01-\uff60\u{1f300}-\u{3ffff}]/gu;

/** @param {Label} label */
export function labelText({ name, argument, result }) {
    return (
        name + (name && argument && !name.endsWith(" ") ? " " : "") + argument + (result && ARROW + result)
    );
}

/** @param {Label} label */
export function labelLength({ name, argument, result }) {
    return name.length + (argument ? argument.length + 1 : 0) + (result ? result.length + ARROW.length : 0);
}

/**
 * Where the characters first differ from those of the most similar other text; -1 if none differs.
 * @param {string[]} characters
 * @param {string[]} others
 */
function firstDifference(characters, others) {
    let latest = -1;
    for (const other of others.map((text) => [...text])) {
        let same = 0;
        while (same < characters.length && characters[same] === other[same]) same++;
        if (same < Math.max(characters.length, other.length)) latest = Math.max(latest, same);
    }
    return latest;
}

/**
 * @param {string} text
 * @param {number} room
 * @param {() => string[]} others
 */
function fitValue(text, room, others) {
    const characters = [...text];
    const width = characters.length + (text.match(DOUBLE_WIDTH)?.length ?? 0);
    if (width <= room) return text;
    const kept = Math.floor((room * characters.length) / width) - 1;
    if (kept < 2) return room < 1 ? "" : "…";
    const slice = (/** @type {number} */ from, /** @type {number} */ count) =>
        characters.slice(from, from + count).join("");
    const difference = firstDifference(characters, others());
    const third = Math.floor(kept / 3);
    if (difference < third) return `${slice(0, kept - third)}…${slice(characters.length - third, third)}`;
    if (difference < kept - third) return `${slice(0, kept)}…`;
    const head = Math.floor(kept / 4);
    const rest = kept - head;
    const start = difference - Math.min(CONTEXT, Math.floor((rest - 1) / 2));
    if (start + rest >= characters.length)
        return `${slice(0, head)}…${slice(characters.length - rest, rest)}`;
    return `${slice(0, head)}…${slice(start, rest - 1)}…`;
}

/**
 * @param {string} name
 * @param {number} room
 */
function fitName(name, room) {
    return name.length <= room ? name : `${[...name].slice(0, room - 1).join("")}…`;
}

/**
 * @param {Label} label
 * @param {number} room
 * @param {() => Label[]} neighbours whose values it should be told from
 */
export function fitLabel(label, room, neighbours) {
    const { argument, result } = label;
    const others = () => neighbours().flatMap((other) => [other.argument, other.result].filter(Boolean));
    const separators = labelText(label).length - label.name.length - argument.length - result.length;
    const leastForValues = Math.min(argument.length + result.length, SHORTEST_VALUE);
    const name = fitName(label.name, Math.max(2, room - separators - leastForValues));
    const left = room - separators - name.length;
    if (left < 1 && leastForValues) return fitValue(result || argument, room, others);
    const forArgument = result ? Math.max(Math.floor(left / 2), left - result.length) : left;
    const fitted = fitValue(argument, forArgument, others);
    return labelText({ name, argument: fitted, result: fitValue(result, left - fitted.length, others) });
}
