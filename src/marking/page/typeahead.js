// Keys that are pressed while the page waits for the server. They are kept and played afterwards, so
// that they reach the same form and the same student however slow the link is.

import { isTextField } from "./dom.js";

const TAB_STOPS = ':is(a[href], button, input, select, textarea, summary):not([tabindex="-1"], :disabled)';

/** @type {KeyboardEvent[]} */
const held = [];
let waitingFor = 0;
let isPlaying = false;
let pressedAt = 0;

/** When the key or button that is being handled was pressed, on the clock of `performance.now`. */
export function lastPress() {
  return pressedAt;
}

export function isHoldingKeys() {
  return waitingFor > 0 || held.length > 0;
}

/** @param {Promise<unknown>} settled It must not reject. */
export async function holdKeysUntil(settled) {
  waitingFor += 1;
  await settled;
  waitingFor -= 1;
  // Whoever waited for the same answer moves the focus first.
  setTimeout(playHeldKeys);
}

/** For when they would no longer mean what the marker meant. */
export function dropHeldKeys() {
  held.length = 0;
}

export function listenToTyping() {
  const onPointer = (/** @type {PointerEvent} */ event) => {
    pressedAt = event.timeStamp;
    dropHeldKeys();
  };
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (isPlaying) return;
    if (!isHoldingKeys() || isForBrowser(event)) {
      pressedAt = event.timeStamp;
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) held.push(event);
  };
  addEventListener("pointerdown", onPointer, true);
  addEventListener("keydown", onKey, true);
}

/** @param {KeyboardEvent} event */
function isForBrowser(event) {
  const isCommand = hasCommandKey(event) || (event.altKey && !isCharacter(event));
  return event.isComposing || /^F\d+$/.test(event.key) || (isCommand && !/^[az]$/i.test(event.key));
}

/** @param {KeyboardEvent} event Windows reports AltGr as Ctrl with Alt. */
function hasCommandKey({ ctrlKey, altKey, metaKey }) {
  return metaKey || (ctrlKey && !altKey);
}

/** @param {KeyboardEvent} event */
function isCharacter(event) {
  return [...event.key].length === 1 && !hasCommandKey(event);
}

function playHeldKeys() {
  while (waitingFor === 0) {
    const event = held.shift();
    if (!event) return;
    pressedAt = event.timeStamp;
    isPlaying = true;
    const isUnhandled = (document.activeElement ?? document.body).dispatchEvent(new KeyboardEvent("keydown", event));
    isPlaying = false;
    if (isUnhandled) actAsBrowser(event, document.activeElement);
  }
}

/**
 * A browser acts only on real keys, so this does what it would for those that fill in a form.
 * @param {KeyboardEvent} event
 * @param {Element | null} target
 */
function actAsBrowser(event, target) {
  const { key } = event;
  if (key === "Tab") moveFocus(target, event.shiftKey ? -1 : 1);
  else if (key === "Escape") target?.closest("dialog")?.close();
  else if (key === "Enter" && target instanceof HTMLInputElement) target.form?.requestSubmit();
  else if (isTextField(target)) editText(event, target);
  else if ((key === "Enter" || key === " ") && target instanceof HTMLElement) target.click();
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
function editText(event, field) {
  if (isCharacter(event)) document.execCommand("insertText", false, event.key);
  else if (event.key === "Enter") document.execCommand("insertText", false, "\n");
  else if (event.key === "Backspace") document.execCommand("delete");
  else if (event.key === "a") field.select();
}

/**
 * @param {Element | null} from
 * @param {1 | -1} step
 */
function moveFocus(from, step) {
  const all = [...(from?.closest("dialog") ?? document).querySelectorAll(`${TAB_STOPS}, :focus`)];
  const stops = all.filter((stop) => stop.checkVisibility());
  const next = from && stops[stops.indexOf(from) + step];
  if (next instanceof HTMLElement) next.focus();
  if (next instanceof HTMLInputElement) next.select();
}
