// Reading the open student's marks, and building the edits that change them.

/** @import {Criterion, Edit, LineRange, Mark, Version, Wording} from "./types.js" */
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

/**
 * What the marking page has stored for a criterion or for the final score.
 * @param {string} key
 * @returns {{points: number | null, reason: string}}
 */
export function givenAt(key) {
  const mark = current(versionsAt(key));
  return mark?.kind === "criterion" || mark?.kind === "score" ? mark : { points: null, reason: "" };
}

/**
 * What the open student's comments add to a criterion, or take off it.
 * @param {{name: string}} criterion
 */
export function fromComments({ name }) {
  const own = state.marking?.comments.filter(([, comment]) => comment.criterion === name) ?? [];
  return rounded(own.reduce((sum, [, { points }]) => sum + (points ?? 0), 0));
}

/**
 * Points are stored without those of the comments, and shown with them.
 * @param {Criterion} criterion
 * @param {number} stored
 */
export function withComments(criterion, stored) {
  return within(criterion, Math.min(stored, criterion.max_score) + fromComments(criterion));
}

/**
 * @param {Criterion} criterion
 * @param {number} shown
 */
export function withoutComments(criterion, shown) {
  return within(criterion, shown - fromComments(criterion));
}

/**
 * @param {Criterion} criterion
 * @param {number} points
 */
function within({ max_score }, points) {
  return rounded(Math.max(0, Math.min(max_score, points)));
}

/** @param {number} points */
function rounded(points) {
  return Math.round(points * 100) / 100;
}

/** @param {string} id */
export function wording(id) {
  const mark = current(state.wordings[id]);
  return mark?.kind === "wording" ? mark : null;
}

/** Oldest first. */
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
 * The keys of the open student's comments on exactly these lines, or with `null` on none.
 * @param {LineRange | null} lines
 */
export function commentKeysOn(lines) {
  const place = (/** @type {LineRange | null | undefined} */ range) =>
    range ? `${range.first} ${range.last} ${range.file}` : "";
  const found = (state.marking?.comments ?? []).filter(([, comment]) => place(comment.lines) === place(lines));
  return found.map(([key]) => key);
}

/**
 * No edit if the student has that comment there already.
 * @param {string} id
 * @param {LineRange | null} lines
 * @returns {Edit[]}
 */
export function addComment(id, lines) {
  const isThere = commentKeysOn(lines).some((key) => wordingIdAt(key) === id);
  return isThere ? [] : [edit("", { kind: "comment", wording: id, lines }, [])];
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
 * A comment's points, which are taken off unless they have a plus sign.
 * @param {string} typed
 */
export function parseCommentPoints(typed) {
  const points = parsePoints(typed);
  return points === null || typed.trim().startsWith("+") ? points : 0 - Math.abs(points);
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
