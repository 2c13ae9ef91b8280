// The form for a criterion's points or the final score. It is saved on Enter, and on leaving it.
// Its number is what the student gets, with the points of any comments in it.

/** @import {Child} from "./dom.js" */
/** @import {Draft} from "./drafts.js" */
/** @import {Criterion, Edit} from "./types.js" */
import { byId, byKey, element, signed } from "./dom.js";
import { draftError, draftKey, getDraft, noteInput, saveDraft, setDraft } from "./drafts.js";
import {
  current,
  edit,
  fromComments,
  givenAt,
  marksOf,
  parsePoints,
  parseWords,
  versionsAt,
  withComments,
  withoutComments,
} from "./marks.js";
import { masked } from "./masks.js";
import { inTurn } from "./server.js";
import { render, state } from "./state.js";

/**
 * @typedef {object} PointsForm
 * @property {string} key That of its mark.
 * @property {string} title
 * @property {number} maximum
 * @property {Criterion} [criterion] Left out for the final score.
 * @property {Child} [remark]
 */

/** These cannot be part of a number, so in the field for one they are still the page's keys. */
const ONWARD_KEYS = ["d", "n", "p"];

/** @param {string} key */
export function isOpen(key) {
  return Boolean(getDraft(draftKey(key)) ?? current(versionsAt(key)));
}

/** @param {string} key */
export function openForm(key) {
  if (!isOpen(key)) setDraft(draftKey(key), blankDraft(key));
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
 * It has no fields, since those that are not typed in follow the mark and the comments.
 * @param {string} key
 * @returns {Draft}
 */
function blankDraft(key) {
  return { fields: {}, before: marksOf(versionsAt(key)) };
}

/**
 * What the page has stored, or else what the adjustments file says.
 * @param {PointsForm} form
 */
function stored({ key, criterion }) {
  const [given, fromFile] = [givenAt(key), criterion?.from_file];
  if (!fromFile || given.points !== null) return given;
  return { points: fromFile.points, reason: given.reason || fromFile.reason };
}

/** @param {PointsForm} form */
function shownValues(form) {
  const { points, reason } = stored(form);
  const shown = form.criterion && points !== null ? withComments(form.criterion, points) : points;
  return { points: String(shown ?? ""), reason, ...getDraft(draftKey(form.key))?.typed };
}

/**
 * @param {PointsForm} form
 * @param {string} typed
 */
function pointsToStore({ criterion }, typed) {
  const points = parsePoints(typed);
  if (points === null || !criterion || fromComments(criterion) === 0) return points;
  const [least, most] = [withComments(criterion, 0), withComments(criterion, criterion.max_score)];
  if (least <= points && points <= most) return withoutComments(criterion, points);
  const change = signed(fromComments(criterion));
  throw new Error(`With ${change} from comments, ${criterion.name} takes from ${least} to ${most} points.`);
}

/**
 * Without points, a manual criterion keeps its remark, and any other mark is taken back.
 * @param {PointsForm} form
 * @param {Draft} draft
 * @returns {Edit[]}
 */
function edits(form, { typed = {}, before }) {
  const { key, criterion } = form;
  const points = typed.points === undefined ? stored(form).points : pointsToStore(form, typed.points);
  const reason = parseWords(typed.reason ?? (points === null ? givenAt(key) : stored(form)).reason);
  if (criterion && (points !== null || (criterion.manual && reason)))
    return [edit(key, { kind: "criterion", name: criterion.name, points, reason }, before)];
  if (points !== null) return [edit(key, { kind: "score", points, reason }, before)];
  if (before.length > 0) return [edit(key, null, before)];
  if (reason) throw new Error("Give points with it, or write it as a comment.");
  return [];
}

/** @param {PointsForm} form */
function save(form) {
  const label = form.criterion ? `the points for ${form.title}` : "the final score";
  const reopen = () => blankDraft(form.key);
  saveDraft(draftKey(form.key), label, (draft) => edits(form, draft), reopen);
}

/**
 * @param {PointsForm} form
 * @param {HTMLInputElement} field
 */
function onEnter(form, field) {
  const [{ key, criterion }, student, draftAt] = [form, state.student, draftKey(form.key)];
  const { points, reason } = shownValues(form);
  const needsReason = !criterion?.manual && points && !reason;
  if (needsReason && field.name === "points") return byKey(`${key} reason`)?.focus();
  if (getDraft(draftAt)?.typed) save(form);
  const next = criterion?.manual && manualFields().find((other) => !other.value && other.form !== field.form);
  if (next) focusPoints(next);
  else byId("sheet").focus({ preventScroll: true });
  inTurn(() => student === state.student && getDraft(draftAt)?.error && byKey(`${key} ${field.name}`)?.focus());
}

/** @param {PointsForm} form */
export function pointsForm(form) {
  const { key, title, maximum, criterion } = form;
  const [draftAt, blank] = [draftKey(key), blankDraft(key)];
  const values = shownValues(form);
  const field = (/** @type {string} */ name) => ({ name, "data-key": `${key} ${name}`, autocomplete: "off" });
  const points = element("input", {
    ...field("points"),
    value: values.points,
    id: `${key} points`,
    class: "number",
    inputmode: "decimal",
    "data-manual": criterion?.manual && "true",
    placeholder: criterion?.manual && fromComments(criterion) !== 0 ? criterion.score : "",
  });
  /** @type {HTMLInputElement} */
  const reason = element("input", {
    ...field("reason"),
    // Its names show only while it is being edited, so that no mask is saved.
    value: byKey(`${key} reason`) === document.activeElement ? values.reason : masked(values.reason),
    focus: () => showReason(shownValues(form).reason),
    blur: () => showReason(masked(reason.value)),
    class: "reason",
    "aria-label": `${criterion?.manual ? "Remark on" : "Reason for"} ${title}`,
    placeholder: criterion?.manual ? "Remark, if any" : "Reason, which the student sees",
  });
  const showReason = (/** @type {string} */ text) => {
    if (reason.value !== text) reason.value = text;
  };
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
      } else if (event.target === points && ONWARD_KEYS.includes(event.key)) {
        byId("sheet").focus({ preventScroll: true });
      }
    },
    focusout: (/** @type {FocusEvent} */ { relatedTarget }) => {
      const draft = getDraft(draftAt);
      const hasLeft = !isEntered && relatedTarget !== points && relatedTarget !== reason;
      // After a refusal only Enter saves, so that leaving the field overwrites nobody's mark.
      if (hasLeft && draft?.typed && !draft.error) save(form);
    },
  };
  const label = element("label", { class: "title", for: points.id }, title);
  const number = element("span", { class: "number" }, points, ` / ${maximum}`);
  const built = element("form", listeners, label, number, form.remark, reason, draftError(getDraft(draftAt)));
  return element("div", { class: "criterion" }, built);
}
