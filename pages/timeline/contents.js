// What each kind of chart shows.

/** @import { PageData, Task } from "./data.js" */
/** @import { Nemesis } from "./nemesis.js" */
/** @import { Contents } from "./scene.js" */
import { readTask } from "./data.js";

/** @type {Contents} */
const NOTHING = {
    operations: [],
    steps: [],
    hasRealTime: true,
    orderEnd: 0,
    failure: 0,
    nemesis: { records: [], faults: [], healed: [], leftOut: [] },
    from: 0,
    to: Infinity,
    namesKeys: false,
};

/**
 * @param {Task} task
 * @returns {Contents}
 */
export function counterexampleContents(task) {
    return { ...NOTHING, operations: task.counterexample, failure: Infinity };
}

/**
 * A key may be in use for a small part of the history, so its chart has only the faults of that part.
 * @param {PageData} data
 * @param {Nemesis} nemesis
 * @param {Task} task
 * @returns {Contents}
 */
export function taskContents(data, nemesis, task) {
    const { operations, steps, failure } = task;
    let { from, to } = task.window;
    if (data.tasks.length > 1 && operations.length) {
        const lastTime = operations.reduce(
            (last, { call, completion }) => Math.max(last, completion === Infinity ? call : completion),
            0,
        );
        from = Math.max(from, operations[0].call);
        to = Math.min(to, lastTime);
    }
    const orderEnd = steps.at(-1)?.number === task.orderLength ? failure : 0;
    return {
        ...NOTHING,
        operations,
        steps,
        hasRealTime: Boolean(data.realTime),
        orderEnd,
        nemesis,
        from,
        to,
    };
}

/**
 * @param {PageData} data
 * @param {Nemesis} nemesis
 * @returns {Contents}
 */
export function allKeysContents(data, nemesis) {
    const operations = data.tasks.flatMap((_, number) => readTask(data, number).operations);
    return { ...NOTHING, operations: operations.sort((a, b) => a.call - b.call), nemesis, namesKeys: true };
}
