// Building elements. Strings always become text, so nothing that a student wrote is read as HTML.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {string | number | boolean | undefined | ((event: never) => unknown)} Attribute */

let isReplacing = false;

/**
 * An attribute that is a function listens for the event of its name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Attribute>} attributes
 * @param {...(Child | Child[])} children
 */
export function element(tag, attributes = {}, ...children) {
  const built = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      const listener = /** @type {(event: Event) => unknown} */ (value);
      // Removing the focused element is not the marker leaving it.
      built.addEventListener(name, (event) => isReplacing || listener(event));
    } else if (value !== undefined && value !== false) {
      built.setAttribute(name, value === true ? "" : String(value));
    }
  }
  built.append(...nodes(children));
  return built;
}

/** @param {(Child | Child[])[]} children */
function nodes(children) {
  const shown = children.flat().filter((child) => child || child === 0);
  return shown.map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * @param {string} key Names it across renders, so that it keeps the focus.
 * @param {Child | Child[]} label
 * @param {() => unknown} click
 * @param {Record<string, Attribute>} attributes
 */
export function button(key, label, click, attributes = {}) {
  return element("button", { type: "button", "data-key": key, click: () => click(), ...attributes }, label);
}

/** @param {string | number} key */
export function keyCap(key) {
  return element("kbd", { "aria-hidden": "true" }, key);
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} key */
export function byKey(key) {
  const found = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return found instanceof HTMLElement ? found : null;
}

/**
 * @param {HTMLElement} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodes(children));
}

/**
 * @param {unknown} target
 * @returns {target is HTMLInputElement | HTMLTextAreaElement}
 */
export function isTextField(target) {
  return target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type !== "checkbox");
}

/**
 * Runs `redraw`, and gives the focus and the caret back to the element with the same key.
 * @param {() => void} redraw
 */
export function keepingFocus(redraw) {
  const before = document.activeElement;
  const key = before instanceof HTMLElement ? before.dataset.key : undefined;
  isReplacing = true;
  try {
    redraw();
    const after = key && !before?.isConnected ? byKey(key) : null;
    after?.focus({ preventScroll: true });
    if (isTextField(before) && isTextField(after)) after.setSelectionRange(before.selectionStart, before.selectionEnd);
  } finally {
    isReplacing = false;
  }
}

/** @param {number} points */
export function signed(points) {
  const size = Math.round(Math.abs(points) * 100) / 100;
  return points < 0 ? `−${size}` : `+${size}`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
