// Short messages at the foot of the page, and the one dialog.

/** @import {Child} from "./dom.js" */
import { button, byId, element, fill } from "./dom.js";
import { maskedMessage } from "./masks.js";
import { render } from "./state.js";

const NOTICE_MILLISECONDS = 4000;

let timer = 0;
/** @type {(() => Child[]) | null} */
let drawDialog = null;

/** @param {string} message */
export function tell(message) {
  clearTimeout(timer);
  fill(byId("toast"), element("p", {}, maskedMessage(message)));
  timer = window.setTimeout(dismiss, NOTICE_MILLISECONDS);
}

/**
 * Stays until it is dismissed.
 * @param {string} message
 */
export function warn(message) {
  clearTimeout(timer);
  fill(byId("toast"), element("p", { class: "error" }, maskedMessage(message), button("dismiss", "Dismiss", dismiss)));
}

export function dismiss() {
  fill(byId("toast"));
}

function dialog() {
  return /** @type {HTMLDialogElement} */ (byId("dialog"));
}

export function isDialogOpen() {
  return dialog().open;
}

/**
 * @param {string} title
 * @param {() => Child[]} draw Called on every render while it is open.
 */
export function openDialog(title, draw) {
  const close = () => button("close", "✕", closeDialog, { "aria-label": "Close", class: "plain" });
  drawDialog = () => [element("header", {}, element("h2", { id: "dialog-title" }, title), close()), ...draw()];
  fill(dialog(), drawDialog());
  dialog().showModal();
  dialog().querySelector("textarea")?.focus();
}

export function closeDialog() {
  dialog().close();
  render();
}

export function renderDialog() {
  fill(dialog(), isDialogOpen() && drawDialog ? drawDialog() : []);
}
