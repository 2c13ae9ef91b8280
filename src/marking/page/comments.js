// The open student's comments: writing, changing and removing them.

/** @import {Draft} from "./drafts.js" */
/** @import {Comment, CommentMark, Edit, LineRange} from "./types.js" */
import { commentForm, fieldsOf, findOrAddWording, pointsLabel, wordingFrom } from "./comment-form.js";
import { button, byId, byKey, count, element } from "./dom.js";
import { draftKey, getDraft, saveDraft, setDraft } from "./drafts.js";
import {
  addComment,
  commentKeys,
  current,
  edit,
  marksOf,
  versionsAt,
  WHOLE_CLASS,
  wording,
  wordingIdAt,
} from "./marks.js";
import { masked } from "./names.js";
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
  if (open?.isTyped) return openForm(open.replaces ? open : { ...open, lines });
  const criterion = state.class.criteria.find(({ manual }) => manual)?.name ?? null;
  openForm({ fields: fieldsOf({ text: "", points: null, criterion, reusable: true }), before: [], lines });
}

/** @param {string} key */
export function changeComment(key) {
  const [id, open] = [wordingIdAt(key), commentDraft()];
  const [words, placed] = [wording(id), state.marking?.comments.find(([other]) => other === key)];
  if (open?.isTyped) return openForm(open);
  if (words)
    openForm({ fields: fieldsOf(words), before: marksOf(state.wordings[id]), lines: placed?.[1].lines, replaces: key });
}

/** @param {string} key */
export function removeComment(key) {
  return act("removing a comment", () => (current(versionsAt(key)) ? [edit(key, null)] : []));
}

/**
 * Gives a reusable comment on the selected lines or on the whole work, or takes it back.
 * @param {string} id
 */
export function toggleComment(id) {
  const [student, lines] = [state.student, selectedLines()];
  return act(commentKeys(id, lines ?? undefined).length ? "removing a comment" : "a comment", () => {
    if (student !== state.student || !state.marking) return [];
    const given = commentKeys(id, lines ?? undefined);
    return given.length ? given.map((key) => edit(key, null)) : addComment(id, lines);
  });
}

/**
 * @param {Draft} draft
 * @param {boolean} forEveryone
 * @returns {Edit[]}
 */
function commentEdits(draft, forEveryone) {
  const old = draft.replaces && current(versionsAt(draft.replaces));
  if (old && old.kind === "comment" && forEveryone) {
    return [{ student: WHOLE_CLASS, before: draft.before, after: wordingFrom(draft, old.wording) }];
  }
  const { id, edits } = findOrAddWording(old ? { ...draft, fields: { ...draft.fields, reusable: "" } } : draft);
  if (!old || !draft.replaces) return [...edits, ...addComment(id, draft.lines ?? null)];
  const moved = { .../** @type {CommentMark} */ (old), wording: id };
  return id === wordingIdAt(draft.replaces) ? [] : [...edits, edit(draft.replaces, null), edit("", moved, [])];
}

/** @param {boolean} forEveryone */
async function submit(forEveryone) {
  const replaces = commentDraft()?.replaces;
  const stored = () => marksOf(state.wordings[wordingIdAt(replaces ?? "")]);
  const label = replaces ? "changing a comment" : "a comment";
  if (await saveDraft(formKey(), label, (draft) => commentEdits(draft, forEveryone), stored))
    byId("sheet").focus({ preventScroll: true });
}

function cancel() {
  setDraft(formKey(), null);
  render();
  byId("sheet").focus({ preventScroll: true });
}

/** @param {Draft} draft */
export function ownCommentForm({ lines, replaces }) {
  const holders = replaces ? studentsWith(wordingIdAt(replaces)) : 0;
  const isShared = holders > 1 + (state.marking?.teammates.length ?? 0);
  const place = lines && (lines.first === lines.last ? `line ${lines.first}` : `lines ${lines.first} to ${lines.last}`);
  return commentForm({
    key: formKey(),
    title: `Comment on ${place ? `${place} of ${masked(lines.file)}` : "the whole work"}`,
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
    element("p", { class: "lines" }, comment.text),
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
