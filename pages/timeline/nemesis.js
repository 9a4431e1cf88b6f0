// The nemesis's faults, the time between them, and its records.

/** @import { PageData } from "./data.js" */
import { timeOrInfinity } from "./data.js";

/**
 * @typedef {{time: number, f: string, value: string}} NemesisRecord
 * @typedef {{start: number, end: number, isOneOff: boolean, name: string, nodes: string[]}} Fault
 * @typedef {{start: number, end: number}} Span
 * @typedef {{records: NemesisRecord[], faults: Fault[], healed: Span[], leftOut: Span[]}} Nemesis
 */

/**
 * Faults that differ only in their nodes become one.
 * @param {PageData} data
 */
function readFaults({ faults, strings }) {
    /** @type {Map<string, Fault>} */
    const joined = new Map();
    for (let at = 0; at < faults.length; at += 5) {
        const [start, end, isOneOff, name, node] = faults.slice(at, at + 5);
        const key = `${start} ${end} ${name}`;
        const fault = joined.get(key) ?? {
            start,
            end: timeOrInfinity(end),
            isOneOff: Boolean(isOneOff),
            name: strings[name],
            nodes: [],
        };
        if (node) fault.nodes.push(strings[node].replace(/^"([\w.-]+)"$/, "$1"));
        joined.set(key, fault);
    }
    return [...joined.values()];
}

/**
 * The stretches from the healing of the last active fault to the next fault. Nothing heals a one-off fault.
 * @param {Fault[]} faults in order of start
 * @param {number} end of what is known
 */
function findHealed(faults, end) {
    const healed = [];
    /** @type {Fault | undefined} */
    let last;
    for (const fault of faults) {
        if (last && !last.isOneOff && last.end < fault.start)
            healed.push({ start: last.end, end: fault.start });
        if (!last || fault.end > last.end) last = fault;
    }
    if (last && !last.isOneOff && last.end < end) healed.push({ start: last.end, end });
    return healed;
}

/**
 * @param {PageData} data
 * @returns {Nemesis}
 */
export function readNemesis(data) {
    const records = [];
    for (let at = 0; at < data.records.length; at += 3) {
        const [time, f, value] = data.records.slice(at, at + 3);
        records.push({ time, f: data.strings[f], value: data.strings[value] });
    }
    const faults = readFaults(data);
    const [from, to] = data.faultsKnown.map(timeOrInfinity);
    const leftOut = [
        { start: 0, end: from },
        { start: to, end: Infinity },
    ].filter(({ start, end }) => start < end);
    return { records, faults, healed: findHealed(faults, to), leftOut };
}
