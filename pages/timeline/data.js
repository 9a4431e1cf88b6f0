// Reads what host/explain/render/page writes. A time is an event's rank in its history, and -1 is never.
// Lists of records are flat, and text is given as a line of the page's table of strings.

import { part } from "./dom.js";

/**
 * @typedef {object} TaskData
 * @property {number} key the empty string if it has none
 * @property {string} verdict
 * @property {number[]} operations call, completion, flags, process, name, argument and result of each
 * @property {number[]} [counterexample] the same, and a note
 * @property {number[]} [involved] the calls of the counterexample's operations
 * @property {number[]} [failure] its time; what is said of the operation to blame, if any; the states then
 * @property {number[]} [steps] the increase in its number, its call, its delay after that, and the state
 * @property {number} [orderLength] how many steps the whole order has
 * @property {number[]} [window] the first and last time shown, and how many operations are before and after
 *
 * @typedef {object} PageData
 * @property {string[]} strings
 * @property {string} unit of positions: "line" or "event"
 * @property {number} realTime whether steps have a place in time
 * @property {number} dates whether timestamps are seconds since 1970
 * @property {number} complete whether every operation is here
 * @property {TaskData[]} tasks the one in focus is first
 * @property {number[]} records of the nemesis: time, :f and :value
 * @property {number[]} faults start, end, whether it is one-off, name and node
 * @property {number[]} faultsKnown the times between which no fault is left out
 * @property {number[]} events the increase in time and in position
 * @property {number[]} [files] by event
 * @property {string} [timestamps] by event, each followed by "t"
 *
 * @typedef {{name: string, argument: string, result: string}} Label
 * @typedef {{number: number, call: number, after: number, state: string}} Step
 *
 * @typedef {object} Operation
 * @property {number} call
 * @property {number} completion Infinity if there is none
 * @property {string} outcome "ok", "failed" or "crashed"
 * @property {boolean} mayActLater it crashed or counts as crashed, and is not a read
 * @property {string} process empty if the source names none
 * @property {Label} label
 * @property {string} note
 * @property {boolean} isInvolved it is in the counterexample
 * @property {boolean} isBlamed
 * @property {Task} task
 *
 * @typedef {object} Task
 * @property {string} key
 * @property {string} verdict
 * @property {Operation[]} operations in order of call
 * @property {Operation[]} counterexample
 * @property {Step[]} steps
 * @property {number} orderLength
 * @property {number} failure when it failed or the search stopped; or Infinity
 * @property {string} blame
 * @property {string} statesAtFailure
 * @property {{from: number, to: number, before: number, after: number}} window
 */

const OUTCOMES = ["ok", "failed", "crashed"];
const OUTCOME_MASK = 3;
const IS_READ = 4;
const COUNTS_AS_CRASHED = 8;
const OPERATION_FIELDS = 7;

/** @returns {PageData} */
export function readPageData() {
    const strings = (part(document, "#strings").textContent ?? "").split("\n");
    return { ...JSON.parse(part(document, "#data").textContent ?? ""), strings };
}

/** @param {number} time */
export function timeOrInfinity(time) {
    return time < 0 ? Infinity : time;
}

/**
 * @param {number[]} list
 * @param {boolean} hasNotes
 * @param {string[]} strings
 * @param {Task} task
 */
function readOperations(list, hasNotes, strings, task) {
    /** @type {Operation[]} */
    const operations = [];
    for (let at = 0; at < list.length; at += OPERATION_FIELDS + Number(hasNotes)) {
        const flags = list[at + 2];
        const outcome = flags & COUNTS_AS_CRASHED ? "crashed" : OUTCOMES[flags & OUTCOME_MASK];
        operations.push({
            call: list[at],
            completion: timeOrInfinity(list[at + 1]),
            outcome,
            mayActLater: outcome === "crashed" && !(flags & IS_READ),
            process: strings[list[at + 3]],
            label: {
                name: strings[list[at + 4]],
                argument: strings[list[at + 5]],
                result: strings[list[at + 6]],
            },
            note: hasNotes ? strings[list[at + OPERATION_FIELDS]] : outcome === "ok" ? "" : outcome,
            isInvolved: hasNotes,
            isBlamed: task.blame !== "" && list[at + 1] === task.failure,
            task,
        });
    }
    return operations.sort((a, b) => a.call - b.call);
}

/**
 * @param {number[]} list
 * @param {string[]} strings
 */
function readSteps(list, strings) {
    /** @type {Step[]} */
    const steps = [];
    for (let at = 0, number = 0; at < list.length; at += 4) {
        number += list[at];
        steps.push({
            number,
            call: list[at + 1],
            after: list[at + 1] + list[at + 2],
            state: strings[list[at + 3]],
        });
    }
    return steps;
}

/**
 * @param {PageData} data
 * @param {number} number
 */
export function readTask({ tasks, strings }, number) {
    const given = tasks[number];
    const [failure, blame, statesAtFailure] = given.failure ?? [-1, 0, 0];
    const [from, to, before, after] = given.window ?? [0, Infinity, 0, 0];
    /** @type {Task} */
    const task = {
        key: strings[given.key],
        verdict: given.verdict,
        operations: [],
        counterexample: [],
        steps: readSteps(given.steps ?? [], strings),
        orderLength: given.orderLength ?? 0,
        failure: timeOrInfinity(failure),
        blame: strings[blame],
        statesAtFailure: strings[statesAtFailure],
        window: { from, to, before, after },
    };
    task.operations = readOperations(given.operations, false, strings, task);
    task.counterexample = readOperations(given.counterexample ?? [], true, strings, task);
    const involved = new Set(given.involved);
    for (const operation of involved.size ? task.operations : []) {
        operation.isInvolved = involved.has(operation.call);
    }
    return task;
}
