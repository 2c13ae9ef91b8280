// Which students a search finds.

/** @import {Row} from "./types.js" */
import { wording } from "./marks.js";
import { nameOf } from "./names.js";
import { folded } from "./spellings.js";
import { state } from "./state.js";

/** @param {string} text */
function wordsOf(text) {
  return folded(text)
    .split(/[\s,]+/)
    .filter(Boolean);
}

/** @param {Row} row */
function identity({ id, aliases }) {
  return [nameOf(id), ...(state.hidesNames ? [] : [id, ...aliases])].join(" ");
}

/** @param {Row} row */
function searchedTexts(row) {
  const causes = Object.keys(row.causes).map((id) => `${id.startsWith("failure") ? "" : id} ${state.class.causes[id]}`);
  const comments = row.wordings.map(wording).flatMap((found) => (found?.reusable ? found.text : []));
  return [identity(row), ...causes, ...comments, ...row.failures, row.score === null ? "ungraded" : ""];
}

/**
 * A full name or an address finds only its owner. Any other words must all be in one text.
 * @returns {(row: Row) => boolean}
 */
export function searchTest() {
  const words = wordsOf(state.search);
  if (words.length === 0) return () => true;
  const isIn = (/** @type {string | string[]} */ text) => words.every((word) => text.includes(word));
  const isNamed = (/** @type {Row} */ row) => isIn(wordsOf(identity(row)));
  const mayBeOnePerson = words.length > 1 || state.search.includes("@");
  if (mayBeOnePerson && [...state.rows.values()].some(isNamed)) return isNamed;
  return (row) => searchedTexts(row).map(folded).some(isIn);
}
