// The list of students with its search and filter. Only the rows in view are in the document.

/** @import {Row} from "./types.js" */
import { button, byId, count, element, fill, keepingFocus } from "./dom.js";
import { studentsWithDrafts } from "./drafts.js";
import { FILTERS, listedRows, open } from "./filters.js";
import { reusableWordings } from "./marks.js";
import { masked, maskedMessage } from "./masks.js";
import { nameOf } from "./names.js";
import { commentOnGroup } from "./reuse.js";
import { render, state, studentsWith } from "./state.js";

const ROW_PIXELS = 30;
const SPARE_ROWS = 10;
const MAX_OPTION_LENGTH = 70;

/** @type {Row[]} */
let listed = [];
let scrolledTo = "";
let drawnOptions = "";

const search = () => /** @type {HTMLInputElement} */ (byId("search"));
const filter = () => /** @type {HTMLSelectElement} */ (byId("filter"));

export function renderList() {
  listed = listedRows();
  if (search().value !== state.search) search().value = state.search;
  renderFilter();
  byId("visible-rows").style.height = `${listed.length * ROW_PIXELS}px`;
  const place = JSON.stringify([state.student, state.filter, state.search, state.hidesNames]);
  if (place !== scrolledTo) {
    const [top, view] = [listed.findIndex(({ id }) => id === state.student) * ROW_PIXELS, byId("rows")];
    view.scrollTop = Math.min(top - ROW_PIXELS, Math.max(view.scrollTop, top + 2 * ROW_PIXELS - view.clientHeight));
    scrolledTo = place;
  }
  renderRows();
  const isPart = listed.length > 0 && (state.filter !== "all" || state.search !== "");
  const group = button(
    "comment on list",
    `Comment on ${listed.length === 1 ? "this one" : `these ${listed.length}`}`,
    () => commentOnGroup(listed, state.filter, state.search),
  );
  fill(
    byId("list-foot"),
    isPart ? group : element("small", {}, listed.length ? count(listed.length, "student") : "Nobody matches."),
  );
}

function renderFilter() {
  const rows = [...state.rows.values()];
  const counted = (/** @type {string} */ id, /** @type {string} */ label, /** @type {number} */ students) => {
    const short = label.length > MAX_OPTION_LENGTH ? `${label.slice(0, MAX_OPTION_LENGTH)}…` : label;
    return { id, students, label: `${short} (${students})` };
  };
  const isShared = (/** @type {string} */ id) => studentsWith(id) > 1 || id === state.filter;
  const causes = Object.entries(state.class.causes)
    .filter(([id]) => isShared(id))
    .map(([id, message]) => counted(id, maskedMessage(message), studentsWith(id)));
  const comments = reusableWordings().filter(({ id }) => isShared(id));
  const groups = Object.entries({
    Students: Object.entries(FILTERS).map(([id, [label, passes]]) => counted(id, label, rows.filter(passes).length)),
    "The same mistake or fix": causes.sort((a, b) => b.students - a.students),
    "The same comment": comments.map(({ id, text }) => counted(id, masked(text), studentsWith(id))),
  }).map(([label, options]) => ({
    label,
    options: options.filter(({ id, students }) => students > 0 || id === state.filter),
  }));
  if (JSON.stringify(groups) !== drawnOptions) {
    drawnOptions = JSON.stringify(groups);
    const option = (/** @type {{id: string, label: string}} */ { id, label }) =>
      element("option", { value: id }, label);
    fill(
      filter(),
      groups.map(({ label, options }) => options.length > 0 && element("optgroup", { label }, options.map(option))),
    );
  }
  filter().value = state.filter;
}

function renderRows() {
  const first = Math.max(0, Math.floor(byId("rows").scrollTop / ROW_PIXELS) - SPARE_ROWS);
  const shown = listed.slice(first, first + Math.ceil(innerHeight / ROW_PIXELS) + 2 * SPARE_ROWS);
  const unsaved = studentsWithDrafts();
  const item = (/** @type {Row} */ row, /** @type {number} */ index) => {
    const [kind, symbol, label] = unsaved.has(row.id) ? ["review", "✎", "not saved"] : badge(row);
    const content = [
      element("span", { class: `state ${kind}`, role: "img", "aria-label": label, title: label }, symbol),
      element("bdi", {}, nameOf(row.id)),
      element("span", { class: "number" }, row.score ?? "–"),
    ];
    const isOpen = row.id === state.student;
    // The arrow keys move through the list, so it is one stop for Tab.
    const choose = button(`student ${row.id}`, content, () => show(row.id), {
      "aria-current": isOpen && "true",
      tabindex: isOpen ? 0 : -1,
    });
    return element("li", { style: `top: ${(first + index) * ROW_PIXELS}px; height: ${ROW_PIXELS}px` }, choose);
  };
  fill(byId("visible-rows"), shown.map(item));
}

/**
 * @param {Row} row
 * @returns {[string, string, string]} A CSS class, a symbol that works without colour, and its label.
 */
function badge(row) {
  if (row.needs_review) return ["review", "!", "for a person to decide"];
  return row.is_marked ? ["marked", "✓", "marked"] : ["unmarked", "", "unmarked"];
}

/** @param {string | undefined} id */
function show(id) {
  document.body.classList.remove("shows-list");
  byId("sheet").focus({ preventScroll: true });
  open(() => id);
}

/** @param {boolean} [isShown] Without it, the opposite of now. */
export function toggleList(isShown = byId("list").offsetParent === null) {
  document.body.classList.toggle("shows-list", isShown);
  document.body.classList.toggle("hides-list", !isShown);
  render();
}

/** @param {"search" | "filter"} id */
export function focusList(id) {
  toggleList(true);
  byId(id).focus();
  if (id === "search") search().select();
}

export function listenToList() {
  search().addEventListener("input", () => {
    state.search = search().value;
    render();
  });
  filter().addEventListener("change", () => {
    state.filter = filter().value;
    render();
  });
  for (const control of [byId("search"), byId("filter")]) {
    control.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      event.stopPropagation();
      show(listed[0]?.id);
    });
  }
  byId("rows").addEventListener("scroll", () => keepingFocus(renderRows));
}
