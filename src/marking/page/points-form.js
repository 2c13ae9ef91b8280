// The form for a criterion's points or the final score. It is saved on Enter, and on leaving it.
// Emptying the points removes the mark.

/** @import {Child} from "./dom.js" */
/** @import {Draft} from "./drafts.js" */
/** @import {Adjustment, Criterion, Edit} from "./types.js" */
import { byId, byKey, element } from "./dom.js";
import { draftError, draftKey, getDraft, noteInput, saveDraft, setDraft } from "./drafts.js";
import { current, edit, marksOf, parsePoints, parseWords, versionsAt } from "./marks.js";
import { inTurn } from "./server.js";
import { render, state } from "./state.js";

/**
 * @typedef {object} PointsForm
 * @property {string} key That of its mark.
 * @property {string} title
 * @property {number} maximum
 * @property {Criterion} [criterion] Left out for the final score.
 * @property {Child} [remark]
 * @property {Child} [sum] What the points come to with the comments'.
 */

/** @param {string} key */
export function isOpen(key) {
  return Boolean(getDraft(draftKey(key)) ?? current(versionsAt(key)));
}

/**
 * @param {string} key
 * @param {Adjustment | null} [fromFile]
 */
export function openForm(key, fromFile) {
  if (!isOpen(key)) setDraft(draftKey(key), blankDraft(key, fromFile));
  render();
  focusPoints(byKey(`${key} points`));
}

/** @param {Element | null | undefined} field */
export function focusPoints(field) {
  if (!(field instanceof HTMLInputElement)) return;
  field.focus();
  field.select();
}

export function manualFields() {
  return [...byId("points").querySelectorAll("input")].filter((field) => field.dataset.manual);
}

/**
 * @param {string} key
 * @param {Adjustment | null} [fromFile]
 * @returns {Draft}
 */
function blankDraft(key, fromFile) {
  const mark = current(versionsAt(key));
  const given = mark?.kind === "criterion" || mark?.kind === "score" ? mark : fromFile;
  return {
    fields: { points: String(given?.points ?? ""), reason: given?.reason ?? "" },
    before: marksOf(versionsAt(key)),
  };
}

/**
 * @param {PointsForm} form
 * @param {Draft} draft
 * @returns {Edit[]}
 */
function edits({ key, criterion }, { fields, before }) {
  const [points, reason] = [parsePoints(fields.points ?? ""), parseWords(fields.reason)];
  if (points === null && before.length > 0) return [edit(key, null, before)];
  if (points === null && reason) throw new Error("Give points with it, or write it as a comment.");
  if (points === null) return [];
  return [
    edit(
      key,
      criterion ? { kind: "criterion", name: criterion.name, points, reason } : { kind: "score", points, reason },
      before,
    ),
  ];
}

/** @param {PointsForm} form */
function save(form) {
  const label = form.criterion ? `the points for ${form.title}` : "the final score";
  saveDraft(
    draftKey(form.key),
    label,
    (draft) => edits(form, draft),
    () => marksOf(versionsAt(form.key)),
  );
}

/**
 * @param {PointsForm} form
 * @param {HTMLInputElement} field
 */
function onEnter(form, field) {
  const [{ key, criterion }, student, draftAt] = [form, state.student, draftKey(form.key)];
  const draft = getDraft(draftAt);
  const needsReason = !criterion?.manual && draft?.fields.points && !draft.fields.reason;
  if (needsReason && field.name === "points") return byKey(`${key} reason`)?.focus();
  if (draft?.isTyped) save(form);
  // The focus moves at once, so that the next keys need not wait for the disk.
  const next = criterion?.manual && manualFields().find((other) => !other.value && other.form !== field.form);
  if (next) focusPoints(next);
  else byId("sheet").focus({ preventScroll: true });
  inTurn(() => student === state.student && getDraft(draftAt)?.error && byKey(`${key} ${field.name}`)?.focus());
}

/** @param {PointsForm} form */
export function pointsForm(form) {
  const { key, title, maximum, criterion } = form;
  const [draftAt, blank] = [draftKey(key), blankDraft(key, criterion?.from_file)];
  const { fields } = getDraft(draftAt) ?? blank;
  const field = (/** @type {string} */ name) => ({
    name,
    value: fields[name],
    "data-key": `${key} ${name}`,
    autocomplete: "off",
  });
  const points = element("input", {
    ...field("points"),
    id: `${key} points`,
    class: "number",
    inputmode: "decimal",
    "data-manual": criterion?.manual && "true",
    placeholder: criterion?.manual && criterion.is_assessed ? maximum : "",
  });
  const reason = element("input", {
    ...field("reason"),
    class: "reason",
    "aria-label": `${criterion?.manual ? "Remark on" : "Reason for"} ${title}`,
    placeholder: criterion?.manual ? "Remark, if any" : "Reason, which the student sees",
  });
  let isEntered = false;
  const listeners = {
    input: (/** @type {Event} */ event) => noteInput(draftAt, blank, event),
    keydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Escape") {
        setDraft(draftAt, null);
        render();
      } else if (event.key === "Enter" && !event.isComposing) {
        event.preventDefault();
        isEntered = true;
        onEnter(form, event.target === points ? points : reason);
        isEntered = false;
      }
    },
    focusout: (/** @type {FocusEvent} */ { relatedTarget }) => {
      const draft = getDraft(draftAt);
      const hasLeft = !isEntered && relatedTarget !== points && relatedTarget !== reason;
      // After a refusal only Enter saves, so that leaving the field overwrites nobody's mark.
      if (hasLeft && draft?.isTyped && !draft.error) save(form);
    },
  };
  const label = element("label", { class: "title", for: points.id }, title);
  const number = element("span", { class: "number" }, points, form.sum, ` / ${maximum}`);
  const built = element("form", listeners, label, number, form.remark, reason, draftError(getDraft(draftAt)));
  return element("div", { class: "criterion" }, built);
}
