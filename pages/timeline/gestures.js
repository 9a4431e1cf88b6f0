// Moving a chart with the mouse, a finger or the keyboard.

/** @import { Chart } from "./chart.js" */

const LEAST_DRAG = 4; // pixels; less is a click
const PIXELS_TO_DOUBLE_ZOOM = 200;
const PAGE = 0.8; // of the view

/** @param {Chart} chart */
function listenToWheel(chart) {
    const turn = (/** @type {WheelEvent} */ event) => {
        const { deltaX, deltaY } = event;
        if (event.ctrlKey) {
            chart.zoomBy(
                2 ** (-deltaY / PIXELS_TO_DOUBLE_ZOOM),
                event.clientX - chart.track.getBoundingClientRect().left,
            );
        } else if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
            chart.moveBy(deltaX || deltaY);
        } else {
            return;
        }
        event.preventDefault();
    };
    chart.element.addEventListener("wheel", turn, { passive: false });
}

/** @param {Chart} chart */
function listenToDrags(chart) {
    const { element } = chart;
    let anchor = NaN;
    element.addEventListener("pointerdown", (event) => (anchor = event.button ? NaN : event.clientX));
    element.addEventListener("pointermove", (event) => {
        if (!event.buttons) anchor = NaN;
        const distance = anchor - event.clientX;
        if (!(Math.abs(distance) >= (element.hasPointerCapture(event.pointerId) ? 1 : LEAST_DRAG))) return;
        element.setPointerCapture(event.pointerId);
        anchor = event.clientX;
        chart.moveBy(distance);
    });
}

/** @param {Chart} chart */
function listenToKeys(chart) {
    /** @type {Record<string, () => void>} */
    const actions = {
        ArrowLeft: () => chart.step(-1),
        ArrowRight: () => chart.step(1),
        Home: () => chart.select(chart.scene.sequence[0]),
        End: () => chart.select(chart.scene.sequence.at(-1)),
        PageUp: () => chart.moveBy(-PAGE * chart.viewport.pixels),
        PageDown: () => chart.moveBy(PAGE * chart.viewport.pixels),
        "-": () => chart.zoomBy(1 / 2),
        "+": () => chart.zoomBy(2),
        "=": () => chart.zoomBy(2),
    };
    chart.element.addEventListener("keydown", (event) => {
        if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
        event.preventDefault();
        actions[event.key]();
    });
}

/** @param {Chart} chart */
export function listenToGestures(chart) {
    listenToWheel(chart);
    listenToDrags(chart);
    listenToKeys(chart);
}
