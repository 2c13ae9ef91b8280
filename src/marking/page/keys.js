// The keys, and the dialog that lists them.

import { toggleNames } from "./bar.js";
import { showClass } from "./class-dialog.js";
import { commentAtCursor, moveCursor, nextFile, nextNotedLine } from "./code.js";
import { changeComment, removeComment, startComment, toggleComment } from "./comments.js";
import { byId, element, isTextField } from "./dom.js";
import { move } from "./filters.js";
import { focusList, toggleList } from "./list.js";
import { dismiss, isDialogOpen, openDialog, tell } from "./notices.js";
import { finishStudent } from "./onward.js";
import { goToPoints } from "./points.js";
import { commentOnCause, sharedCauses, toggleResults } from "./results.js";
import { retrace } from "./server.js";
import { render, selectedLines, state } from "./state.js";

const LONG_STEP = 20;

/** @typedef {[keys: string, meaning: string, run: (which: number) => unknown]} Shortcut `which` counts among its keys. */

/** @param {number} which */
const direction = (which) => (which % 2 ? -1 : 1);

/** @param {(key: string) => unknown} run */
function onComment(run) {
  const key = commentAtCursor();
  return key ? run(key) : tell("There is no comment here.");
}

/** @param {number} index */
function toggleReusable(index) {
  const id = state.numberKeys[index];
  return id ? toggleComment(id) : tell(`No comment has the number ${index + 1}.`);
}

function commentOnShared() {
  const [cause] = sharedCauses()[0] ?? [];
  return cause ? commentOnCause(cause) : tell("Nobody shares a mistake with this student.");
}

/** @type {Record<string, Shortcut[]>} */
const SHORTCUTS = {
  Students: [
    ["n p", "Next or previous unmarked", (which) => move(direction(which), true)],
    ["→ ←", "Next or previous", (which) => move(direction(which))],
    ["d", "Done, and next unmarked", finishStudent],
    ["/", "Search", () => focusList("search")],
    ["v", "Filter", () => focusList("filter")],
    ["l", "Show or hide the list", () => toggleList()],
    ["h", "Hide or show names", toggleNames],
    ["w", "The class, and what to upload", showClass],
  ],
  Code: [
    ["j k ↓ ↑", "Line down or up", (which) => moveCursor(direction(which))],
    ["J K", "Select more lines; so does Shift with an arrow", (which) => moveCursor(direction(which), true)],
    ["PageDown PageUp", `${LONG_STEP} lines down or up`, (which) => moveCursor(LONG_STEP * direction(which))],
    ["m", "Next line that fails or has a comment", nextNotedLine],
    ["f F", "Next or previous file", (which) => nextFile(direction(which))],
    ["r", "To the results, and back", toggleResults],
  ],
  Marks: [
    ["c", "Comment on the selected lines", () => startComment(selectedLines())],
    ["a", "Comment on the whole work", () => startComment(null)],
    ["1 2 3 4 5 6 7 8 9", "Give or take back a reusable comment", toggleReusable],
    ["s", "Comment on all who share the mistake", commentOnShared],
    ["e", "Edit the comment here", () => onComment(changeComment)],
    ["x", "Remove the comment here", () => onComment(removeComment)],
    ["g", "Give points", goToPoints],
    ["u U", "Undo or redo", (which) => retrace(which ? "redo" : "undo")],
    ["?", "These keys", showKeys],
  ],
};

/** @type {Record<string, string>} */
const ARROWS = { ArrowRight: "→", ArrowLeft: "←", ArrowDown: "↓", ArrowUp: "↑" };
/** @type {Record<string, string>} */
const SHIFTED_ARROWS = { ArrowDown: "J", ArrowUp: "K" };

export function showKeys() {
  const row = (/** @type {Shortcut} */ [keys, meaning]) => {
    const caps = keys
      .replace(/1 .* 9/, "1–9")
      .replaceAll("Page", "Pg")
      .replace("Down", "Dn")
      .split(" ");
    return element(
      "div",
      {},
      element(
        "dt",
        {},
        caps.map((key) => element("kbd", {}, key)),
      ),
      element("dd", {}, meaning),
    );
  };
  const group = (/** @type {[string, Shortcut[]]} */ [title, all]) =>
    element("div", {}, element("h3", {}, title), element("dl", {}, all.map(row)));
  openDialog("Keys", () => [
    element("div", { class: "keys" }, Object.entries(SHORTCUTS).map(group)),
    element(
      "p",
      { class: "note" },
      "In a form, Enter saves, Shift+Enter starts a new line, and Escape leaves it unsaved.",
    ),
  ]);
}

/** @param {KeyboardEvent} event */
function keyName({ key, shiftKey, ctrlKey, metaKey, altKey, target }) {
  if (ctrlKey || metaKey) return key.toLowerCase() === "z" ? (shiftKey ? "U" : "u") : null;
  // These keys keep scrolling the results.
  const scrolls = /^(Arrow(Up|Down)|Page)/.test(key) && target instanceof Node && byId("outcome").contains(target);
  return altKey || scrolls ? null : (shiftKey && SHIFTED_ARROWS[key]) || ARROWS[key] || key;
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (isDialogOpen() || event.isComposing) return;
  // A field may have given up the focus to pass the key on.
  const isInField = isTextField(document.activeElement) || document.activeElement instanceof HTMLSelectElement;
  if (event.key === "Escape") {
    if (!isInField) state.selection = null;
    document.body.classList.remove("shows-list");
    byId("sheet").focus({ preventScroll: true });
    dismiss();
    return render();
  }
  const name = isInField ? null : keyName(event);
  for (const [keys, , run] of Object.values(SHORTCUTS).flat()) {
    const which = keys.split(" ").indexOf(name ?? "");
    if (which < 0) continue;
    event.preventDefault();
    // A key that is held down must not finish student after student.
    if (!(event.repeat && run === finishStudent)) run(which);
  }
}
