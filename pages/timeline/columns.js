// The horizontal axis. Only order matters, so each event and each step has a column, and columns are spread
// until labels fit.

/** @import { Step } from "./data.js" */
/** @import { Mark } from "./mark.js" */
import { labelLength } from "./labels.js";
import { firstAtLeast } from "./numbers.js";

// Added to an event's time, for columns that follow it but are not events.
const STEP_DELAY = 0.5;
export const STUB_DELAY = 0.75;

// In characters.
const LEAST_GAP = 1;
export const LABEL_PADDING = 2;

export class Columns {
    /**
     * @param {number[]} times which all differ; those outside the range share a column at each edge
     * @param {Step[]} steps
     * @param {number} from
     * @param {number} to
     */
    constructor(times, steps, from, to) {
        const all = new Float64Array(times.length + steps.length + 2);
        let count = 0;
        all[count++] = -Infinity;
        for (const time of times) if (time >= from && time < to + 1) all[count++] = time;
        for (const step of steps) all[count++] = step.after + STEP_DELAY;
        all[count++] = Infinity;
        this.from = from;
        this.times = all.subarray(0, count).sort();
        this.last = count - 1;
        this.ofSteps = new Int32Array(steps.length);
        for (let step = 0; step < steps.length; step++) {
            const sharesTime = step > 0 && steps[step].after === steps[step - 1].after;
            this.ofSteps[step] = sharesTime
                ? this.ofSteps[step - 1] + 1
                : this.of(steps[step].after + STEP_DELAY);
        }
    }

    /** @param {number} time */
    of(time) {
        return time < this.from ? 0 : firstAtLeast(this.times, time);
    }

    /** @param {number} column */
    isEvent(column) {
        return Number.isInteger(this.times[column]);
    }

    /**
     * Each column's distance from the left edge, in characters.
     * @param {Mark[]} marks
     * @param {number} longest label that is given all the room it needs
     */
    spread(marks, longest) {
        // For each column, a linked list of the marks that end there.
        const heads = new Int32Array(this.times.length).fill(-1);
        const links = new Int32Array(marks.length);
        marks.forEach((mark, index) => {
            links[index] = heads[mark.last];
            heads[mark.last] = index;
        });
        const x = new Float64Array(this.times.length);
        for (let column = 1; column < x.length; column++) {
            let least = x[column - 1] + LEAST_GAP;
            for (let index = heads[column]; index >= 0; index = links[index]) {
                const { first, label } = marks[index];
                if (first === column) continue;
                least = Math.max(least, x[first] + Math.min(labelLength(label), longest) + LABEL_PADDING);
            }
            x[column] = least;
        }
        return x;
    }
}
