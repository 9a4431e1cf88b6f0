/** @import { Source } from "./source.js" */
/** @import { Viewport } from "./viewport.js" */
import { Layer, part, setText } from "./dom.js";
import { firstAtLeast } from "./numbers.js";

const SHORTEST_TICK = 9; // characters

/** The positions and timestamps of some of the events in view. */
export class Axis {
    /**
     * @param {HTMLElement} row
     * @param {Source} source
     */
    constructor(row, source) {
        this.source = source;
        /** @type {Layer<number>} */
        this.ticks = new Layer(part(row, ".track"));
        part(row, ".name").textContent = source.unit + (source.timestamps ? "\ntime" : "");
    }

    /**
     * Details give the date, and the file's folder.
     * @param {number} time
     */
    linesOfTick(time) {
        const file = this.source.file(time).replace(/.*\//, "");
        return [
            (file && `${file}:`) + this.source.position(time),
            this.source.timestamp(time).replace(/.* /, ""),
        ];
    }

    /**
     * Ticks are at the first events after evenly spaced distances, so that they stay put as the view moves.
     * A view that cannot move has as many as fit.
     * @param {Viewport} viewport
     */
    chooseColumns(viewport) {
        const { columns } = viewport.scene;
        const { times } = this.source;
        const widthAt = (/** @type {number} */ time) =>
            Math.max(...this.linesOfTick(time).map((line) => line.length)) + 2;
        const characters = Math.max(SHORTEST_TICK, widthAt(times[times.length - 1] ?? 0));
        const spacing =
            ((viewport.showsAll ? 1 : 1.25 * characters) * viewport.characterPixels) / viewport.scale;
        const chosen = [];
        let free = 0;
        for (
            let at = Math.floor(viewport.left / spacing);
            at * spacing < viewport.left + viewport.width;
            at++
        ) {
            let column = firstAtLeast(viewport.x, at * spacing);
            while (column < columns.last && !columns.isEvent(column)) column++;
            if (column >= columns.last || viewport.pixelOf(column) < free) continue;
            free = viewport.pixelOf(column) + widthAt(columns.times[column]) * viewport.characterPixels;
            if (free - viewport.characterPixels <= viewport.pixels) chosen.push(column);
        }
        return chosen;
    }

    /** @param {Viewport} viewport */
    draw(viewport) {
        this.ticks.show(this.chooseColumns(viewport), (element, column) => {
            element.className = "tick";
            element.style.left = `${viewport.pixelOf(column)}px`;
            setText(element, this.linesOfTick(viewport.scene.columns.times[column]).join("\n").trim());
        });
    }
}
