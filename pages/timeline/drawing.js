/** @import { Mark } from "./mark.js" */
/** @import { Source } from "./source.js" */
/** @import { Viewport } from "./viewport.js" */
import { Axis } from "./axis.js";
import { LABEL_PADDING } from "./columns.js";
import { Layer, part, setText } from "./dom.js";
import { fitLabel, labelLength } from "./labels.js";
import { clamp, counted } from "./numbers.js";

/** @typedef {{first: number, reach: number}} Extent */

const MOST_STEADY_LANES = 16; // with more, only those that have something in view are drawn
const MOST_OPERATIONS_DRAWN = 2000;
const SHORT_LABEL = 20; // such a label runs off the right edge, and is not cut to fit there
const OVERHANG = 4; // pixels of a mark that are drawn past the edge of the view, to hide its border

/**
 * @param {string[]} processes
 * @param {number} room
 */
function laneName(processes, room) {
    const list = processes.join(", ");
    const word = /^\d/.test(list) ? ["process ", "p "].find((text) => text.length + list.length <= room) : "";
    return (word ?? "") + list;
}

/** Gives elements to the marks that are in view, and to no others. */
export class Drawing {
    /**
     * @param {HTMLElement} chart as in templates.html
     * @param {Source} source
     * @param {Viewport} viewport
     */
    constructor(chart, source, viewport) {
        const { scene } = viewport;
        this.chart = chart;
        this.viewport = viewport;
        this.axis = new Axis(part(chart, ".axis"), source);
        /** @type {Record<string, Layer<Mark>>} */
        this.layers = {};
        for (const name of ["faults", "healings", "records", "states", "bands", "tails", "operations"]) {
            this.layers[name] = new Layer(part(chart, `.${name}`));
        }
        /** @type {Layer<{column: number, mark: Mark}>} */
        this.points = new Layer(part(chart, ".points"));
        /** @type {Layer<number>} */
        this.names = new Layer(part(chart, ".names"));
        this.mostRows = 1;
        part(chart, ".state-row").hidden = !scene.states.length;
        part(chart, ".nemesis-row").hidden =
            !scene.faults.length && !scene.healed.length && !scene.records.length;
        chart.style.setProperty("--fault-rows", String(Math.max(scene.faultRows, 1)));
    }

    /** @param {EventTarget | null} target */
    markAt(target) {
        return Object.values(this.layers)
            .map((layer) => layer.itemAt(target))
            .find(Boolean);
    }

    /** @param {Mark} mark */
    elementOf(mark) {
        const { operations, faults, records } = this.layers;
        return operations.elements.get(mark) ?? faults.elements.get(mark) ?? records.elements.get(mark);
    }

    /**
     * Returns how many characters of a label it has room for.
     * @param {HTMLElement} element
     * @param {number} first
     * @param {number} last
     */
    span(element, first, last) {
        const { pixels, characterPixels } = this.viewport;
        const left = clamp(this.viewport.pixelOf(first), -OVERHANG, pixels + OVERHANG);
        const right = clamp(this.viewport.pixelOf(last), -OVERHANG, pixels + OVERHANG);
        element.style.left = `${left}px`;
        element.style.width = `${right - left}px`;
        return Math.floor((right - left) / characterPixels - LABEL_PADDING + 0.5);
    }

    /**
     * @param {HTMLElement} element
     * @param {Mark} mark
     * @param {number} room
     */
    label(element, mark, room) {
        setText(
            element,
            room < 1 ? "" : fitLabel(mark.label, room, () => this.viewport.scene.neighbours(mark)),
        );
    }

    /**
     * @param {HTMLElement} element
     * @param {Mark} mark
     * @param {number} row
     */
    drawMark(element, mark, row) {
        element.className = mark.classes;
        element.tabIndex = mark.operation ? 0 : -1;
        element.style.setProperty("--row", String(row));
        const room = this.span(element, mark.first, mark.last);
        const { viewport } = this;
        const isEntering =
            viewport.pixelOf(mark.last) > viewport.pixels && labelLength(mark.label) <= SHORT_LABEL;
        this.label(element, mark, isEntering ? SHORT_LABEL : room);
    }

