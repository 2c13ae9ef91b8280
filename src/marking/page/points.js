// The score: points for each criterion, overrides, a final score, and finishing a student.

/** @import {Child} from "./dom.js" */
/** @import {Draft} from "./drafts.js" */
/** @import {Adjustment, Criterion, Mark, Marking} from "./types.js" */
import { button, byId, byKey, element, fill, keyCap, signed } from "./dom.js";
import { draftError, draftKey, getDraft, noteInput, saveDraft, setDraft, studentsWithDrafts } from "./drafts.js";
import { move } from "./filters.js";
import { current, edit, marksOf, parsePoints, versionsAt } from "./marks.js";
import { masked } from "./names.js";
import { warn } from "./notices.js";
import { act, inTurn } from "./server.js";
import { render, state } from "./state.js";

const SCORE = "score";
const keyOf = (/** @type {Criterion} */ { name }) => `criterion ${name}`;

export function renderPoints() {
  const { marking } = state;
  fill(byId("onward"), marking && onwardButtons(marking));
  if (!marking) return fill(byId("points"));
  const total = marking.score === null ? "Ungraded" : [element("strong", {}, marking.score), ` / ${marking.max_score}`];
  const report =
    !state.hidesNames && state.work && `results/${state.work.report.split("/").map(encodeURIComponent).join("/")}`;
  const adjustment = (/** @type {Adjustment} */ { points, reason }) =>
    element("div", { class: "adjustment" }, element("span", {}, reason), element("b", {}, signed(points)));
  fill(
    byId("points"),
    element(
      "div",
      { class: "total" },
      element("p", { id: "score" }, total),
      report && element("a", { href: report, target: "_blank", "data-key": "report" }, "Student's report"),
      button("set score", "Set score", () => openForm(SCORE), {
        class: "plain",
        title: "Set the final score, whatever else counts",
      }),
    ),
    isOpen(SCORE) && element("div", { class: "criterion" }, pointsForm(SCORE, "Final score", marking.max_score, null)),
    marking.score !== null && marking.criteria.map(criterionRow),
    marking.adjustments.map(adjustment),
    marking.notes.map((note) => element("p", { class: "note" }, masked(note))),
  );
}

/** @param {string} key */
function isOpen(key) {
  return Boolean(getDraft(draftKey(key)) ?? current(versionsAt(key)));
}

/**
 * @param {string} key
 * @param {Adjustment | null} [fromFile]
 * @returns {Draft}
 */
function blankDraft(key, fromFile) {
  const mark = current(versionsAt(key));
  const given = mark && "reason" in mark && "points" in mark ? mark : fromFile;
  return {
    fields: { points: String(given?.points ?? ""), reason: given?.reason ?? "" },
    before: marksOf(versionsAt(key)),
  };
}

/** @param {string} key */
function openForm(key) {
  const fromFile = state.marking?.criteria.find((criterion) => keyOf(criterion) === key)?.from_file;
  if (!isOpen(key)) setDraft(draftKey(key), blankDraft(key, fromFile));
  render();
  focusPoints(byKey(`${key} points`));
}

/** @param {Element | null | undefined} field */
function focusPoints(field) {
  if (!(field instanceof HTMLInputElement)) return;
  field.focus();
  field.select();
}

/** Goes to the first manual criterion without points, or else to the first criterion. */
export function goToPoints() {
  const fields = [...byId("points").querySelectorAll("input")].filter((field) => field.dataset.manual);
  if (fields.length) focusPoints(fields.find((field) => !field.value) ?? fields[0]);
  else
    byId("points")
      .querySelector(/** @type {"button"} */ (".criterion button, .total button"))
      ?.focus();
}

/** @param {Criterion} criterion */
function criterionRow(criterion) {
  const key = keyOf(criterion);
  const own = state.marking?.comments.filter(([, comment]) => comment.criterion === criterion.name) ?? [];
  const fromComments = own.reduce((sum, [, { points }]) => sum + (points ?? 0), 0);
  const hasForm = criterion.manual || isOpen(key);
  const remarks = [
    !criterion.manual && criterion.remark,
    !criterion.manual && (hasForm || criterion.from_file) && `the cases give ${criterion.automatic}`,
    criterion.from_file && `${criterion.from_file.points} in the adjustments file`,
    own.length > 0 && `comments ${signed(fromComments)}${hasForm ? `, so ${criterion.score}` : ""}`,
  ];
  const remark = element("small", { class: "remark" }, remarks.filter(Boolean).join(" · "));
  if (hasForm)
    return element(
      "div",
      { class: "criterion" },
      pointsForm(key, criterion.name, criterion.max_score, criterion, remark),
    );
  const content = [
    element("span", { class: "title" }, criterion.name),
    element(
      "span",
      { class: "number" },
      element("b", { class: criterion.score < criterion.max_score && "minus" }, criterion.score),
      ` / ${criterion.max_score}`,
    ),
    remark,
  ];
  return element(
    "div",
    { class: "criterion" },
    button(`${key} open`, content, () => openForm(key), { title: `Override ${criterion.name}` }),
  );
}

/**
 * It is saved on Enter, and on leaving it. Emptying the points removes the mark.
 * @param {string} key
 * @param {string} title
 * @param {number} maximum
 * @param {Criterion | null} criterion `null` for the final score.
 * @param {Child} [remark]
 */
