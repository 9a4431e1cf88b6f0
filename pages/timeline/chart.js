/** @import { Details } from "./details.js" */
/** @import { Mark } from "./mark.js" */
/** @import { Contents } from "./scene.js" */
/** @import { Source } from "./source.js" */
import { fromTemplate, part } from "./dom.js";
import { Drawing } from "./drawing.js";
import { listenToGestures } from "./gestures.js";
import { Overview } from "./overview.js";
import { Scene } from "./scene.js";
import { Viewport } from "./viewport.js";

/** A timeline that can be moved through. */
export class Chart {
    /**
     * @param {HTMLElement} figure whose children it replaces
     * @param {Contents} contents
     * @param {{source: Source, details: Details}} page
     */
    constructor(figure, contents, { source, details }) {
        figure.replaceChildren(fromTemplate("chart-template"));
        this.element = part(figure, ".chart");
        this.track = part(figure, ".lanes .track");
        this.details = details;
        this.scene = new Scene(contents);
        this.viewport = new Viewport(this.scene);
        this.drawing = new Drawing(this.element, source, this.viewport);
        this.overview = new Overview(part(figure, ".overview"), this);
        /** @type {Mark | undefined} */
        this.selected = undefined;
        /** Where the view is put once it has a width. */
        this.opening = { time: 0, share: 0 };
        /** @type {(mark: Mark) => void} */
        this.onSelect = () => {};
        this.listenToMarks();
        listenToGestures(this);
        this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.measure()));
        this.observer.observe(part(figure, ".axis .track"));
    }

    /**
     * @param {number} time
     * @param {number} share of the view that is to be on its left
     */
    open(time, share) {
        this.opening = { time, share };
        this.measure();
    }

    close() {
        this.observer.disconnect();
    }

    /** A chart that is hidden, as in a closed frame, has no width. It is laid out when it gets one. */
    measure() {
        const { viewport } = this;
        const pixels = this.track.clientWidth;
        if (!pixels || pixels === viewport.pixels) return;
        const ruler = part(this.element, ".ruler");
        const isFirst = !viewport.pixels;
        viewport.resize(pixels, ruler.getBoundingClientRect().width / (ruler.textContent ?? "").length);
        if (isFirst) viewport.place(this.scene.columns.of(this.opening.time), this.opening.share);
        this.overview.drawScene();
        this.draw();
    }

    listenToMarks() {
        const { element, drawing, details, scene } = this;
        element.addEventListener("pointermove", ({ target }) => {
            const mark = drawing.markAt(target);
            details.show(mark && { scene, mark });
        });
        element.addEventListener("pointerleave", () => details.show());
        element.addEventListener("focusin", ({ target }) => {
            const mark = drawing.markAt(target);
            if (!mark || !(target instanceof HTMLElement)) return;
            this.selected = mark;
            this.uncover(target);
            details.pin({ scene, mark });
            this.onSelect(mark);
        });
    }

    /**
     * Scrolls the page until neither the lanes that stay in view nor the details are over an element.
     * @param {HTMLElement} element
     */
    uncover(element) {
        const head = part(this.element, ".head");
        element.style.scrollMarginTop = head.contains(element) ? "" : `${head.offsetHeight + 4}px`;
        element.scrollIntoView({ block: "nearest", inline: "nearest" });
    }

    draw() {
        if (!this.viewport.pixels) return;
        const hadFocus = this.element.contains(document.activeElement);
        this.drawing.draw(this.selected);
        this.overview.drawView();
        if (hadFocus && !this.element.contains(document.activeElement))
            this.element.focus({ preventScroll: true });
    }

    /** @param {number} pixels */
    moveBy(pixels) {
        this.viewport.moveBy(pixels);
        this.draw();
    }

    /**
     * By default, the selected mark stays where it is if it is in view, and otherwise the middle does.
     * @param {number} factor
     * @param {number} [pixel]
     */
    zoomBy(factor, pixel) {
        const { viewport, selected } = this;
        const isInView = selected && this.drawing.elementOf(selected);
        viewport.zoomBy(
            factor,
            pixel ?? (isInView ? Math.max(0, viewport.pixelOf(selected.first)) : viewport.pixels / 2),
        );
        this.draw();
    }

    /** @param {number} time */
    centreOn(time) {
        this.viewport.place(this.scene.columns.of(time), 0.5);
        this.draw();
    }

    /** @param {number} call of an operation to bring into view, if the chart has it */
    reveal(call) {
        const mark = this.scene.operationAt(call);
        if (!mark) return;
        this.viewport.place(mark.first, 0.5);
        this.viewport.include(mark.first, mark.last);
        this.draw();
    }

    /**
     * Gives a mark the focus.
     * @param {Mark | undefined} mark
     * @param {boolean} [mayMove] whether to bring all of it into view, if some of it is
     */
    select(mark, mayMove = true) {
        if (!mark) return;
        this.selected = mark;
        const isInView =
            this.viewport.pixelOf(mark.last) > 0 && this.viewport.pixelOf(mark.first) < this.viewport.pixels;
        if (mayMove || !isInView) this.viewport.include(mark.first, mark.last);
        this.draw();
        const element = this.drawing.elementOf(mark);
        if (!element) return;
        element.focus({ preventScroll: true });
        this.uncover(element);
        this.details.show();
    }

    /**
     * Selects the next mark in time, or the one before; or the first in view, if the selected one is not.
     * @param {number} direction
     */
    step(direction) {
        const { sequence } = this.scene;
        if (this.selected && this.drawing.elementOf(this.selected)) {
            this.select(sequence[sequence.indexOf(this.selected) + direction]);
            return;
        }
        const column = this.viewport.columnAt(0);
        this.select(sequence.find((mark) => mark.first >= column) ?? sequence.at(-1));
    }
}
