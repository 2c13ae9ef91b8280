// Comments for many students: the reusable ones, and giving one to a group.

/** @import {Draft} from "./drafts.js" */
/** @import {Edit, Location, Row, Wording} from "./types.js" */
import { commentForm, fieldsOf, findOrAddWording, pointsLabel, wordingFrom } from "./comment-form.js";
import { toggleComment } from "./comments.js";
import { button, byId, byKey, count, element, fill, keyCap } from "./dom.js";
import { draftKey, getDraft, saveDraft, setDraft } from "./drafts.js";
import { showOnly } from "./filters.js";
import { marksOf, reusableWordings, WHOLE_CLASS, wording } from "./marks.js";
import { masked, maskedMessage } from "./masks.js";
import { nameOf } from "./names.js";
import { closeDialog, openDialog, tell } from "./notices.js";
import { act, post } from "./server.js";
import { render, state, studentsWith } from "./state.js";

/** Beyond this many, the list has only those that the open student has, until it is unfolded. */
const MAX_LISTED = 30;

let isUnfolded = false;

export function renderReuse() {
  const given = state.rows.get(state.student)?.wordings ?? [];
  const item = (/** @type {Wording} */ reusable) => {
    const [id, text] = [reusable.id, masked(reusable.text)];
    const number = state.numberKeys.indexOf(id) + 1;
    const content = [number ? keyCap(number) : element("kbd"), element("span", {}, text), pointsLabel(reusable)];
    const holders = `${count(studentsWith(id), "student")} with “${text}”`;
    return element(
      "li",
      {},
      button(`give ${id}`, content, () => toggleComment(id), {
        class: "give",
        "aria-pressed": String(given.includes(id)),
        title: text,
      }),
      button(`list ${id}`, studentsWith(id), () => showOnly(id), {
        class: "plain",
        "aria-label": `List the ${holders}`,
        title: "List who has it",
      }),
      button(`edit ${id}`, "Edit", () => editWording(reusable), { class: "plain", "aria-label": `Edit “${text}”` }),
    );
  };
  const place = (/** @type {Wording} */ { id }) => [...state.numberKeys, id].indexOf(id);
  const all = reusableWordings().sort((a, b) => place(a) - place(b));
  const items = all.filter(({ id }, index) => isUnfolded || index < MAX_LISTED || given.includes(id)).map(item);
  const unfold = () => {
    isUnfolded = true;
    render();
  };
  const help =
    "Click a line's number to comment on it, or drag over several. Your comments gather here, to be given again with one key.";
  fill(
    byId("reuse"),
    state.marking && [
      element("h2", {}, "Reusable comments"),
      items.length ? element("ul", {}, items) : element("p", { class: "note" }, help),
      items.length < all.length && button("unfold", `${all.length - items.length} more`, unfold, { class: "plain" }),
    ],
  );
}

/**
 * The names of the criteria that all these students have. Work that could not be read has none yet.
 * @param {Row[]} rows
 */
function sharedCriteria(rows) {
  const names = state.class.criteria.map(({ name }) => name);
  return names.filter((name) => rows.every(({ criteria }) => criteria.length === 0 || criteria.includes(name)));
}

/** @param {string} key */
function discard(key) {
  setDraft(key, null);
  closeDialog();
}

/** @param {Wording} reusable */
function editWording(reusable) {
  const { id } = reusable;
  const key = draftKey(`wording ${id}`, WHOLE_CLASS);
  const stored = () => ({ fields: fieldsOf(wording(id) ?? reusable), before: marksOf(state.wordings[id]) });
  if (!getDraft(key)?.typed) setDraft(key, stored());
  const change = (/** @type {Draft} */ draft) => [
    { student: WHOLE_CLASS, before: draft.before, after: wordingFrom(draft, id) },
  ];
  const takeBack = async () => {
    const holders = count(studentsWith(id), "student");
    discard(key);
    const isSaved = await act(
      `taking a comment from ${holders}`,
      async () => /** @type {Edit[]} */ (await post("removals", id)),
    );
    if (isSaved) tell(`Took the comment from ${holders}.`);
  };
  openDialog("Change a comment for everyone who has it", () => [
    getDraft(key) &&
      commentForm({
        key,
        title: "Comment",
        criteria: sharedCriteria([...state.rows.values()].filter((row) => row.wordings.includes(id))),
        action: studentsWith(id) > 1 ? `Change for all ${studentsWith(id)}` : "Save",
        submit: async () => (await saveDraft(key, "changing a comment", change, stored)) && closeDialog(),
        cancel: () => discard(key),
      }),
    element("p", { class: "note" }, "Without “Reusable” it leaves the list, and those who have it keep it."),
    studentsWith(id) > 0 && button("take back", `Take it from ${count(studentsWith(id), "student")}`, takeBack),
  ]);
}

