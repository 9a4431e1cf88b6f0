/** @import { Chart } from "./chart.js" */
/** @import { Mark } from "./mark.js" */
import { part } from "./dom.js";

const OVERVIEW_WIDTH = 1000; // of the drawing's viewBox

/** A strip that shows the whole scene's faults, crashes and failures, and serves as its scroll bar. */
export class Overview {
    /**
     * @param {HTMLElement} strip
     * @param {Chart} chart
     */
    constructor(strip, chart) {
        this.strip = strip;
        this.viewport = chart.viewport;
        const follow = (/** @type {PointerEvent} */ event) => {
            const { left, width } = strip.getBoundingClientRect();
            this.viewport.moveTo(
                ((event.clientX - left) / width) * this.viewport.length - this.viewport.width / 2,
            );
            chart.draw();
        };
        strip.addEventListener("pointerdown", (event) => {
            strip.setPointerCapture(event.pointerId);
            follow(event);
        });
        strip.addEventListener(
            "pointermove",
            (event) => strip.hasPointerCapture(event.pointerId) && follow(event),
        );
    }

    /**
     * @param {string} name of a path
     * @param {Mark[]} marks
     * @param {(left: number, right: number) => string} shape
     */
    trace(name, marks, shape) {
        const { x, length } = this.viewport;
        const place = (/** @type {number} */ column) => Math.round((OVERVIEW_WIDTH * x[column]) / length);
        const shapes = new Set(marks.map((mark) => shape(place(mark.first), place(mark.last))));
        this.strip.querySelector(`.${name}`)?.setAttribute("d", [...shapes].join(""));
    }

    drawScene() {
        const { faults, operations } = this.viewport.scene;
        const crashed = operations.filter((mark) => mark.operation?.outcome === "crashed");
        const failing = operations.filter((mark) => mark.endsAtFailure);
        this.trace(
            "all-faults",
            faults,
            (left, right) => `M${left} 0H${Math.max(right, left + 1)}V6H${left}Z`,
        );
        this.trace("all-crashes", crashed, (left) => `M${left} 7V10`);
        this.trace("all-failures", failing, (_, right) => `M${right} 0V10`);
    }

    drawView() {
        const { left, width, length } = this.viewport;
        const { style } = part(this.strip, ".in-view");
        style.left = `${(100 * (left + width / 2)) / length}%`;
        style.width = `${(100 * width) / length}%`;
        this.strip.hidden = this.viewport.showsAll;
    }
}
