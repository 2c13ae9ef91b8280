// The open student's files: the code, what is noted on its lines, and selecting lines.

/** @import {File, Fix, LineRange} from "./types.js" */
import { commentCard, commentDraft, ownCommentForm, startComment } from "./comments.js";
import { button, byId, element, fill, keyCap } from "./dom.js";
import { findingView } from "./findings.js";
import { maskCode, masked, maskedMessage, maskedPath } from "./masks.js";
import { tell } from "./notices.js";
import { openFile, render, selectedLines, state } from "./state.js";

/** The lines are drawn again only when the file is another, since there may be thousands. */
let drawn = {
  file: /** @type {File | undefined} */ (undefined),
  hidesNames: false,
  rows: /** @type {HTMLElement[]} */ ([]),
};
/** @type {{isOnNumber: boolean} | null} */
let drag = null;

export function renderCode() {
  const file = openFile();
  if (file !== drawn.file || state.hidesNames !== drawn.hidesNames) drawLines(file);
  renderTabs();
  // At the top of a file, a comment on the whole work should come into view.
  byId("sheet").style.overflowAnchor = byId("sheet").scrollTop > 0 ? "auto" : "none";
  for (const old of byId("code").querySelectorAll(".attached")) old.remove();
  for (const row of byId("code").querySelectorAll(".commented, .flagged")) row.classList.remove("commented", "flagged");

  /** @type {HTMLElement[]} */
  const general = [];
  const attach = (/** @type {LineRange | null | undefined} */ lines, /** @type {HTMLElement} */ note) => {
    note.classList.add("attached");
    const isDrawn =
      lines && state.work?.files.some(({ path, lines: all }) => path === lines.file && all && lines.last <= all.length);
    if (!isDrawn) general.push(note);
    else if (lines.file === state.file) byId("code").insertBefore(note, drawn.rows[lines.last] ?? null);
  };
  for (const flag of state.work?.flagged.filter((flag) => flag.file === state.file && drawn.rows[flag.line - 1]) ??
    []) {
    drawn.rows[flag.line - 1]?.classList.add("flagged");
    attach(
      { file: flag.file, first: flag.line, last: flag.line },
      element("p", { class: "failure" }, maskedMessage(flag.message)),
    );
  }
  for (const [id, { file, line, message }] of state.work?.findings ?? []) {
    attach({ file, first: line, last: line }, findingView(id, message));
  }
  for (const [{ file, line }, fix] of state.work?.fixes ?? []) attach({ file, first: line, last: line }, fixView(fix));
  const draft = commentDraft();
  for (const placed of state.marking?.comments ?? []) {
    for (const row of rowsOf(placed[1].lines)) row.classList.add("commented");
    if (placed[0] !== draft?.replaces?.key) attach(placed[1].lines, commentCard(placed));
  }
  if (draft) attach(draft.lines?.file === state.file ? draft.lines : null, ownCommentForm(draft));
  fill(byId("general"), fileNotice(file), general);
  showSelection();
}

/** @param {Fix} fix */
function fixView({ diff, score }) {
  const changed = diff
    .slice(diff.indexOf("\n@@"))
    .split("\n")
    .filter((line) => /^[-+]/.test(line));
  const lines = changed.map((line) =>
    element("span", { class: line.startsWith("+") ? "added" : "removed" }, masked(line)),
  );
  const caption = element("figcaption", {}, `With this change the cases give ${score}`);
  return element("figure", { class: "log fix" }, caption, element("pre", {}, lines));
}

/** @param {LineRange | null | undefined} lines */
function rowsOf(lines) {
  return lines?.file === state.file ? drawn.rows.slice(lines.first - 1, lines.last) : [];
}

/** @param {File | undefined} file */
function drawLines(file) {
  const rows = (file?.lines ?? []).map((html, index) => {
    const code = element("code");
    // The server has escaped it.
    code.innerHTML = html;
    const cell = file?.cells[index];
    return element(
      "div",
      { class: cell ? `row ${cell.kind}` : "row", "data-line": index + 1 },
      element("span", { class: "line" }, cell ? cell.line || "" : index + 1),
      code,
    );
  });
  fill(byId("code"));
  for (const row of rows) byId("code").append(row);
  maskCode([...byId("code").querySelectorAll("code")]);
  if (file !== drawn.file) byId("sheet").scrollTop = 0;
  drawn = { file, hidesNames: state.hidesNames, rows };
}

/** @param {File | undefined} file */
function fileNotice(file) {
  const notice = (/** @type {(string | Node)[]} */ ...words) => element("p", { class: "callout" }, words);
  const command = element("code", {}, state.class.grading_command);
  if (state.missing) return notice(maskedMessage(state.missing));
  if (!state.marking) return null;
  if (!file && state.marking.submission)
    return notice("This folder lacks the student's code. To add it, run ", command);
  if (!file) return notice("No files could be read from this submission.");
  if (!file.lines) return notice("This file is not text, or is too large to show. Open it from the download.");
  return file.is_cut ? notice("This file is large, so only its beginning is shown.") : null;
}

