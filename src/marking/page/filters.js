// Which students are listed, and moving among them.

/** @import {Row} from "./types.js" */
import { positionOf } from "./names.js";
import { tell, warn } from "./notices.js";
import { searchTest } from "./search.js";
import { asRefusal, exchange, inTurn } from "./server.js";
import { render, state } from "./state.js";

/** @type {Record<string, [string, (row: Row) => boolean]>} */
export const FILTERS = {
  all: ["Everyone", () => true],
  unmarked: ["Unmarked", (row) => !row.is_marked],
  marked: ["Marked", (row) => row.is_marked],
  review: ["For a person to decide", (row) => row.needs_review],
  outdated: ["Code changed since marking", (row) => row.is_outdated],
  conflict: ["Markers disagree", (row) => row.has_conflict],
  failures: ["With failed cases", (row) => row.has_failures],
  late: ["Late", (row) => row.is_late],
};

/** Any filter that is not among `FILTERS` is the id of a cause or of a wording. */
function listedTest() {
  const { filter } = state;
  const passes =
    FILTERS[filter]?.[1] ?? ((/** @type {Row} */ row) => filter in row.causes || row.wordings.includes(filter));
  const isFound = searchTest();
  return (/** @type {Row} */ row) => passes(row) && isFound(row);
}

export function listedRows() {
  const rows = state.order.map((id) => /** @type {Row} */ (state.rows.get(id)));
  return rows.filter(listedTest());
}

/** @param {string} filter */
export function showOnly(filter) {
  Object.assign(state, { filter, search: "" });
  document.body.classList.add("shows-list");
  document.body.classList.remove("hides-list");
  render();
}

/**
 * Opens a student. It must be called in turn.
 * @param {string} id
 */
export async function show(id) {
  document.body.classList.add("is-moving");
  await exchange(id).catch((error) => warn(asRefusal(error).message));
  document.body.classList.remove("is-moving");
  render();
}

/** @param {() => string | undefined} choose Called in turn. */
export function open(choose) {
  return inTurn(async () => {
    const id = choose();
    if (id !== undefined) await show(id);
  });
}

/**
 * The next or the previous student of the list, going round at its ends. If there is none, it says so.
 * @param {1 | -1} step
 * @param {boolean} onlyUnmarked
 */
export function neighbour(step, onlyUnmarked) {
  const { order, rows } = state;
  const isListed = listedTest();
  for (let distance = 1; distance < order.length; distance++) {
    const row = rows.get(order.at((positionOf(state.student) + step * distance) % order.length) ?? "");
    if (row && isListed(row) && !(onlyUnmarked && row.is_marked)) return row.id;
  }
  const isWhole = state.filter === "all" && !state.search;
  const isFinished = onlyUnmarked && isWhole && rows.get(state.student)?.is_marked;
  const none = `There is no other ${onlyUnmarked ? "unmarked " : ""}student${isWhole ? "" : " in this list"}.`;
  tell(isFinished ? "Everyone is marked. “Class” shows what to upload." : none);
  return undefined;
}

/**
 * @param {1 | -1} step
 * @param {boolean} onlyUnmarked
 */
export function move(step, onlyUnmarked = false) {
  return open(() => neighbour(step, onlyUnmarked));
}
