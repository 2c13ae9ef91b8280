// Starts the marking page.

import { renderAlerts } from "./alerts.js";
import { renderBar, renderStatus, toggleNames } from "./bar.js";
import { showClass } from "./class-dialog.js";
import { listenToPointer, renderCode } from "./code.js";
import { byId } from "./dom.js";
import { restoreDrafts, studentsWithDrafts } from "./drafts.js";
import { move, open } from "./filters.js";
import { onKey, showKeys } from "./keys.js";
import { listenToList, renderList, toggleList } from "./list.js";
import { recallHiding, scramble } from "./names.js";
import { isDialogOpen, renderDialog } from "./notices.js";
import { renderOnward } from "./onward.js";
import { renderPoints } from "./points.js";
import { renderResults } from "./results.js";
import { renderReuse } from "./reuse.js";
import { poll, retrace } from "./server.js";
import { addViews, render, state } from "./state.js";
import { listenToTyping } from "./typeahead.js";

const POLL_MILLISECONDS = 2000;

addViews(
  renderBar,
  renderList,
  renderCode,
  renderAlerts,
  renderPoints,
  renderOnward,
  renderReuse,
  renderResults,
  renderDialog,
);
recallHiding();
listenToTyping();
listenToList();
listenToPointer();
addEventListener("keydown", onKey);
byId("dialog").addEventListener("close", render);
for (const name of ["input", "saving"]) addEventListener(name, renderStatus);
addEventListener("beforeunload", (event) => {
  if (state.saving > 0 || [...studentsWithDrafts()].some((id) => state.rows.has(id) || isDialogOpen()))
    event.preventDefault();
});
for (const [id, run] of Object.entries({
  "toggle-list": () => toggleList(),
  previous: () => move(-1),
  next: () => move(1),
  undo: () => retrace("undo"),
  "hide-names": toggleNames,
  "show-class": showClass,
  "show-keys": showKeys,
})) {
  byId(id).addEventListener("click", run);
}

await poll();
restoreDrafts();
await open(() => {
  const named = state.order.find((id) => `#${scramble(id)}` === location.hash);
  return named ?? state.order.find((id) => !state.rows.get(id)?.is_marked) ?? state.order[0];
});
byId("sheet").focus({ preventScroll: true });

for (;;) {
  await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));
  if (!document.hidden) await poll();
}
