// Everything that the page shows. After a change to it, `render` draws the page again.

/** @import {ClassFacts, LineRange, Marking, Row, Version, Work} from "./types.js" */
import { keepingFocus } from "./dom.js";

export const state = {
  /** @type {ClassFacts} */
  class: { assignment: "", max_score: 0, criteria: [], causes: {}, grading_command: "" },
  /** @type {Map<string, Row>} */
  rows: new Map(),
  /** @type {string[]} The ids in the order of the list. */
  order: [],
  /** @type {Map<string, number>} How many students have each wording or cause, by its id. */
  counts: new Map(),
  /** @type {Record<string, Version[]>} By id: all the reusable ones, the open student's, and some others. */
  wordings: {},
  /** @type {(string | null)[]} The id of the wording that each number key gives, from 1 up. */
  numberKeys: [],
  /** @type {string[]} */
  problems: [],

  /** The open student's id. */
  student: "",
  /** A key that was pressed before this time cannot have been meant to finish the open student. */
  seenFrom: 0,
  /** @type {Marking | null} */
  marking: null,
  /** @type {Work | null} */
  work: null,
  /** Why the open student cannot be shown. */
  missing: "",
  /** The path of the open file. */
  file: "",
  /** @type {{anchor: number, head: number} | null} The line where it began, and the one that moves. */
  selection: null,

  search: "",
  filter: "all",
  hidesNames: false,
  /** How many saves are waiting for an answer. */
  saving: 0,
  isConnected: true,
};

/** @type {(() => void)[]} */
const views = [];
let isPointerDown = false;
let isRenderDue = false;

/** @param {(() => void)[]} added */
export function addViews(...added) {
  views.push(...added);
}

export function render() {
  // A button that is replaced between press and release never gets its click.
  isRenderDue = isPointerDown;
  if (isRenderDue) return;
  keepingFocus(() => {
    for (const view of views) view();
  });
}

// The list of a <select> swallows the release.
addEventListener(
  "pointerdown",
  (event) => {
    isPointerDown = event.button === 0 && !(event.target instanceof HTMLSelectElement);
  },
  true,
);
for (const name of ["pointerup", "pointercancel", "keydown", "blur"]) {
  addEventListener(name, () => {
    isPointerDown = false;
    if (isRenderDue) setTimeout(render);
  });
}

export function openFile() {
  return state.work?.files.find((file) => file.path === state.file);
}

/** @returns {LineRange | null} */
export function selectedLines() {
  if (!state.selection) return null;
  const { anchor, head } = state.selection;
  return { file: state.file, first: Math.min(anchor, head), last: Math.max(anchor, head) };
}

/** @param {string} id Of a wording or a cause. */
export function studentsWith(id) {
  return state.counts.get(id) ?? 0;
}
