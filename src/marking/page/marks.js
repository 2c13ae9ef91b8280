// Reading the open student's marks, and building the edits that change them.

/** @import {Edit, LineRange, Mark, Version, Wording} from "./types.js" */
import { state } from "./state.js";

export const WHOLE_CLASS = "";

/** @param {Version[] | undefined} versions */
export function marksOf(versions) {
  return (versions ?? []).map((version) => version.mark);
}

/**
 * The one that counts.
 * @param {Version[] | undefined} versions
 */
export function current(versions) {
  return marksOf(versions).find((mark) => mark) ?? null;
}

/** @param {string} key */
export function versionsAt(key) {
  return state.marking?.marks[key];
}

/** @param {{name: string}} criterion */
export function criterionKey({ name }) {
  return `criterion ${name}`;
}

/** @param {string} id */
export function wording(id) {
  const mark = current(state.wordings[id]);
  return mark?.kind === "wording" ? mark : null;
}

/** Oldest first, so that each keeps its number key. */
export function reusableWordings() {
  const all = Object.keys(state.wordings).sort().map(wording);
  return all.filter(/** @returns {found is Wording} */ (found) => found?.reusable === true);
}

export function newWordingId() {
  return `w${Date.now().toString(36)}-${crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36)}`;
}

/**
 * @param {string} key
 * @param {Mark | null} after
 * @param {(Mark | null)[]} before
 * @returns {Edit}
 */
export function edit(key, after, before = marksOf(versionsAt(key))) {
  return { student: state.student, before, after: after && { ...after, submission: state.marking?.submission } };
}

/**
 * The id of the wording of the open student's comment with this key.
 * @param {string} key
 */
export function wordingIdAt(key) {
  const mark = current(versionsAt(key));
  return mark?.kind === "comment" ? mark.wording : "";
}

/**
 * The keys of the open student's comments with this wording.
 * @param {string} id
 * @param {LineRange | null} [lines] Only those on these lines, or with `null` on none.
 */
export function commentKeys(id, lines) {
  const place = (/** @type {LineRange | null | undefined} */ range) =>
    range && `${range.first} ${range.last} ${range.file}`;
  const found = (state.marking?.comments ?? []).filter(([key, comment]) => {
    return wordingIdAt(key) === id && (lines === undefined || (place(comment.lines) ?? null) === place(lines));
  });
  return found.map(([key]) => key);
}

/**
 * No edit if the student has that comment there already.
 * @param {string} id
 * @param {LineRange | null} lines
 * @returns {Edit[]}
 */
export function addComment(id, lines) {
  return commentKeys(id, lines).length ? [] : [edit("", { kind: "comment", wording: id, lines }, [])];
}

/**
 * Reads points as people type them. `null` for an empty field.
 * @param {string} typed
 */
export function parsePoints(typed) {
  const plain = typed.trim().replace(",", ".").replace(/^[−–]/, "-");
  if (plain === "") return null;
  if (!/^[-+]?(\d{1,9}(\.\d{0,2})?|\.\d{1,2})$/.test(plain)) {
    throw new Error(`“${typed}” is not a number of points, such as 2 or −0.25.`);
  }
  return Number(plain);
}

/**
 * Reports spell out tabs and no-break spaces, which is meant for a program's output and not for staff's words.
 * @param {string | undefined} typed
 */
export function parseWords(typed) {
  return (typed ?? "")
    .replaceAll("\t", "    ")
    .replace(/[\u00a0\u202f]/g, " ")
    .trim();
}