/**
 * @param {Row[]} rows
 * @param {string} cause Where it has a line in a student's code, the comment goes there.
 * @param {string} search What the group was narrowed by. Each group has a draft of its own.
 */
export function commentOnGroup(rows, cause, search = "") {
  giveToGroup(rows, {
    id: `${cause} ${search}`,
    title: "One comment for a group",
    message: state.class.causes[cause],
    text: "",
    placeOf: (row) => row.causes[cause],
    editsFor: () => [],
  });
}

/**
 * Gives each the points that their work earns once it builds. The comment's points are the deduction.
 * @param {Row[]} rows
 */
export function giveRepairedScores(rows) {
  const key = giveToGroup(rows, {
    id: "repair",
    title: "The score after the fix, less a deduction",
    message: "Each gets what the cases give with the fix. Type the deduction as the comment's points.",
    text: "Your program did not build, because of this line. It was graded with that mended.",
    placeOf: (row) => row.repair?.location,
    editsFor: (row) => (row.repair?.overrides ?? []).map(([after, before]) => ({ student: row.id, before, after })),
  });
  // The comment is written already, and only the deduction is to be typed.
  byKey(`${key} points`)?.focus();
}

/**
 * @param {Row[]} rows
 * @param {{id: string, title: string, message: string | undefined, text: string, placeOf: (row: Row) => Location | null | undefined, editsFor: (row: Row) => Edit[]}} group
 * @returns {string} The key of its draft.
 */
function giveToGroup(rows, { id: groupId, title, message, text, placeOf, editsFor }) {
  const key = draftKey(`group ${groupId}`, WHOLE_CLASS);
  if (!getDraft(key)?.typed)
    setDraft(key, { fields: fieldsOf({ text, points: null, criterion: null, reusable: true }), before: [] });
  const chosen = new Set(rows.map(({ id }) => id));
  const give = (/** @type {Draft} */ draft) => {
    const { id, edits } = findOrAddWording(draft);
    const lacking = rows.filter((row) => chosen.has(row.id) && !state.rows.get(row.id)?.wordings.includes(id));
    const comment = (/** @type {Row} */ row) => {
      const place = placeOf(row);
      const lines = place ? { file: place.file, first: place.line, last: place.line } : null;
      return /** @type {Edit} */ ({
        student: row.id,
        before: [],
        after: { kind: "comment", wording: id, lines, submission: row.submission },
      });
    };
    return [...edits, ...lacking.map(comment), ...rows.filter((row) => chosen.has(row.id)).flatMap(editsFor)];
  };
  const submit = async () => {
    const students = count(chosen.size, "student");
    if (!(await saveDraft(key, `a comment for ${students}`, give))) return;
    closeDialog();
    tell(`Gave the comment to ${students}.`);
  };
  const member = (/** @type {Row} */ row) => {
    const { id } = row;
    const change = () => {
      if (!chosen.delete(id)) chosen.add(id);
      render();
    };
    const at = placeOf(row);
    const line =
      at && element("small", {}, at.cell ? `cell ${at.cell.number}, line ${at.cell.line}` : `line ${at.line}`);
    return element(
      "label",
      {},
      element("input", { type: "checkbox", checked: chosen.has(id), "data-key": `member ${id}`, change }),
      element("bdi", {}, nameOf(id)),
      line,
    );
  };
  openDialog(title, () => [
    message && element("p", { class: "callout" }, maskedMessage(message)),
    getDraft(key) &&
      commentForm({
        key,
        title: "Comment for the group",
        criteria: sharedCriteria(rows.filter(({ id }) => chosen.has(id))),
        action: `Give to ${count(chosen.size, "student")}`,
        submit,
        cancel: () => discard(key),
        choose: render,
      }),
    element("div", { class: "members" }, rows.map(member)),
  ]);
  return key;
}
