// Talking to the server, one request at a time, and undoing what was saved.

/** @import {Answer, Edit, Row} from "./types.js" */
import { scramble, sortStudents } from "./names.js";
import { tell, warn } from "./notices.js";
import { render, state } from "./state.js";
import { dropHeldKeys, holdKeysUntil } from "./typeahead.js";

const CONFLICT = 409;
const UNREACHABLE =
  "whymark mark does not answer. Start it again with the same --port, and open its new address in this tab.";

/** @typedef {{label: string, student: string, edits: Edit[]}} Step */
/** @type {{undo: Step[], redo: Step[]}} */
export const steps = { undo: [], redo: [] };

/** @type {object | null} */
let revision = null;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {boolean} isConflict Somebody else changed the same mark first.
   */
  constructor(message, isConflict = false) {
    super(message);
    this.isConflict = isConflict;
  }
}

/** @param {unknown} error */
export function asRefusal(error) {
  return error instanceof Refusal ? error : new Refusal(String(error));
}

/**
 * Runs `task` after all earlier ones, so that it sees what they saved.
 * @template T
 * @param {() => T | Promise<T>} task
 * @returns {Promise<T>}
 */
export function inBackground(task) {
  const done = queue.then(task);
  queue = done.catch(() => {});
  return done;
}

/**
 * The same for something that the marker did, whose next keys wait for it.
 * @template T
 * @param {() => T | Promise<T>} task
 * @returns {Promise<T>}
 */
export function inTurn(task) {
  const done = inBackground(task);
  holdKeysUntil(queue);
  return done;
}

/**
 * @param {string} address
 * @param {unknown} body
 * @returns {Promise<unknown>}
 */
export async function post(address, body) {
  const response = await fetch(address, { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  state.isConnected = response !== null;
  if (!response) throw new Refusal(UNREACHABLE);
  if (!response.ok) throw new Refusal(await response.text(), response.status === CONFLICT);
  return response.json();
}

/**
 * Brings the state up to date, with `student` open. The caller renders.
 * @param {string} student
 * @param {Edit[]} edits
 */
export async function exchange(student, edits = []) {
  const has_work = student === state.student && state.work !== null;
  const answer = /** @type {Answer} */ (
    await post("exchange", { revision, student: student || null, has_work, edits })
  );
  revision = answer.revision;
  if (answer.class) {
    Object.assign(state, { class: answer.class, wordings: {} });
    state.rows.clear();
    state.counts.clear();
  }
  answer.rows.forEach(putRow);
  if (answer.class) sortStudents();
  if (answer.work || !answer.marking) {
    state.work = answer.work ?? null;
    const files = state.work?.files ?? [];
    state.file = (files.find((file) => file.path === state.file && student === state.student) ?? files[0])?.path ?? "";
    state.selection = null;
  }
  if (student !== state.student) {
    history.replaceState(null, "", `#${scramble(student)}`);
    state.seenFrom = performance.now();
  }
  Object.assign(state, { student, marking: answer.marking ?? null, missing: answer.missing ?? "" });
  Object.assign(state, { numberKeys: answer.number_keys, problems: answer.problems });
  Object.assign(state.wordings, answer.wordings);
  return answer;
}

/** @param {Row} row */
function putRow(row) {
  const tally = (/** @type {Row | undefined} */ counted, /** @type {number} */ step) => {
    for (const id of counted ? [...counted.wordings, ...Object.keys(counted.causes)] : []) {
      state.counts.set(id, (state.counts.get(id) ?? 0) + step);
    }
  };
  tally(state.rows.get(row.id), -1);
  tally(row, 1);
  state.rows.set(row.id, row);
}

/** Shows what other tabs, other markers or a regrade have changed. */
export function poll() {
  const shown = () => JSON.stringify([revision, state.marking, state.problems, state.isConnected]);
  return inBackground(async () => {
    const before = shown();
    await exchange(state.student).catch((error) => {
      state.problems = [asRefusal(error).message];
    });
    if (shown() !== before) render();
  });
}

/**
 * @param {Edit[]} edits
 * @param {string} student Who is open afterwards.
 */
async function send(edits, student) {
  state.saving += 1;
  dispatchEvent(new Event("saving"));
  try {
    return (await exchange(student, edits)).saved;
  } catch (error) {
    if (asRefusal(error).isConflict) {
      await exchange(student);
      // A second Enter must not replace the other's change before it has been read.
      dropHeldKeys();
    }
    throw error;
  } finally {
    state.saving -= 1;
  }
}

/**
 * Saves one step that can be undone. It must be called in turn, and the caller renders.
 * @param {string} label What it does, such as "the points for Style".
 * @param {Edit[]} edits
 */
export async function save(label, edits) {
  if (edits.length === 0) return [];
  const saved = await send(edits, state.student);
  steps.undo.push({ label, student: state.student, edits: saved });
  steps.redo = [];
  state.seenFrom = 0;
  return saved;
}

/**
 * Saves and renders, for an action that has no form to show an error in. It must be called in turn.
 * @param {string} label
 * @param {() => Edit[] | Promise<Edit[]>} build
 * @returns {Promise<boolean>} Whether it was saved.
 */
export async function attempt(label, build) {
  try {
    await save(label, await build());
    return true;
  } catch (error) {
    warn(`Not saved. ${asRefusal(error).message}`);
    return false;
  } finally {
    render();
  }
}

/**
 * Attempts it in turn, unless another student is open by then.
 * @param {string} label
 * @param {() => Edit[] | Promise<Edit[]>} build
 */
export function act(label, build) {
  const { student } = state;
  return inTurn(() => {
    if (student === state.student) return attempt(label, build);
    warn("Not saved, because another student was opened first.");
    return false;
  });
}

/**
 * @param {Edit} edit
 * @returns {Edit}
 */
function inverse({ student, before, after }) {
  // A wording is never removed, only taken off the list.
  const unlisted = after?.kind === "wording" ? { ...after, reusable: false } : null;
  return { student, before: after ? [after] : [], after: before.find((mark) => mark) ?? unlisted };
}

/** @param {"undo" | "redo"} direction */
export function retrace(direction) {
  return inTurn(async () => {
    const step = steps[direction].pop();
    if (!step) return tell(`There is nothing to ${direction}.`);
    try {
      const edits = await send(step.edits.map(inverse), step.student);
      steps[direction === "undo" ? "redo" : "undo"].push({ ...step, edits });
      tell(`${direction === "undo" ? "Undid" : "Redid"} ${step.label}.`);
    } catch (error) {
      if (!asRefusal(error).isConflict) steps[direction].push(step);
      warn(`Could not ${direction} ${step.label}. ${asRefusal(error).message}`);
    }
    render();
  });
}
