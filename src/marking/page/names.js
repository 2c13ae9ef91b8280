// Students' names, and marking without them.

import { state } from "./state.js";

const SHORTEST_MASKED = 3;

/** @type {Map<string, number>} */
let positions = new Map();

/**
 * Stands for an id in the address and orders hidden names, so that neither gives a name away.
 * @param {string} id
 */
export function scramble(id) {
  let hash = 0x811c9dc5;
  for (const letter of `${id} ${state.class.assignment}`)
    hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  return (hash >>> 0).toString(36);
}

export function sortStudents() {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const keyed = [...state.rows.values()].map(({ id, name }) => ({
    id,
    key: state.hidesNames ? scramble(id) : (name ?? id),
  }));
  state.order = keyed.sort((a, b) => compare(a.key, b.key)).map(({ id }) => id);
  positions = new Map(state.order.map((id, index) => [id, index]));
}

/** @param {string} id */
export function positionOf(id) {
  return positions.get(id) ?? -1;
}

/** @param {string} id */
export function nameOf(id) {
  return state.hidesNames ? `Student ${positionOf(id) + 1}` : (state.rows.get(id)?.name ?? id);
}

/** Finds the names and ids of the open work's owners. `null` while names are shown. */
function ownersPattern() {
  if (!state.hidesNames) return null;
  const words = [state.student, ...(state.marking?.teammates ?? [])].flatMap((id) => {
    const name = state.rows.get(id)?.name ?? "";
    return [name, id, ...`${name} ${id}`.split(/[^\p{L}\p{N}]+/u)];
  });
  const escaped = words
    .filter((word) => word.length >= SHORTEST_MASKED)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return escaped.length ? new RegExp(`(?<![\\p{L}\\p{N}])(${escaped.join("|")})(?![\\p{L}\\p{N}])`, "giu") : null;
}

/** @param {string} text */
export function masked(text) {
  const pattern = ownersPattern();
  return pattern ? text.replace(pattern, "•••") : text;
}

/** @param {Iterable<Element>} elements */
export function maskWithin(elements) {
  const pattern = ownersPattern();
  if (!pattern) return;
  for (const root of elements) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      node.nodeValue = node.nodeValue?.replace(pattern, "•••") ?? "";
    }
  }
}
