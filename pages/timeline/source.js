/** @import { PageData } from "./data.js" */
import { firstAtLeast } from "./numbers.js";

/** Where each event on the page is in the history's files, and when it was recorded. */
export class Source {
    /** @param {PageData} data */
    constructor(data) {
        const count = data.events.length / 2;
        this.unit = data.unit;
        this.hasDates = Boolean(data.dates);
        this.times = new Float64Array(count);
        this.positions = new Float64Array(count);
        for (let event = 0, time = 0, position = 0; event < count; event++) {
            this.times[event] = time += data.events[2 * event];
            this.positions[event] = position += data.events[2 * event + 1];
        }
        this.files = data.files?.map((file) => data.strings[file]);
        this.timestamps = data.timestamps?.split("t");
    }

    /** @param {number} time */
    position(time) {
        return this.positions[firstAtLeast(this.times, time)];
    }

    /** @param {number} time */
    file(time) {
        return this.files?.[firstAtLeast(this.times, time)] ?? "";
    }

    /**
     * As a decimal number; empty if the event has none.
     * @param {number} time
     */
    recordedTime(time) {
        return this.timestamps?.[firstAtLeast(this.times, time)] ?? "";
    }

    /**
     * The same, or where the source has dates one such as 2020-01-02 03:04:05.678.
     * @param {number} time
     */
    timestamp(time) {
        const text = this.recordedTime(time);
        const [seconds, fraction = ""] = text.split(".");
        const date = new Date(1000 * Number(seconds));
        if (!this.hasDates || !text || text.startsWith("-") || !(date.getUTCFullYear() <= 9999)) return text;
        return `${date.toISOString().slice(0, -".000Z".length).replace("T", " ")}.${fraction.padEnd(3, "0")}`;
    }

    /**
     * "line 57 of a.jsonl", or "lines 57-58".
     * @param {number} first
     * @param {number} [last] may be Infinity
     * @returns {string}
     */
    cite(first, last = Infinity) {
        const file = this.file(first);
        const end = last === Infinity ? first : last;
        if (this.file(end) !== file) return `${this.cite(first)} to ${this.cite(end)}`;
        const [from, to] = [this.position(first), this.position(end)];
        return (
            (from === to ? `${this.unit} ${from}` : `${this.unit}s ${from}-${to}`) + (file && ` of ${file}`)
        );
    }

    /**
     * The same, with the timestamps if there are any.
     * @param {number} first
     * @param {number} [last]
     */
    citeWithTime(first, last = Infinity) {
        const from = this.timestamp(first);
        const to = last === Infinity ? "" : this.timestamp(last);
        return this.cite(first, last) + (from && `, time ${from}${to && ` to ${to}`}`);
    }
}
