// The form for a comment's words and points, which suggests reusable comments as one types.

/** @import {Child} from "./dom.js" */
/** @import {Draft} from "./drafts.js" */
/** @import {Edit, Wording} from "./types.js" */
import { button, element, fill, signed } from "./dom.js";
import { draftError, getDraft, noteInput, setDraft, valuesOf } from "./drafts.js";
import { newWordingId, parseCommentPoints, parseWords, reusableWordings, WHOLE_CLASS } from "./marks.js";
import { masked } from "./masks.js";
import { folded } from "./spellings.js";

const MAX_SUGGESTIONS = 5;

/**
 * @param {Pick<Wording, "text" | "points" | "criterion" | "reusable">} wording
 * @returns {Record<string, string>}
 */
export function fieldsOf({ text, points, criterion, reusable }) {
  return {
    text,
    points: points ? signed(points) : String(points ?? ""),
    criterion: criterion ?? "",
    reusable: reusable ? "yes" : "",
  };
}

/**
 * @param {Draft} draft
 * @param {string} id
 * @returns {Wording}
 */
export function wordingFrom(draft, id) {
  const fields = valuesOf(draft);
  const points = parseCommentPoints(fields.points ?? "");
  const criterion = (points !== null && fields.criterion) || null;
  return {
    kind: "wording",
    id,
    text: parseWords(fields.text),
    points,
    criterion,
    reusable: Boolean(fields.reusable),
  };
}

/**
 * The reusable wording that says the same as the draft, or else a new one with the edit that adds it.
 * @param {Draft} draft
 * @returns {{id: string, edits: Edit[]}}
 */
export function findOrAddWording(draft) {
  const typed = wordingFrom(draft, newWordingId());
  const isSame = (/** @type {Wording} */ { text, points, criterion }) =>
    text === typed.text && points === typed.points && criterion === typed.criterion;
  const known = reusableWordings().find(isSame);
  return known
    ? { id: known.id, edits: [] }
    : { id: typed.id, edits: [{ student: WHOLE_CLASS, before: [], after: typed }] };
}

/** @param {{points?: number | null, criterion?: string | null}} comment */
export function pointsLabel({ points, criterion }) {
  if (points === null || points === undefined) return null;
  const detail = criterion && element("small", {}, ` ${criterion}`);
  return element("b", { class: `points ${points < 0 ? "minus" : "plus"}` }, signed(points), detail);
}

/**
 * @param {object} options
 * @param {string} options.key That of its draft, which must exist.
 * @param {string} options.title
 * @param {string[]} options.criteria The names of those that its points can count on.
 * @param {string} options.action The label of the main button.
 * @param {() => unknown} options.submit
 * @param {() => unknown} options.cancel
 * @param {() => unknown} [options.choose] Called once a suggestion has filled the draft. Without it there are none.
 * @param {Child[]} [options.buttons]
 */
export function commentForm({ key, title, criteria, action, submit, cancel, choose, buttons = [] }) {
  const draft = /** @type {Draft} */ (getDraft(key));
  const fields = valuesOf(draft);
  const field = (/** @type {string} */ name) => ({ name, "data-key": `${key} ${name}`, autocomplete: "off" });
  const text = element("textarea", { ...field("text"), rows: 2, "aria-label": title, placeholder: title });
  text.value = fields.text ?? "";
  const option = (/** @type {string} */ value) =>
    element("option", { value, selected: value === fields.criterion }, value ? `on ${value}` : "on the total");
  const suggestions = element("div", { class: "suggestions" });
  const suggest = () => choose && fill(suggestions, suggestionButtons(key, text.value, choose));
  suggest();
  const points = element("input", {
    ...field("points"),
    value: fields.points,
    class: "number",
    placeholder: "points",
    "aria-label": "Points",
    title: "2 takes 2 points off, and +2 adds them",
  });
  const effect = element("output", {}, effectOf(points.value));

  const form = element(
    "form",
    {
      class: "comment-form",
      input: (/** @type {Event} */ event) => {
        noteInput(key, draft, event);
        suggest();
        fill(effect, effectOf(points.value));
      },
      submit: (/** @type {Event} */ event) => {
        event.preventDefault();
        submit();
      },
      keydown: (/** @type {KeyboardEvent} */ event) => {
        const stops = [text, ...suggestions.querySelectorAll("button")];
        const at = stops.indexOf(/** @type {HTMLButtonElement} */ (event.target));
        const isAtEnd = at > 0 || (at === 0 && text.selectionStart === text.value.length);
        if (event.isComposing) return;
        if (event.key === "Enter" && event.target === text && !event.shiftKey) submit();
        else if (event.key === "ArrowDown" && isAtEnd) stops[at + 1]?.focus();
        else if (event.key === "ArrowUp" && at > 0) stops[at - 1]?.focus();
        else if (event.key === "Escape" && !getDraft(key)?.typed) cancel();
        else return;
        event.preventDefault();
        event.stopPropagation();
      },
    },
    text,
    element(
      "div",
      { class: "controls" },
      points,
      effect,
      element(
        "select",
        { ...field("criterion"), "aria-label": "What the points count on" },
        [...new Set(["", ...criteria, fields.criterion ?? ""])].map(option),
      ),
      element(
        "label",
        {},
        element("input", { ...field("reusable"), type: "checkbox", checked: Boolean(fields.reusable) }),
        "Reusable",
      ),
      element(
        "span",
        { class: "buttons" },
        element("button", { type: "submit", class: "primary", "data-key": `${key} submit` }, action),
        buttons,
        button(`${key} cancel`, "Cancel", cancel),
      ),
    ),
    draftError(draft),
    suggestions,
  );
  return form;
}

/**
 * Says what the typed points will do, before they are saved.
 * @param {string} typed
 */
function effectOf(typed) {
  try {
    const points = parseCommentPoints(typed);
    if (!points) return null;
    return points < 0
      ? element("b", { class: "minus" }, `takes ${-points} off`)
      : element("b", { class: "plus" }, `adds ${points}`);
  } catch {
    // It may be half typed. Saving says what is wrong with it.
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} typed
 * @param {() => unknown} choose
 */
function suggestionButtons(key, typed, choose) {
  const words = folded(typed).split(/\s+/);
  const matching = reusableWordings().filter(({ text }) => words.every((word) => folded(text).includes(word)));
  return matching.slice(0, MAX_SUGGESTIONS).map((wording) =>
    button(`${key} ${wording.id}`, [element("span", {}, masked(wording.text)), pointsLabel(wording)], () => {
      setDraft(key, { .../** @type {Draft} */ (getDraft(key)), typed: fieldsOf(wording) });
      choose();
    }),
  );
}
