// The open student's automatic results, and who else has the same mistakes.

/** @import {Work} from "./types.js" */
import { button, byId, count, element, fill } from "./dom.js";
import { showOnly } from "./filters.js";
import { maskedMessage, maskResults } from "./masks.js";
import { commentOnGroup, giveRepairedScores } from "./reuse.js";
import { state, studentsWith } from "./state.js";

/** Drawn only when the work is another, so that opened cases stay open. */
let drawn = { work: /** @type {Work | null} */ (null), hidesNames: false };

/** Each id with its message. Named mistakes come first. */
export function sharedCauses() {
  return (state.marking?.causes ?? []).filter(([id]) => studentsWith(id) > 1);
}

/** @param {string} cause */
export function commentOnCause(cause) {
  const rows = state.order.flatMap((id) => state.rows.get(id) ?? []);
  commentOnGroup(
    rows.filter((row) => cause in row.causes),
    cause,
  );
}

function repairOffer() {
  const own = state.rows.get(state.student);
  if (!own?.repair) return null;
  const all = [...state.rows.values()].filter((row) => row.repair);
  return element(
    "div",
    { class: "cause" },
    element("p", {}, `It does not build. With the fix, the cases give ${own.repair.score}.`),
    button("repair", "Give that, less a deduction", () => giveRepairedScores([own]), { class: "plain" }),
    all.length > 1 &&
      button("repair all", `Do so for all ${all.length} such`, () => giveRepairedScores(all), { class: "plain" }),
  );
}

export function renderResults() {
  const item = (/** @type {[string, string]} */ [id, message]) =>
    element(
      "div",
      { class: "cause" },
      element("p", {}, maskedMessage(message)),
      button(`list ${id}`, `List the ${count(studentsWith(id), "student")}`, () => showOnly(id), { class: "plain" }),
      button(`group ${id}`, "Comment on them all", () => commentOnCause(id), { class: "plain" }),
    );
  const causes = sharedCauses().map(item);
  fill(byId("causes"), repairOffer(), causes.length > 0 && element("h2", {}, "Shared with others"), causes);

  if (drawn.work === state.work && drawn.hidesNames === state.hidesNames) return;
  // The server has escaped it.
  byId("results").innerHTML = state.work?.results ?? "";
  maskResults(byId("results"));
  if (drawn.work !== state.work) for (const id of ["side", "marks", "outcome", "panes"]) byId(id).scrollTop = 0;
  drawn = { work: state.work, hidesNames: state.hidesNames };
}

/** Moves between the results and the marks. */
export function toggleResults() {
  const isThere = byId("outcome").contains(document.activeElement);
  byId(isThere ? "marks" : "outcome").scrollIntoView({ block: "start" });
  byId(isThere ? "sheet" : "outcome").focus({ preventScroll: true });
}
