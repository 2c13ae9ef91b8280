// Students' names, and marking without them.

import { state } from "./state.js";

/** Unlike the browser's storage, a cookie also holds for the next run, which has another port. */
const HIDING_COOKIE = "whymark-hides-names";
const COOKIE_SECONDS = 365 * 24 * 60 * 60;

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

export function recallHiding() {
  state.hidesNames = document.cookie.includes(`${HIDING_COOKIE}=true`);
}

export function rememberHiding() {
  // biome-ignore lint/suspicious/noDocumentCookie: older browsers have no cookieStore.
  document.cookie = `${HIDING_COOKIE}=${state.hidesNames}; path=/; max-age=${COOKIE_SECONDS}; samesite=strict`;
}
