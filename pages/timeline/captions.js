// What is said above a history's chart, including all that it leaves out.

/** @import { PageData, Task } from "./data.js" */
import { counted } from "./numbers.js";

/**
 * @param {PageData} data
 * @param {Task} task
 */
function describeOrder({ realTime }, { verdict, steps, orderLength }) {
    if (!steps.length) return "";
    const what =
        verdict === "valid"
            ? "an order that explains it"
            : "one order that explains everything before the failure";
    const shown = realTime ? "Dots show" : "Numbers give";
    if (steps.length === orderLength) return `${shown} ${what}.`;
    return `${shown} ${steps.length} of the ${counted(orderLength, "step")} of ${what}.`;
}

/** @param {Task} task */
function describeWindow({ window: { before, after } }) {
    if (!before && !after) return "";
    const sides = [
        before && counted(before, "earlier operation"),
        after && counted(after, "later operation"),
    ];
    return `Left out: ${sides.filter(Boolean).join(" and ")}.`;
}

/**
 * @param {PageData} data
 * @param {Task} task
 */
export function captionOfTask(data, task) {
    const count = `${counted(task.operations.length, "operation")}${task.key && ` on key ${task.key}`}.`;
    return [count, describeWindow(task), describeOrder(data, task)].filter(Boolean).join(" ");
}

/**
 * The headline and the note for a task that the page has no section for.
 * @param {Task} task
 */
export function describeUnexplained({ key, verdict }) {
    const lack = "This page had no time or room to say why. To explain this key, give it as --key.";
    return [`key ${key} is ${verdict}`, verdict === "valid" ? "" : lack];
}
