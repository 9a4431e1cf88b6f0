/** @import { Task } from "./data.js" */
/** @import { Page } from "./main.js" */
/** @import { Distance } from "./search.js" */
import { captionOfTask } from "./captions.js";
import { Chart } from "./chart.js";
import { allKeysContents, taskContents } from "./contents.js";
import { fromTemplate, part } from "./dom.js";
import { readNemesis } from "./nemesis.js";
import { counted } from "./numbers.js";
import { distanceFromPosition, distanceFromTime, findNearest } from "./search.js";

const SHARE_BEFORE_FAILURE = 0.8; // of the view

/** The chart of a whole task, or of all keys together, with its controls. */
export class HistoryPanel {
    /**
     * @param {HTMLElement} panel whose children it replaces
     * @param {Page} page
     */
    constructor(panel, page) {
        const { data, source } = page;
        panel.replaceChildren(fromTemplate("history-template"));
        this.panel = panel;
        this.page = page;
        this.nemesis = readNemesis(data);
        /** @type {Task | undefined} */
        this.task = undefined;
        /** @type {Chart | undefined} */
        this.chart = undefined;
        this.allKeys = /** @type {HTMLInputElement} */ (part(panel, ".all-keys input"));
        part(panel, ".all-keys").hidden = data.tasks.length < 2 || !data.complete;
        part(panel, ".to-position span").textContent = source.unit;
        part(panel, ".to-time").hidden = !source.timestamps;
        part(panel, ".no-times").hidden = Boolean(source.timestamps);
        part(panel, ".no-times span").textContent = `${source.unit}s`;
        this.listen();
    }

    listen() {
        const { panel } = this;
        part(panel, ".to-failure").addEventListener("click", () => this.goToFailure());
        part(panel, ".zoom-in").addEventListener("click", () => this.chart?.zoomBy(2));
        part(panel, ".zoom-out").addEventListener("click", () => this.chart?.zoomBy(1 / 2));
        this.allKeys.addEventListener("change", () => this.switchKeys());
        for (const [selector, measure] of Object.entries({
            ".to-position": distanceFromPosition,
            ".to-time": distanceFromTime,
        })) {
            const input = /** @type {HTMLInputElement} */ (part(panel, `${selector} input`));
            input.addEventListener("keydown", (event) => {
                if (event.key === "Enter") this.goTo(measure(this.page.source, input.value.trim()));
            });
        }
    }

    /** @param {Task} task */
    show(task) {
        const { panel } = this;
        const isUnknown = task.verdict === "unknown";
        this.task = task;
        part(panel, ".to-failure").hidden = task.failure === Infinity;
        part(panel, ".to-failure").textContent = isUnknown
            ? "Where the search stopped"
            : "Back to the failure";
        part(panel, ".of-steps").hidden = !task.steps.length || !this.page.data.realTime;
        part(panel, ".blame").textContent = task.blame;
        for (const item of panel.querySelectorAll(".of-failure")) item.toggleAttribute("hidden", !task.blame);
        this.replaceChart(
            task,
            task.failure === Infinity ? (task.operations[0]?.call ?? 0) : task.failure,
            SHARE_BEFORE_FAILURE,
        );
    }

    /**
     * @param {Task} task
     * @param {number} time
     * @param {number} share of the view that is to be before that time
     */
    replaceChart(task, time, share) {
        const { data } = this.page;
        const contents = this.allKeys.checked
            ? allKeysContents(data, this.nemesis)
            : taskContents(data, this.nemesis, task);
        part(this.panel, ".caption").textContent = this.allKeys.checked
            ? `${counted(contents.operations.length, "operation")} on ${data.tasks.length} keys.`
            : captionOfTask(data, task);
        this.tell("");
        this.chart?.close();
        this.chart = new Chart(part(this.panel, "figure"), contents, this.page);
        this.chart.open(time, share);
    }

    switchKeys() {
        if (!this.task || !this.chart) return;
        const { viewport, scene } = this.chart;
        this.replaceChart(this.task, scene.columns.times[viewport.columnAt(viewport.pixels / 2)], 0.5);
    }

    /** @param {string} message */
    tell(message) {
        part(this.panel, "output").textContent = message;
    }

    goToFailure() {
        if (!this.task || !this.chart) return;
        const { failure } = this.task;
        const { viewport, scene } = this.chart;
        this.tell("");
        viewport.place(scene.columns.of(failure), SHARE_BEFORE_FAILURE);
        this.chart.draw();
        this.chart.select(
            scene.operations.find((mark) => mark.end === failure),
            false,
        );
    }

    /** @param {Distance | undefined} distance */
    goTo(distance) {
        const { source } = this.page;
        const nearest = this.chart && distance && findNearest(this.chart.scene, distance);
        if (!nearest) {
            const time = source.hasDates ? "a time such as 03:04:05.678" : "a number";
            const position = source.files ? "a number, or FILE:NUMBER" : "a number";
            const forTime = source.timestamps ? `; for the time, ${time}` : "";
            this.tell(`Nothing matches that. For the ${source.unit}, give ${position}${forTime}.`);
            return;
        }
        this.tell(
            nearest.distance ? `The nearest on this chart is ${source.citeWithTime(nearest.time)}.` : "",
        );
        this.chart?.centreOn(nearest.time);
        this.chart?.select(nearest.mark, false);
    }
}