    /**
     * It has the label once the operation itself is out of view.
     * @param {HTMLElement} element
     * @param {Mark} mark
     * @param {number} row
     */
    drawTail(element, mark, row) {
        element.className = "tail";
        element.style.setProperty("--row", String(row));
        const room = this.span(element, mark.last, mark.reach);
        this.label(element, mark, this.viewport.pixelOf(mark.last) < 0 ? room : 0);
    }

    /**
     * Returns the row of each lane that is drawn.
     * @param {Mark[]} marks in view
     * @param {(span: Extent) => boolean} isInView
     */
    drawLanes(marks, isInView) {
        const { runs, count } = this.viewport.scene.lanes;
        const lanes =
            count <= MOST_STEADY_LANES
                ? [...Array(count).keys()]
                : [...new Set(marks.map((mark) => mark.lane))];
        const processes = new Map(lanes.sort((a, b) => a - b).map((lane) => [lane, new Set()]));
        for (const run of runs) {
            if (run.process && (count === runs.length || isInView(run)))
                processes.get(run.lane)?.add(run.process);
        }
        const room = part(this.chart, ".names").offsetWidth / this.viewport.characterPixels - 1.5;
        this.names.show(lanes, (element, lane) => {
            element.title = laneName([...(processes.get(lane) ?? [])], room);
            setText(element, element.title);
        });
        this.mostRows = Math.max(this.mostRows, Math.min(lanes.length, MOST_STEADY_LANES));
        this.chart.style.setProperty("--rows", String(Math.max(this.mostRows, lanes.length)));
        return new Map(lanes.map((lane, row) => [lane, row]));
    }

    /**
     * @param {Mark[]} inView
     * @param {Mark | undefined} selected
     */
    limit(inView, selected) {
        const marks = inView.filter(
            (mark, index) => index < MOST_OPERATIONS_DRAWN || mark === selected || mark.operation?.isInvolved,
        );
        const more = inView.length - marks.length;
        setText(part(this.chart, ".more"), more ? `Not drawn: ${counted(more, "more operation")} here.` : "");
        return marks;
    }

    /** @param {(span: Extent) => boolean} isInView */
    drawHead(isInView) {
        const { faults, healed: healings, records, states } = this.viewport.scene;
        for (const [name, marks] of Object.entries({ faults, healings, records, states })) {
            this.layers[name].show(marks.filter(isInView), (element, mark) =>
                this.drawMark(element, mark, mark.lane),
            );
        }
        this.axis.draw(this.viewport);
    }

    /** @param {Mark[]} marks of operations */
    drawBands(marks) {
        const failing = marks.filter((mark) => mark.endsAtFailure);
        this.layers.bands.show(failing, (element, mark) => {
            element.className = mark.operation?.isBlamed ? "blamed" : "";
            this.span(element, mark.first, mark.last);
        });
    }

    /**
     * @param {Set<Mark>} marks of the operations that are drawn
     * @param {(mark: Mark) => number} rowOf
     */
    drawPoints(marks, rowOf) {
        const points = this.viewport.scene.points.filter(({ mark }) => marks.has(mark));
        this.points.show(points, (element, { column, mark }) => {
            element.style.left = `${this.viewport.pixelOf(column)}px`;
            element.style.setProperty("--row", String(rowOf(mark)));
        });
    }

    /** @param {Mark | undefined} selected */
    draw(selected) {
        const { viewport, layers } = this;
        const [first, last] = [viewport.columnAt(0), viewport.columnAt(viewport.pixels)];
        const isInView = (/** @type {Extent} */ span) => span.reach >= first && span.first < last;
        const marks = this.limit(viewport.scene.operations.filter(isInView), selected);
        const rows = this.drawLanes(marks, isInView);
        const rowOf = (/** @type {Mark} */ mark) => rows.get(mark.lane) ?? 0;
        const bars = marks.filter((mark) => mark.last >= first);
        const tails = marks.filter((mark) => mark.reach > mark.last);
        layers.operations.show(bars, (element, mark) => this.drawMark(element, mark, rowOf(mark)));
        layers.tails.show(tails, (element, mark) => this.drawTail(element, mark, rowOf(mark)));
        this.drawBands(bars);
        this.drawPoints(new Set(marks), rowOf);
        this.drawHead(isInView);
    }
}
