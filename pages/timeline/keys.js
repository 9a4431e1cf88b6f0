/** @import { PageData } from "./data.js" */
import { part } from "./dom.js";

const MOST_OPTIONS = 1000; // of each verdict. The buttons reach the other invalid keys.

/** Chooses the task that the page shows. */
export class KeyPicker {
    /**
     * @param {HTMLElement} bar as in templates.html
     * @param {PageData} data
     * @param {(number: number) => void} onChoice
     */
    constructor(bar, data, onChoice) {
        this.data = data;
        this.bar = bar;
        this.onChoice = onChoice;
        this.menu = /** @type {HTMLSelectElement} */ (part(bar, "select"));
        this.invalid = this.numbersWith("invalid");
        for (const verdict of ["invalid", "unknown", "valid"]) this.addGroup(verdict);
        this.menu.addEventListener("change", () => this.choose(Number(this.menu.value)));
        part(bar, ".previous").addEventListener("click", () => this.step(-1));
        part(bar, ".next").addEventListener("click", () => this.step(1));
        bar.hidden = data.tasks.length < 2;
    }

    /** @param {string} verdict */
    numbersWith(verdict) {
        return [...this.data.tasks.keys()].filter((number) => this.data.tasks[number].verdict === verdict);
    }

    /** @param {number} number */
    optionFor(number) {
        const { key, verdict } = this.data.tasks[number];
        return new Option(`${this.data.strings[key]} (${verdict})`, String(number));
    }

    /** @param {string} verdict */
    addGroup(verdict) {
        const numbers = this.numbersWith(verdict);
        if (!numbers.length) return;
        const group = document.createElement("optgroup");
        const limit = numbers.length > MOST_OPTIONS ? `; the first ${MOST_OPTIONS}` : "";
        group.label = `${numbers.length} ${verdict}${limit}`;
        group.append(...numbers.slice(0, MOST_OPTIONS).map((number) => this.optionFor(number)));
        this.menu.append(group);
    }

    /** @param {number} direction */
    step(direction) {
        const index = this.invalid.indexOf(Number(this.menu.value));
        this.choose(this.invalid.at(index < 0 ? 0 : (index + direction) % this.invalid.length) ?? 0);
    }

    /** @param {number} number */
    choose(number) {
        this.menu.value = String(number);
        if (!this.menu.value) this.menu.append(this.optionFor(number));
        this.menu.value = String(number);
        const index = this.invalid.indexOf(number);
        part(this.bar, ".among-invalid").hidden = this.invalid.length <= (index < 0 ? 0 : 1);
        part(this.bar, ".count").textContent =
            `${index < 0 ? "" : `${index + 1} of `}${this.invalid.length} invalid`;
        this.onChoice(number);
    }
}
