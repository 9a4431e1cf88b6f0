/** @import { Label, Operation, Step } from "./data.js" */
/** @import { Fault, NemesisRecord } from "./nemesis.js" */

/** Something that a chart draws from one column to another. */
export class Mark {
    /** @type {Operation | undefined} */
    operation;
    /** @type {Step[] | undefined} of the operation, or the one that leads to the state */
    steps;
    /** @type {Fault | undefined} */
    fault;
    /** @type {NemesisRecord | undefined} */
    record;
    lane = 0;

    /**
     * @param {string} kind its CSS class
     * @param {Label} label
     * @param {number} start a time
     * @param {number} end a time, or Infinity
     * @param {number} first a column
     * @param {number} last
     */
    constructor(kind, label, start, end, first, last) {
        this.kind = kind;
        this.label = label;
        this.start = start;
        this.end = end;
        this.first = first;
        this.last = last;
        /** Past `last`, if the operation takes effect or matters after it has crashed. */
        this.reach = last;
    }

    /** Whether its completion is where its task failed, or where the search stopped. */
    get endsAtFailure() {
        return this.end !== Infinity && this.end === this.operation?.task.failure;
    }

    get classes() {
        if (!this.operation) return this.kind;
        const { isBlamed, isInvolved, outcome, mayActLater } = this.operation;
        const role = isBlamed ? " culprit" : isInvolved ? " involved" : "";
        return `${this.kind} ${outcome}${role}${mayActLater ? " pending" : ""}`;
    }
}
