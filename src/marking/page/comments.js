// The open student's comments: writing, changing and removing them.

/** @import {Draft} from "./drafts.js" */
/** @import {Comment, CommentMark, Edit, LineRange} from "./types.js" */
import { commentForm, fieldsOf, findOrAddWording, pointsLabel, wordingFrom } from "./comment-form.js";
import { button, byId, byKey, count, element } from "./dom.js";
import { draftKey, getDraft, saveDraft, setDraft } from "./drafts.js";
import {
  addComment,
  commentKeysOn,
  current,
  edit,
  marksOf,
  versionsAt,
  WHOLE_CLASS,
  wording,
  wordingIdAt,
} from "./marks.js";
import { masked, maskedPath } from "./masks.js";
import { tell } from "./notices.js";
import { act } from "./server.js";
import { render, selectedLines, state, studentsWith } from "./state.js";

const formKey = () => draftKey("comment");

/** The comment that is being written for the open student. */
export function commentDraft() {
  return getDraft(formKey());
}

/** @param {Draft} draft */
function openForm(draft) {
  setDraft(formKey(), draft);
  if (draft.lines) state.file = draft.lines.file;
  render();
  const text = byKey(`${formKey()} text`);
  text?.focus({ preventScroll: true });
  text?.closest("form")?.scrollIntoView({ block: "nearest" });
}

/**
 * A new comment that is half written moves to these lines.
 * @param {LineRange | null} lines
 */
export function startComment(lines) {
  if (!state.marking) return;
  const open = commentDraft();
  if (open?.typed) return openForm(open.replaces ? open : { ...open, lines });
  const criterion = state.marking.criteria.find((c) => c.manual && !c.extra_credit)?.name ?? null;
  openForm({ fields: fieldsOf({ text: "", points: null, criterion, reusable: true }), before: [], lines });
}

/**
 * The form for changing one of the student's comments. `null` if they do not have it.
 * @param {string} key
 * @returns {Draft | null}
 */
function draftOf(key) {
  const words = wording(wordingIdAt(key));
  if (!words) return null;
  const lines = state.marking?.comments.find(([other]) => other === key)?.[1].lines ?? null;
  const replaces = { key, before: marksOf(versionsAt(key)), neighbours: commentKeysOn(lines) };
  return { fields: fieldsOf(words), before: marksOf(state.wordings[words.id]), lines, replaces };
}

/** @param {string} key */
export function changeComment(key) {
  const open = commentDraft();
  const draft = open?.typed ? open : draftOf(key);
  if (draft) openForm(draft);
}

/**
 * After somebody else changed the comment, the form is on what they left in its place, or is a new one.
 * @param {Draft} draft
 * @returns {Draft}
 */
function reopened({ fields, lines = null, replaces }) {
  const successor = commentKeysOn(lines).find((key) => !replaces?.neighbours.includes(key));
  return (replaces && (draftOf(replaces.key) ?? draftOf(successor ?? ""))) ?? { fields, before: [], lines };
}

/** @param {string} key */
export function removeComment(key) {
  return act("removing a comment", () => (current(versionsAt(key)) ? [edit(key, null)] : []));
}

/** @param {LineRange | null | undefined} lines */
function placeOf(lines) {
  if (!lines) return "the whole work";
  const file = state.work?.files.find(({ path }) => path === lines.file);
  const cell = file?.cells[lines.first - 1];
  if (file && cell) return `cell ${cell.cell} of ${maskedPath(file.label)}`;
  const numbers = lines.first === lines.last ? `line ${lines.first}` : `lines ${lines.first} to ${lines.last}`;
  return `${numbers} of ${maskedPath(lines.file)}`;
}

/**
 * Gives a reusable comment on the selected lines or on the whole work, or takes it back from there.
 * @param {string} id
 */
export async function toggleComment(id) {
  if (!state.marking) return;
  const [lines, words] = [selectedLines(), `“${wording(id)?.text}”`];
  const isIt = (/** @type {string} */ key) => wordingIdAt(key) === id;
  const here = commentKeysOn(lines).find(isIt);
  const places = state.marking.comments.filter(([key]) => isIt(key)).map(([, comment]) => placeOf(comment.lines));
  if (here) {
    if (await removeComment(here)) tell(`Took back ${words} from ${placeOf(lines)}.`);
  } else if (!lines && places.length > 0) {
    tell(`${words} is on ${places.join(" and ")}. Select lines to give it again, or to take it back.`);
  } else if (await act("a comment", () => addComment(id, lines))) {
    tell(`Gave ${words} on ${placeOf(lines)}.`);
  }
}

/**
 * A change rests on both the shared words and the student's own comment, so both must be as they were.
 * @param {Draft} draft
 * @param {boolean} forEveryone
 * @returns {Edit[]}
 */
function commentEdits(draft, forEveryone) {
  if (!draft.replaces) {
    const { id, edits } = findOrAddWording(draft);
    return [...edits, ...addComment(id, draft.lines ?? null)];
  }
  const old = /** @type {CommentMark} */ (draft.replaces.before.find((mark) => mark));
  const own = { student: state.student, before: draft.replaces.before, after: null };
  const shared = { student: WHOLE_CLASS, before: draft.before, after: wordingFrom(draft, old.wording) };
  if (forEveryone) return [{ ...own, only_checks: true }, shared];
  const { id, edits } = findOrAddWording({ ...draft, typed: { ...draft.typed, reusable: "" } });
  if (id === old.wording) return [];
  return [own, { ...shared, only_checks: true }, ...edits, edit("", { ...old, wording: id }, [])];
}

/** @param {boolean} forEveryone */
async function submit(forEveryone) {
  const label = commentDraft()?.replaces ? "changing a comment" : "a comment";
  if (await saveDraft(formKey(), label, (draft) => commentEdits(draft, forEveryone), reopened))
    byId("sheet").focus({ preventScroll: true });
}

function cancel() {
  setDraft(formKey(), null);
  render();
  byId("sheet").focus({ preventScroll: true });
}

/** @param {Draft} draft */
export function ownCommentForm({ lines, replaces }) {
  const holders = replaces ? studentsWith(wordingIdAt(replaces.key)) : 0;
  const isShared = holders > 1 + (state.marking?.teammates.length ?? 0);
  return commentForm({
    key: formKey(),
    title: `Comment on ${placeOf(lines)}`,
    criteria: state.marking?.criteria.map(({ name }) => name) ?? [],
    action: isShared ? `Change for all ${holders}` : "Save",
    submit: () => submit(true),
    cancel,
    choose: replaces ? undefined : () => submit(true),
    buttons: [isShared && button("only here", "Only for this student", () => submit(false))],
  });
}

/** @param {[string, Comment]} placed */
export function commentCard([key, comment]) {
  const holders = studentsWith(wordingIdAt(key));
  const earlier = comment.earlier_code !== undefined && [
    element("figcaption", {}, "Written on code that is no longer there"),
    element("pre", {}, masked(comment.earlier_code)),
  ];
  return element(
    "div",
    { class: "comment" },
    element("p", { class: "lines" }, masked(comment.text)),
    pointsLabel(comment),
    element(
      "span",
      { class: "buttons" },
      holders > 1 && element("small", {}, count(holders, "student")),
      button(`change ${key}`, "Edit", () => changeComment(key), { class: "plain" }),
      button(`remove ${key}`, "Remove", () => removeComment(key), { class: "plain" }),
    ),
    earlier && element("figure", { class: "log" }, earlier),
  );
}
