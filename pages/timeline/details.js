/** @import { Operation } from "./data.js" */
/** @import { Fault } from "./nemesis.js" */
/** @import { Mark } from "./mark.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Source } from "./source.js" */
import { withText } from "./dom.js";
import { fitLabel, labelText } from "./labels.js";

/** @typedef {{scene: Scene, mark: Mark}} Subject */

const LONGEST_HEADING = 80; // a longer label is given whole below the rest
const MOST_STATES_LISTED = 6;

/** The panel that describes the mark which is pointed at, or else has the focus. */
export class Details {
    /**
     * @param {HTMLElement} panel what it holds at first is shown whenever no mark is
     * @param {Source} source
     */
    constructor(panel, source) {
        this.panel = panel;
        this.source = source;
        this.help = [...panel.children];
        /** @type {Subject | undefined} */
        this.pinned = undefined;
        /** @type {Mark | undefined} */
        this.shown = undefined;
    }

    /** @param {Subject | undefined} subject to show now, and whenever nothing is pointed at */
    pin(subject) {
        this.pinned = subject;
        this.show(subject);
    }

    /** @param {Subject | undefined} subject by default the pinned one */
    show(subject = this.pinned) {
        if (subject?.mark === this.shown) return;
        this.shown = subject?.mark;
        this.panel.replaceChildren(...(subject ? this.write(subject) : this.help));
    }

    /** @param {Subject} subject */
    write({ scene, mark }) {
        const whole = labelText(mark.label);
        const heading = fitLabel(mark.label, LONGEST_HEADING, () => scene.neighbours(mark));
        const lines = this.describe(scene, mark)
            .filter(Boolean)
            .map((line) => withText("p", line));
        return [withText("code", heading), ...lines, ...(heading === whole ? [] : [withText("code", whole)])];
    }

    /**
     * @param {Scene} scene
     * @param {Mark} mark
     */
    describe(scene, mark) {
        if (mark.operation) return this.describeOperation(mark, mark.operation);
        if (mark.fault) return this.describeFault(scene, mark.fault);
        if (mark.record) return [`nemesis, ${this.source.citeWithTime(mark.start)}`];
        if (mark.kind === "left-out") return ["the page has no room for all of the nemesis's records"];
        if (!mark.steps) return [`no fault is active after ${this.source.citeWithTime(mark.start)}`];
        const cause = scene.operationAt(mark.steps[0].call)?.operation;
        return [cause ? `the state after ${labelText(cause.label)} (${this.origin(cause)})` : "the state"];
    }

    /** @param {Operation} operation */
    origin({ process, call, completion }) {
        return (process && `process ${process}, `) + this.source.citeWithTime(call, completion);
    }

    /**
     * @param {Mark} mark
     * @param {Operation} operation
     */
    describeOperation({ steps = [] }, operation) {
        const { task, isBlamed, note, completion } = operation;
        const facts = [
            this.origin(operation),
            note,
            completion === Infinity && "never completed",
            isBlamed && task.blame,
        ];
        const states = steps.map((step) => step.state).filter(Boolean);
        const listed = states
            .slice(0, MOST_STATES_LISTED)
            .concat(states.length > MOST_STATES_LISTED ? ["others"] : []);
        const after = listed.length ? `the state after it is ${listed.join(", then ")}` : "";
        return [facts.filter(Boolean).join(", "), isBlamed ? task.statesAtFailure : after];
    }

    /**
     * @param {Scene} scene
     * @param {Fault} fault
     */
    describeFault(scene, { start, end, isOneOff }) {
        const { records } = scene.contents.nemesis;
        const index = records.findIndex(({ time }) => time === start);
        const [call, next] = index < 0 ? [] : records.slice(index, index + 2);
        const told = [call, next].filter((record) => record?.f === call?.f && record?.value);
        const ending = end === Infinity ? "no record heals it" : `healed at ${this.source.citeWithTime(end)}`;
        return [
            isOneOff
                ? `nemesis, ${this.source.citeWithTime(start, end)}`
                : `from ${this.source.citeWithTime(start)}; ${ending}`,
            ...told.map(({ time, f, value }) => `${this.source.cite(time)}: ${f} ${value}`),
        ];
    }
}
