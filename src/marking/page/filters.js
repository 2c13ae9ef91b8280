// Which students are listed, and moving among them.

/** @import {Row} from "./types.js" */
import { wording } from "./marks.js";
import { nameOf, positionOf } from "./names.js";
import { tell, warn } from "./notices.js";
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

/** @param {string} text */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Any filter that is not among `FILTERS` is the id of a cause or of a wording. */
function listedTest() {
  const { filter } = state;
  const passes =
    FILTERS[filter]?.[1] ?? ((/** @type {Row} */ row) => filter in row.causes || row.wordings.includes(filter));
  const words = folded(state.search).split(/\s+/).filter(Boolean);
  const text = (/** @type {Row} */ row) => {
    const causes = Object.keys(row.causes).map(
      (id) => `${id.startsWith("failure") ? "" : id} ${state.class.causes[id]}`,
    );
    const comments = row.wordings.map((id) => wording(id)?.text ?? "");
    return folded([nameOf(row.id), state.hidesNames ? "" : row.id, ...causes, ...comments].join(" "));
  };
  return (/** @type {Row} */ row) => passes(row) && (words.length === 0 || words.every(isIn(text(row))));
}

/** @param {string} text */
function isIn(text) {
  return (/** @type {string} */ word) => text.includes(word);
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

/** @param {() => string | undefined} choose Called in turn. */
export function open(choose) {
  return inTurn(async () => {
    const id = choose();
    if (id === undefined) return;
    await exchange(id).catch((error) => warn(asRefusal(error).message));
    render();
  });
}

/**
 * Opens the next or the previous student of the list, going round at its ends.
 * @param {1 | -1} step
 * @param {boolean} onlyUnmarked
 */
export function move(step, onlyUnmarked = false) {
  return open(() => {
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
  });
}
