// Finishing a student, and going on to the next.

/** @import {Criterion, Marking} from "./types.js" */
import { button, byId, element, fill, keyCap } from "./dom.js";
import { studentsWithDrafts } from "./drafts.js";
import { move } from "./filters.js";
import { criterionKey, current, edit, versionsAt } from "./marks.js";
import { warn } from "./notices.js";
import { act } from "./server.js";
import { state } from "./state.js";

export function renderOnward() {
  fill(byId("onward"), state.marking && onwardButtons(state.marking));
}

/** @param {Marking} marking */
function unmarkedCriteria({ score, criteria }) {
  const isUnmarked = (/** @type {Criterion} */ c) => c.manual && !c.from_file && !current(versionsAt(criterionKey(c)));
  return score === null ? [] : criteria.filter(isUnmarked);
}

/** Gives each manual criterion without points its maximum, from which its comments take theirs. */
export async function finishStudent() {
  const student = state.student;
  let isHeld = false;
  const saved = act("finishing a student", () => {
    const row = state.rows.get(student);
    isHeld = studentsWithDrafts().has(student) || Boolean(row?.is_outdated || row?.has_conflict);
    if (isHeld)
      warn(
        row?.is_outdated || row?.has_conflict
          ? "First answer the question above the score."
          : "First save or cancel what you typed.",
      );
    if (isHeld || !state.marking || student !== state.student || row?.is_marked) return [];
    const full = unmarkedCriteria(state.marking).map((c) =>
      edit(criterionKey(c), { kind: "criterion", name: c.name, points: c.max_score, reason: "" }),
    );
    return full.length ? full : [edit("done", { kind: "done" })];
  });
  if ((await saved) && !isHeld) await move(1, true);
}

/** @param {Marking} marking */
function onwardButtons(marking) {
  const given = unmarkedCriteria(marking).map((c) => `${c.name} ${c.is_assessed ? c.score : c.max_score}`);
  const isMarked = state.rows.get(marking.id)?.is_marked;
  const reopen = () => act("reopening a student", () => [edit("done", null)]);
  const done = element("span", {}, given.length ? `Done, with ${given.join(", ")}` : "Done");
  return [
    !isMarked &&
      button("done", [done, keyCap("d")], finishStudent, { class: "primary", title: done.textContent ?? "" }),
    isMarked && element("b", { class: "plus" }, "✓ Marked"),
    isMarked && current(versionsAt("done")) && button("reopen", "Reopen", reopen, { class: "plain" }),
    button("next unmarked", [isMarked ? "Next unmarked" : "Skip", keyCap("n")], () => move(1, true), {
      class: isMarked && "primary",
    }),
  ];
}
