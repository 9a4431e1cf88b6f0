// All that one chart can show, placed in columns and lanes. It does not depend on what is in view.

/** @import { Label, Operation, Step } from "./data.js" */
/** @import { Nemesis } from "./nemesis.js" */
import { Columns, STUB_DELAY } from "./columns.js";
import { assignLanes, packLanes } from "./lanes.js";
import { Mark } from "./mark.js";
import { firstAtLeast } from "./numbers.js";

/**
 * @typedef {object} Contents
 * @property {Operation[]} operations in order of call
 * @property {Step[]} steps
 * @property {boolean} hasRealTime without it steps have no columns, and labels give their numbers
 * @property {number} orderEnd the time until which the last step's state holds, if it is the order's last
 * @property {number} failure until when the counterexample's crashed operations matter
 * @property {Nemesis} nemesis
 * @property {number} from the first time that is shown
 * @property {number} to
 * @property {boolean} namesKeys
 */

/**
 * An operation that never completes is drawn only as long as its label.
 * @param {Operation} operation
 */
function drawnEnd(operation) {
    return operation.completion === Infinity ? operation.call + STUB_DELAY : operation.completion;
}

/**
 * A fault of one record is drawn as long as its label.
 * @param {{start: number, end: number}} fault
 */
function drawnEndOfFault({ start, end }) {
    return start === end ? end + STUB_DELAY : end;
}

/** @param {Contents} contents */
function listTimes({ operations, nemesis }) {
    const ofNemesis = new Set(nemesis.records.map((record) => record.time));
    for (const fault of nemesis.faults) ofNemesis.add(fault.start).add(drawnEndOfFault(fault));
    const times = [...ofNemesis];
    for (const operation of operations) times.push(operation.call, drawnEnd(operation));
    return times;
}

export class Scene {
    /** @type {Mark[] | undefined} */
    #sequence;

    /** @param {Contents} contents */
    constructor(contents) {
        const placedSteps = contents.hasRealTime ? contents.steps : [];
        this.contents = contents;
        this.columns = new Columns(listTimes(contents), placedSteps, contents.from, contents.to);
        this.operations = contents.operations.map((operation) => this.markOperation(operation));
        this.calls = new Float64Array(this.operations.map((mark) => mark.start));
        /** @type {{column: number, mark: Mark}[]} */
        this.points = [];
        this.placeSteps();
        this.states = this.markStates(placedSteps);
        this.lanes = assignLanes(this.operations);
        this.faults = this.markFaults();
        this.faultRows = packLanes(this.faults);
        this.healed = this.markSpans("healed", "healed", contents.nemesis.healed);
        this.records = this.markRecords();
    }

    /** What the keyboard goes through, in order of time. */
    get sequence() {
        const faults = this.faults.filter((mark) => mark.fault);
        return (this.#sequence ??= this.operations
            .concat(faults, this.records)
            .sort((a, b) => a.start - b.start));
    }

    /**
     * @param {string} kind
     * @param {Label} label
     * @param {number} start
     * @param {number} end
     * @param {number} [drawnTo]
     */
    mark(kind, label, start, end, drawnTo = end) {
        return new Mark(kind, label, start, end, this.columns.of(start), this.columns.of(drawnTo));
    }

    /** @param {Operation} operation */
    markOperation(operation) {
        const { label, task } = operation;
        const shown = this.contents.namesKeys ? { ...label, name: `${task.key}: ${label.name}` } : label;
        const mark = this.mark("op", shown, operation.call, operation.completion, drawnEnd(operation));
        mark.operation = operation;
        if (operation.isInvolved && operation.mayActLater) {
            mark.reach = Math.max(mark.last, this.columns.of(Math.max(task.failure, this.contents.failure)));
        }
        return mark;
    }

    /**
     * @param {number} call
     * @returns {Mark | undefined}
     */
    operationAt(call) {
        const mark = this.operations[firstAtLeast(this.calls, call)];
        return mark?.start === call ? mark : undefined;
    }

    placeSteps() {
        this.contents.steps.forEach((step, index) => {
            const mark = this.operationAt(step.call);
            if (!mark) return;
            if (this.contents.hasRealTime) {
                const column = this.columns.ofSteps[index];
                this.points.push({ column, mark });
                mark.reach = Math.max(mark.reach, column);
            } else if (!mark.steps) {
                mark.label = { ...mark.label, name: `#${step.number} ${mark.label.name}` };
            }
            if (mark.steps) mark.steps.push(step);
            else mark.steps = [step];
        });
    }

    /** @param {Step[]} steps */
    markStates(steps) {
        /** @type {Mark[]} */
        const marks = [];
        if (!steps.some((step) => step.state)) return marks;
        const { ofSteps } = this.columns;
        const end = Math.max(this.columns.of(this.contents.orderEnd), ofSteps[steps.length - 1] + 1);
        steps.forEach((step, index) => {
            if (index && step.state === steps[index - 1].state) return;
            const first = ofSteps[index];
            const before = marks.at(-1);
            if (before) before.last = before.reach = first;
            const label = { name: "", argument: step.state, result: "" };
            const mark = new Mark("state", label, step.after, Infinity, first, end);
            mark.steps = [step];
            marks.push(mark);
        });
        return marks;
    }

    /** @param {{start: number, end: number}} span */
    overlaps({ start, end }) {
        return start <= this.contents.to && end >= this.contents.from;
    }

    /** With them are the stretches in which faults are left out. */
    markFaults() {
        const { faults, leftOut } = this.contents.nemesis;
        const marks = faults
            .filter((fault) => this.overlaps(fault))
            .map((fault) => {
                const label = { name: fault.name, argument: fault.nodes.join(", "), result: "" };
                const mark = this.mark("fault", label, fault.start, fault.end, drawnEndOfFault(fault));
                return Object.assign(mark, { fault });
            });
        return this.markSpans("left-out", "faults here are left out", leftOut)
            .concat(marks)
            .sort((a, b) => a.start - b.start);
    }

    /**
     * @param {string} kind
     * @param {string} name
     * @param {{start: number, end: number}[]} spans
     */
    markSpans(kind, name, spans) {
        const label = { name, argument: "", result: "" };
        return spans
            .filter((span) => this.overlaps(span))
            .map(({ start, end }) => this.mark(kind, label, start, end));
    }

    /** Those that are not the start or the end of a fault. */
    markRecords() {
        const bounds = new Set(this.faults.flatMap((fault) => [fault.start, fault.end]));
        return this.contents.nemesis.records
            .filter(({ time }) => !bounds.has(time) && this.overlaps({ start: time, end: time }))
            .map((record) => {
                const label = { name: record.f, argument: record.value, result: "" };
                return Object.assign(this.mark("record", label, record.time, record.time), { record });
            });
    }

    /** @param {number} longest label that is given all the room it needs */
    spread(longest) {
        return this.columns.spread(this.operations.concat(this.states, this.faults, this.healed), longest);
    }

    /**
     * The labels that a mark's should be told from: those of its counterexample, or else those around it.
     * @param {Mark} mark
     */
    neighbours(mark) {
        const AROUND = 4;
        const { operation } = mark;
        const cited = operation?.isInvolved
            ? operation.task.counterexample.filter(({ call }) => call !== mark.start)
            : [];
        if (cited.length) return cited.map((other) => other.label);
        const marks = operation ? this.operations : this.states;
        const index = marks.indexOf(mark);
        return marks.slice(Math.max(0, index - AROUND), index + AROUND + 1).map((other) => other.label);
    }
}
