// Finishing a student, and going on to the next.

/** @import {Criterion, Edit, Marking} from "./types.js" */
import { button, byId, element, fill, keyCap } from "./dom.js";
import { studentsWithDrafts } from "./drafts.js";
import { move, neighbour, show } from "./filters.js";
import { criterionKey, current, edit, givenAt, versionsAt, withComments } from "./marks.js";
import { tell, warn } from "./notices.js";
import { act, attempt, inTurn } from "./server.js";
import { state } from "./state.js";
import { lastPress } from "./typeahead.js";

/** Longer than the slowest double click, and shorter than it takes to read any work. */
const GLANCE_MILLISECONDS = 700;
const TOO_SOON = "This student has only just been opened, and is not done yet.";

export function renderOnward() {
  fill(byId("onward"), state.marking && onwardButtons(state.marking));
}

function isMarked() {
  return state.rows.get(state.student)?.is_marked;
}

/** @param {Marking} marking */
function unmarkedCriteria({ criteria }) {
  return criteria.filter((c) => c.manual && !c.from_file && givenAt(criterionKey(c)).points === null);
}

/**
 * What a manual criterion gets, before its comments, when nobody types a number.
 * @param {Criterion} criterion
 */
function usualPoints({ extra_credit, max_score }) {
  return extra_credit ? 0 : max_score;
}

/** @param {Marking} marking */
function obstacle({ id, score }) {
  const row = state.rows.get(id);
  if (row?.is_outdated || row?.has_conflict) return "First answer the question above the score.";
  if (studentsWithDrafts().has(id)) return "First save or cancel what you typed.";
  return score === null ? "This work has no score. Give it one with “Set score”, or skip it with n." : null;
}

/**
 * @param {Marking} marking
 * @returns {Edit[]}
 */
function finishingEdits(marking) {
  if (isMarked()) return [];
  const points = unmarkedCriteria(marking).map((criterion) => {
    const [key, name] = [criterionKey(criterion), criterion.name];
    return edit(key, { kind: "criterion", name, points: usualPoints(criterion), reason: givenAt(key).reason });
  });
  return points.length ? points : [edit("done", { kind: "done" })];
}

/** Gives each manual criterion without points its usual ones, and opens the next unmarked student. */
export function finishStudent() {
  const pressedAt = lastPress();
  return inTurn(async () => {
    const { marking } = state;
    if (pressedAt < state.seenFrom) return isMarked() || tell(TOO_SOON);
    const reason = marking && obstacle(marking);
    if (reason) return warn(reason);
    if (marking && !(await attempt("finishing a student", () => finishingEdits(marking)))) return;
    byId("sheet").focus({ preventScroll: true });
    const next = neighbour(1, true);
    if (next !== undefined) await show(next);
    state.seenFrom = performance.now() + GLANCE_MILLISECONDS;
  });
}

/**
 * The second half of a double click on Done lands on whichever button has taken its place.
 * @param {() => unknown} run
 */
function unlessTooSoon(run) {
  return () => lastPress() >= state.seenFrom && run();
}

/** @param {Marking} marking */
function onwardButtons(marking) {
  const given = unmarkedCriteria(marking).map((c) => `${c.name} ${withComments(c, usualPoints(c))}`);
  const canFinish = !isMarked() && marking.score !== null;
  const reopen = unlessTooSoon(() => act("reopening a student", () => [edit("done", null)]));
  const skip = unlessTooSoon(() => move(1, true));
  const done = element("span", {}, given.length ? `Done, with ${given.join(", ")}` : "Done");
  return [
    canFinish &&
      button("done", [done, keyCap("d")], finishStudent, { class: "primary", title: done.textContent ?? "" }),
    marking.score === null && element("span", { class: "quiet" }, "No score yet"),
    isMarked() && element("b", { class: "plus" }, "✓ Marked"),
    isMarked() && current(versionsAt("done")) && button("reopen", "Reopen", reopen, { class: "plain" }),
    button("next unmarked", [isMarked() ? "Next unmarked" : "Skip", keyCap("n")], skip, {
      class: !canFinish && "primary",
    }),
  ];
}
