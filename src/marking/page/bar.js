// The bar at the top: progress, who is open, and whether everything is saved.

import { byId, element, fill } from "./dom.js";
import { studentsWithDrafts } from "./drafts.js";
import { WHOLE_CLASS } from "./marks.js";
import { maskedMessage } from "./masks.js";
import { nameOf, rememberHiding, sortStudents } from "./names.js";
import { isDialogOpen } from "./notices.js";
import { steps } from "./server.js";
import { render, state } from "./state.js";

export function renderBar() {
  const { student, rows, hidesNames } = state;
  let marked = 0;
  for (const row of rows.values()) marked += Number(row.is_marked);
  document.title = `${state.class.assignment}: marking`;
  fill(byId("assignment"), state.class.assignment);
  fill(byId("marked"), `${marked} of ${rows.size} marked`);
  Object.assign(byId("meter"), { max: rows.size || 1, value: marked });

  const teammates = state.marking?.teammates.map(nameOf) ?? [];
  const details = [
    !hidesNames && nameOf(student) !== student && student,
    teammates.length > 0 && `with ${teammates.join(", ")}`,
  ];
  fill(
    byId("name"),
    student && [element("bdi", {}, nameOf(student)), " ", element("small", {}, details.filter(Boolean).join(" · "))],
  );

  const last = steps.undo.at(-1);
  Object.assign(byId("undo"), { disabled: !last, title: last ? `Undo ${last.label} (u)` : "Nothing to undo" });
  fill(byId("hide-names"), hidesNames ? "Show names" : "Hide names");
  fill(
    byId("problems"),
    state.problems.map((problem) => element("p", {}, maskedMessage(problem))),
  );
  renderStatus();
}

export function renderStatus() {
  const [kind, words] = status();
  byId("status").className = kind;
  if (byId("status").textContent !== words) fill(byId("status"), words);
}

/** @returns {[string, string]} A CSS class, and the words. */
function status() {
  if (!state.isConnected) return ["minus", "Not connected"];
  if (state.saving > 0) return ["", "Saving…"];
  const unsaved = studentsWithDrafts();
  if (unsaved.has(state.student) || (unsaved.has(WHOLE_CLASS) && isDialogOpen())) return ["unsaved", "Not saved yet"];
  const other = [...unsaved].find((id) => state.rows.has(id));
  return other ? ["unsaved", `Not saved for ${nameOf(other)}`] : ["", "Saved"];
}

export function toggleNames() {
  state.hidesNames = !state.hidesNames;
  rememberHiding();
  state.search = "";
  sortStudents();
  render();
}