function pointsForm(key, title, maximum, criterion, remark) {
  const [draftAt, blank] = [draftKey(key), blankDraft(key, criterion?.from_file)];
  const draft = getDraft(draftAt);
  const { fields } = draft ?? blank;
  const build = (/** @type {Draft} */ { fields, before }) => {
    const [points, reason] = [parsePoints(fields.points ?? ""), (fields.reason ?? "").trim()];
    if (points === null && reason && before.length === 0)
      throw new Error("Give points with it, or write it as a comment.");
    if (points === null) return before.length ? [edit(key, null, before)] : [];
    /** @type {Mark} */
    const mark = criterion
      ? { kind: "criterion", name: criterion.name, points, reason }
      : { kind: "score", points, reason };
    return [edit(key, mark, before)];
  };
  const save = () =>
    saveDraft(draftAt, criterion ? `the points for ${title}` : "the final score", build, () =>
      marksOf(versionsAt(key)),
    );
  const leave = () => {
    const next =
      criterion?.manual &&
      [...byId("points").querySelectorAll("input")].find(
        (field) => field.dataset.manual && !field.value && field.dataset.key !== `${key} points`,
      );
    if (next) focusPoints(next);
    else byId("sheet").focus({ preventScroll: true });
  };
  const field = (/** @type {string} */ name) => ({
    name,
    value: fields[name],
    "data-key": `${key} ${name}`,
    autocomplete: "off",
  });
  const form = element(
    "form",
    {
      input: (/** @type {Event} */ event) => noteInput(draftAt, blank, event),
      keydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key === "Escape") {
          setDraft(draftAt, null);
          render();
        }
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        const typed = getDraft(draftAt)?.fields;
        if (!criterion?.manual && typed?.points && !typed.reason && event.target === byKey(`${key} points`))
          return byKey(`${key} reason`)?.focus();
        // The focus moves at once, so that the next keys need not wait for the disk.
        const student = state.student;
        const saved = getDraft(draftAt)?.error ? save() : inTurn(() => !getDraft(draftAt)?.error);
        leave();
        saved.then(() =>
          inTurn(() => student === state.student && getDraft(draftAt)?.error && byKey(`${key} points`)?.focus()),
        );
      },
      focusout: (/** @type {FocusEvent} */ { relatedTarget }) => {
        const open = getDraft(draftAt);
        // After a refusal only Enter saves, so that leaving the field overwrites nobody's mark.
        if (open?.isTyped && !open.error && !form.contains(/** @type {Node | null} */ (relatedTarget))) save();
      },
    },
    element("label", { class: "title", for: `${key} points` }, title),
    element(
      "span",
      { class: "number" },
      element("input", {
        ...field("points"),
        id: `${key} points`,
        class: "number",
        inputmode: "decimal",
        "data-manual": criterion?.manual && "true",
        placeholder: criterion?.manual && criterion.is_assessed ? maximum : "",
      }),
      ` / ${maximum}`,
    ),
    remark,
    element("input", {
      ...field("reason"),
      class: "reason",
      "aria-label": `${criterion?.manual ? "Remark on" : "Reason for"} ${title}`,
      placeholder: criterion?.manual ? "Remark, if any" : "Reason, which the student sees",
    }),
    draftError(draft),
  );
  return form;
}

/** @param {Marking} marking */
function unmarkedCriteria({ score, criteria }) {
  const isUnmarked = (/** @type {Criterion} */ c) => c.manual && !c.from_file && !current(versionsAt(keyOf(c)));
  return score === null ? [] : criteria.filter(isUnmarked);
}

/** Gives each manual criterion without points its maximum, from which its comments take theirs. */
export async function finishStudent() {
  const student = state.student;
  let isHeld = false;
  const saved = act("finishing a student", () => {
    const row = state.rows.get(student);
    isHeld = studentsWithDrafts().has(student) || Boolean(row?.is_outdated || row?.has_conflict);
    if (isHeld)
      warn(
        row?.is_outdated || row?.has_conflict
          ? "First answer the question above the score."
          : "First save or cancel what you typed.",
      );
    if (isHeld || !state.marking || student !== state.student || row?.is_marked) return [];
    const full = unmarkedCriteria(state.marking).map((c) =>
      edit(keyOf(c), { kind: "criterion", name: c.name, points: c.max_score, reason: "" }),
    );
    return full.length ? full : [edit("done", { kind: "done" })];
  });
  if ((await saved) && !isHeld) await move(1, true);
}

/** @param {Marking} marking */
function onwardButtons(marking) {
  const given = unmarkedCriteria(marking).map((c) => `${c.name} ${c.is_assessed ? c.score : c.max_score}`);
  const isMarked = state.rows.get(marking.id)?.is_marked;
  const reopen = () => act("reopening a student", () => [edit("done", null)]);
  const done = element("span", {}, given.length ? `Done, with ${given.join(", ")}` : "Done");
  return [
    !isMarked &&
      button("done", [done, keyCap("d")], finishStudent, { class: "primary", title: done.textContent ?? "" }),
    isMarked && element("b", { class: "plus" }, "✓ Marked"),
    isMarked && current(versionsAt("done")) && button("reopen", "Reopen", reopen, { class: "plain" }),
    button("next unmarked", [isMarked ? "Next unmarked" : "Skip", keyCap("n")], () => move(1, true), {
      class: isMarked && "primary",
    }),
  ];
}