function renderTabs() {
  const tab = (/** @type {File} */ { path, label }) => {
    const comments = state.marking?.comments.filter(([, { lines }]) => lines?.file === path).length;
    const badges = [
      state.work?.flagged.some(({ file }) => file === path) &&
        element("i", { class: "dot", title: "Has failing lines" }),
      comments ? element("small", { class: "tally", title: "Comments" }, comments) : null,
    ];
    const content = [element("bdi", {}, maskedPath(label)), ...badges];
    return button(`file ${path}`, content, () => showFile(path), { "aria-current": path === state.file && "true" });
  };
  const scroll = byId("files").firstElementChild?.scrollLeft ?? 0;
  const tabs = element("div", {}, state.work?.files.map(tab));
  const add = button(
    "general comment",
    [element("span", {}, "Comment", element("span", { class: "wide" }, " on the whole work")), keyCap("a")],
    () => startComment(null),
    {
      class: "plain",
    },
  );
  fill(byId("files"), tabs, state.marking && add);
  if (scroll) tabs.scrollLeft = scroll;
}

function showSelection() {
  for (const row of byId("code").querySelectorAll(".selected")) row.classList.remove("selected");
  for (const row of rowsOf(selectedLines() ?? commentDraft()?.lines)) row.classList.add("selected");
}

/** @param {string} path */
function showFile(path) {
  Object.assign(state, { file: path, selection: null });
  render();
  byId("files").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {1 | -1} step */
export function nextFile(step) {
  const paths = state.work?.files.map(({ path }) => path) ?? [];
  showFile(paths.at((paths.indexOf(state.file) + step) % paths.length) ?? "");
}

/**
 * @param {number} line
 * @param {boolean} extends_ Whether the selection keeps its other end.
 */
function select(line, extends_) {
  const head = Math.max(1, Math.min(line, drawn.rows.length));
  state.selection = drawn.rows.length ? { anchor: (extends_ && state.selection?.anchor) || head, head } : null;
  showSelection();
  return drawn.rows[head - 1];
}

/**
 * With nothing selected, it starts from the first line in view.
 * @param {number} step
 * @param {boolean} extends_
 */
export function moveCursor(step, extends_ = false) {
  const top = Math.max(0, byId("sheet").getBoundingClientRect().top);
  const firstInView = () => drawn.rows.findIndex((row) => row.getBoundingClientRect().top >= top) + 1;
  select(state.selection ? state.selection.head + step : firstInView(), extends_)?.scrollIntoView({ block: "nearest" });
  byId("sheet").focus({ preventScroll: true });
}

/** Selects the next line that fails or has a comment, in any file. */
export function nextNotedLine() {
  const paths = state.work?.files.map(({ path }) => path) ?? [];
  const commented = state.marking?.comments.flatMap(([, { lines }]) =>
    lines ? [{ file: lines.file, line: lines.first }] : [],
  );
  const found = state.work?.findings.map(([, place]) => place) ?? [];
  const all = [...(state.work?.flagged ?? []), ...found, ...(commented ?? [])].filter(({ file }) =>
    paths.includes(file),
  );
  const compare = (/** @type {{file: string, line: number}} */ a, /** @type {typeof a} */ b) =>
    paths.indexOf(a.file) - paths.indexOf(b.file) || a.line - b.line;
  const here = { file: state.file, line: state.selection?.head ?? 0 };
  const next = all.sort(compare).find((place) => compare(place, here) > 0) ?? all[0];
  if (!next) return tell("No line fails or has a comment.");
  showFile(next.file);
  select(next.line, false)?.scrollIntoView({ block: "center" });
  byId("sheet").focus({ preventScroll: true });
}

/** The key of a comment on the selected line, or with none selected, on the whole work. */
export function commentAtCursor() {
  const line = state.selection?.head;
  const isThere = (/** @type {LineRange | undefined} */ lines) =>
    line ? lines?.file === state.file && lines.first <= line && line <= lines.last : !lines;
  return state.marking?.comments.findLast(([, { lines }]) => isThere(lines))?.[0];
}

/** A click or a drag selects lines. On their numbers, it also starts a comment. */
export function listenToPointer() {
  const rowAt = (/** @type {Event} */ { target }) => (target instanceof Element ? target.closest(".row") : null);
  const lineOf = (/** @type {Element} */ row) => Number(row.getAttribute("data-line"));
  byId("code").addEventListener("mousedown", (event) => {
    const row = rowAt(event);
    if (!row || event.button !== 0) return;
    drag = { isOnNumber: event.target === row.firstChild };
    if (drag.isOnNumber || event.shiftKey) event.preventDefault();
    select(lineOf(row), event.shiftKey);
  });
  byId("code").addEventListener("mouseover", (event) => {
    const row = rowAt(event);
    if (drag && row) select(lineOf(row), true);
  });
  addEventListener("mouseup", () => {
    if (drag?.isOnNumber) startComment(selectedLines());
    drag = null;
  });
}
