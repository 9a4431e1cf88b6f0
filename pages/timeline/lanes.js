// The vertical axis. A process keeps one lane. Jepsen makes a new process after each crash, so where there
// are many, those that do not overlap share a lane.

/** @import { Mark } from "./mark.js" */

/**
 * Operations of one process that do not overlap.
 * @typedef {{process: string, marks: Mark[], first: number, reach: number, lane: number}} Run
 */

const MOST_UNSHARED_LANES = 10;
const MOST_LANES_SEARCHED = 64;

/**
 * Puts each span in a lane that is free by then, and returns how many lanes that takes.
 * @param {{first: number, reach: number, lane: number}[]} spans in order of `first`
 */
export function packLanes(spans) {
    /** @type {number[]} */
    const ends = [];
    let lane = 0;
    for (const span of spans) {
        const start = ends.length > MOST_LANES_SEARCHED ? lane : 0;
        lane = ends.length;
        for (let tried = 0; tried < Math.min(ends.length, MOST_LANES_SEARCHED); tried++) {
            if (ends[(start + tried) % ends.length] >= span.first) continue;
            lane = (start + tried) % ends.length;
            break;
        }
        ends[lane] = span.reach;
        span.lane = lane;
    }
    return ends.length;
}

/** @param {Mark[]} marks of operations, in order of call */
function findRuns(marks) {
    /** @type {Run[]} */
    const runs = [];
    /** @type {Map<string, Run>} */
    const latest = new Map();
    for (const mark of marks) {
        const process = mark.operation?.process ?? "";
        let run = latest.get(process);
        if (!run || !process || run.marks[run.marks.length - 1].last >= mark.first) {
            run = { process, marks: [], first: mark.first, reach: 0, lane: 0 };
            runs.push(run);
            latest.set(process, run);
        }
        run.marks.push(mark);
        run.reach = Math.max(run.reach, mark.reach);
    }
    return runs;
}

/**
 * Sets each mark's lane.
 * @param {Mark[]} marks of operations, in order of call
 */
export function assignLanes(marks) {
    const runs = findRuns(marks);
    let count = runs.length;
    if (count > MOST_UNSHARED_LANES || runs.some((run) => !run.process)) {
        count = packLanes(runs);
    } else {
        runs.sort((a, b) => Number(a.process) - Number(b.process) || Number(a.process > b.process) - 0.5);
        runs.forEach((run, lane) => (run.lane = lane));
    }
    for (const run of runs) for (const mark of run.marks) mark.lane = run.lane;
    return { runs, count };
}
