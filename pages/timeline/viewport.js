/** @import { Scene } from "./scene.js" */
import { clamp, firstAtLeast } from "./numbers.js";

// A small scene is spread for the longest of these labels that lets it all be in view.
const LABEL_LENGTHS = [200, 120, 80, 56, 40, 28];
const USUAL_LABEL_LENGTH = 40;
const MOST_OPERATIONS_FITTED = 200;
const LEAST_ZOOM = 1 / 16;
const MOST_ZOOM = 16;

/** The part of a scene that is in view. Distances are in characters at zoom 1, unless they are in pixels. */
export class Viewport {
    /** @param {Scene} scene */
    constructor(scene) {
        this.scene = scene;
        this.x = scene.spread(USUAL_LABEL_LENGTH);
        this.left = 0;
        this.zoom = 1;
        this.pixels = 0; // its width; 0 until it has been shown
        this.characterPixels = 1;
    }

    get length() {
        return this.x[this.x.length - 1];
    }

    /** The zoom at which the scene just fills the view. */
    get fittingZoom() {
        return this.pixels / this.characterPixels / this.length;
    }

    /** Pixels to a unit of distance. */
    get scale() {
        return this.characterPixels * Math.max(this.zoom, this.fittingZoom);
    }

    get width() {
        return this.pixels / this.scale;
    }

    get showsAll() {
        return this.zoom <= this.fittingZoom;
    }

    /**
     * Keeps the same column in the middle.
     * @param {number} pixels
     * @param {number} characterPixels
     */
    resize(pixels, characterPixels) {
        const middle = this.pixels ? this.columnAt(this.pixels / 2) : 0;
        this.pixels = pixels;
        this.characterPixels = characterPixels;
        if (this.scene.operations.length <= MOST_OPERATIONS_FITTED) {
            const fits = (/** @type {number} */ longest) =>
                (this.scene.spread(longest).at(-1) ?? 0) * characterPixels <= pixels;
            this.x = this.scene.spread(LABEL_LENGTHS.find(fits) ?? USUAL_LABEL_LENGTH);
        }
        this.place(middle, 0.5);
    }

    /** @param {number} left */
    moveTo(left) {
        this.left = clamp(left, 0, this.length - this.width);
    }

    /** @param {number} pixels */
    moveBy(pixels) {
        this.moveTo(this.left + pixels / this.scale);
    }

    /**
     * @param {number} column
     * @param {number} share of the view that is to be on its left
     */
    place(column, share) {
        this.moveTo(this.x[column] - share * this.width);
    }

    /**
     * Moves as little as it can to show the columns, or the first if there is no room for all.
     * @param {number} first
     * @param {number} last
     */
    include(first, last) {
        const margin = this.width / 20;
        this.moveTo(
            Math.min(Math.max(this.left, this.x[last] + margin - this.width), this.x[first] - margin),
        );
    }

    /**
     * @param {number} factor
     * @param {number} pixel that stays where it is
     */
    zoomBy(factor, pixel) {
        const fixed = this.left + pixel / this.scale;
        const least = Math.max(LEAST_ZOOM, this.fittingZoom);
        this.zoom = clamp(Math.max(this.zoom, least) * factor, least, MOST_ZOOM);
        this.moveTo(fixed - pixel / this.scale);
    }

    /** @param {number} column */
    pixelOf(column) {
        return (this.x[column] - this.left) * this.scale;
    }

    /**
     * The first that is at the pixel or to its right, or else the last.
     * @param {number} pixel
     */
    columnAt(pixel) {
        return Math.min(firstAtLeast(this.x, this.left + pixel / this.scale), this.x.length - 1);
    }
}
