// What has been typed into a form and not saved yet. It outlives moving to another student, a
// refused save, and reloading the tab.

/** @import {Edit, LineRange, Mark} from "./types.js" */
import { element } from "./dom.js";
import { maskedMessage } from "./masks.js";
import { warn } from "./notices.js";
import { inTurn, Refusal, save } from "./server.js";
import { render, state } from "./state.js";

/**
 * @typedef {object} Draft
 * @property {Record<string, string>} fields As the form was opened.
 * @property {Record<string, string>} [typed] The fields that the marker has changed, if any.
 * @property {(Mark | null)[]} before The mark as it was when the typing began.
 * @property {string} [error] Why it was not saved.
 * @property {LineRange | null} [lines] Where a comment goes.
 * @property {Replaced} [replaces]
 */

/**
 * @typedef {object} Replaced The student's comment that is being changed, as it was.
 * @property {string} key
 * @property {(Mark | null)[]} before
 * @property {string[]} neighbours The keys of all their comments on the same lines.
 */

/** @type {Map<string, Draft>} */
const drafts = new Map();

export function restoreDrafts() {
  for (const [key, draft] of JSON.parse(sessionStorage.getItem(`drafts ${state.class.assignment}`) ?? "[]"))
    drafts.set(key, draft);
}

function store() {
  try {
    sessionStorage.setItem(`drafts ${state.class.assignment}`, JSON.stringify([...drafts]));
  } catch {
    // A draft too large to store still stays for as long as the page does.
  }
}

/**
 * @param {string} form
 * @param {string} student
 */
export function draftKey(form, student = state.student) {
  return JSON.stringify([student, form]);
}

/** @param {string} key */
export function getDraft(key) {
  return drafts.get(key);
}

/**
 * @param {string} key
 * @param {Draft | null} draft
 */
export function setDraft(key, draft) {
  if (draft) drafts.set(key, draft);
  else drafts.delete(key);
  store();
}

/**
 * What its form shows.
 * @param {Draft} draft
 */
export function valuesOf({ fields, typed }) {
  return { ...fields, ...typed };
}

/** The ids of the students for whom something is typed and not saved. */
export function studentsWithDrafts() {
  const typed = [...drafts].filter(([, draft]) => draft.typed);
  return new Set(typed.map(([key]) => String(JSON.parse(key)[0])));
}

/**
 * Notes what is typed into any named field of a form.
 * @param {string} key
 * @param {Draft} blank The draft to begin with.
 * @param {Event} event
 */
export function noteInput(key, blank, { target }) {
  const field = /** @type {HTMLInputElement} */ (target);
  const draft = drafts.get(key) ?? blank;
  const value = field.type === "checkbox" ? (field.checked ? "yes" : "") : field.value;
  setDraft(key, { ...draft, typed: { ...draft.typed, [field.name]: value }, error: undefined });
}

/**
 * Saves a draft in turn. If that fails, the draft stays, with the reason.
 * @param {string} key
 * @param {string} label
 * @param {(draft: Draft) => Edit[]} build
 * @param {(draft: Draft) => Draft} reopen The form as it would open now. What was typed is laid over it,
 *   so that somebody else's change to another field stays.
 * @returns {Promise<boolean>} Whether nothing is left unsaved.
 */
export function saveDraft(key, label, build, reopen = (draft) => draft) {
  const student = state.student;
  return inTurn(async () => {
    const draft = drafts.get(key);
    if (!draft || student !== state.student) return !draft;
    try {
      await save(label, build(draft));
      // More may have been typed while the request was out.
      const latest = drafts.get(key);
      setDraft(key, latest && latest !== draft ? { ...reopen(latest), typed: latest.typed } : null);
      return true;
    } catch (error) {
      const isConflict = error instanceof Refusal && error.isConflict;
      const message = `${error instanceof Error ? error.message : error}${isConflict ? " Save again to put yours in its place." : ""}`;
      const latest = drafts.get(key) ?? draft;
      setDraft(key, { ...(isConflict ? reopen(latest) : latest), typed: latest.typed, error: message });
      // The form shows it, unless the marker has moved on by then.
      inTurn(() => student === state.student || warn(`Not saved for the last student. ${message}`));
      return false;
    } finally {
      render();
    }
  });
}

/** @param {Draft | undefined} draft */
export function draftError(draft) {
  return draft?.error && element("p", { class: "error", role: "alert" }, `Not saved. ${maskedMessage(draft.error)}`);
}
