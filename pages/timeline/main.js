// Adds the charts and their controls to a page whose words are already there.

/** @import { PageData, Task } from "./data.js" */
import { describeUnexplained } from "./captions.js";
import { Chart } from "./chart.js";
import { counterexampleContents } from "./contents.js";
import { readPageData, readTask } from "./data.js";
import { Details } from "./details.js";
import { fromTemplate, part, withText } from "./dom.js";
import { HistoryPanel } from "./history.js";
import { KeyPicker } from "./keys.js";
import { Source } from "./source.js";

/** Lets a path break after a slash, and so not within a name. */
function allowBreaksInPath() {
    const path = part(document, "header code");
    const pieces = (path.textContent ?? "").split(/(?<=[/#])/);
    path.replaceChildren(...pieces.flatMap((piece) => [piece, document.createElement("wbr")]));
}

export class Page {
    /** @param {PageData} data */
    constructor(data) {
        part(document, "header").after(fromTemplate("keys-template"));
        document.body.append(fromTemplate("details-template"));
        this.data = data;
        this.source = new Source(data);
        this.details = new Details(part(document, "#details"), this.source);
        this.history = new HistoryPanel(part(document, "#history"), this);
        /** @type {Chart | undefined} */
        this.counterexample = undefined;
    }

    /**
     * @param {number} number
     * @param {Task} task
     */
    showSection(number, task) {
        let section = document.querySelector(`section[data-task="${number}"]`);
        if (!section) {
            const [headline, note] = describeUnexplained(task);
            section = document.createElement("section");
            section.setAttribute("data-task", String(number));
            section.append(withText("h1", headline), withText("p", note));
            this.history.panel.before(section);
        }
        document.querySelector("section.current")?.classList.remove("current");
        section.classList.add("current");
        return section;
    }

    /** @param {number} number */
    showTask(number) {
        const task = readTask(this.data, number);
        const section = this.showSection(number, task);
        this.details.pin(undefined);
        this.counterexample?.close();
        if (task.counterexample.length) {
            this.counterexample = new Chart(
                part(section, ".counterexample"),
                counterexampleContents(task),
                this,
            );
            this.counterexample.onSelect = (mark) => this.history.chart?.reveal(mark.start);
            this.counterexample.open(task.failure, 0.9);
        }
        this.history.show(task);
    }
}

function main() {
    document.documentElement.classList.add("scripted");
    for (const table of document.querySelectorAll("details")) table.open = false;
    allowBreaksInPath();
    const page = new Page(readPageData());
    new KeyPicker(part(document, "#keys"), page.data, (number) => page.showTask(number)).choose(0);
}

main();
