// Finding and making elements. Text is only ever set as text.

/**
 * @param {ParentNode} parent
 * @param {string} selector which must match
 */
export function part(parent, selector) {
    const found = parent.querySelector(selector);
    if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
    return found;
}

/** @param {string} id of an element in templates.html */
export function fromTemplate(id) {
    return document.importNode(/** @type {HTMLTemplateElement} */ (part(document, `#${id}`)).content, true);
}

/**
 * @param {string} tag
 * @param {string} text
 */
export function withText(tag, text) {
    const element = document.createElement(tag);
    element.textContent = text;
    return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
    if (element.textContent !== text) element.textContent = text;
}

/**
 * The children of an element, one for each item that is in view. An item keeps its element, and so its focus,
 * for as long as it stays in view.
 * @template T
 */
export class Layer {
    /** @param {HTMLElement} parent */
    constructor(parent) {
        this.parent = parent;
        /** @type {Map<T, HTMLElement>} */
        this.elements = new Map();
    }

    /**
     * @param {T[]} items in the same order as last time
     * @param {(element: HTMLElement, item: T) => void} draw
     */
    show(items, draw) {
        const wanted = new Set(items);
        for (const [item, element] of this.elements) {
            if (wanted.has(item)) continue;
            element.remove();
            this.elements.delete(item);
        }
        let next = this.parent.firstElementChild;
        for (const item of items) {
            const element = this.elements.get(item) ?? document.createElement("div");
            if (element === next) next = element.nextElementSibling;
            else this.parent.insertBefore(element, next);
            this.elements.set(item, element);
            draw(element, item);
        }
    }

    /** @param {EventTarget | null} target */
    itemAt(target) {
        for (const [item, element] of this.elements) if (element === target) return item;
        return undefined;
    }
}
