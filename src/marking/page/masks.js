// Masking names while they are hidden. A full name or an address is masked wherever it stands. One
// part of a name may be an ordinary word, so that is masked only in what people wrote: a gap in
// whymark's own sentence, as in "Your ••• is too long", would spell the name out.

import { spellingsOf, squeezed, TOKEN } from "./spellings.js";
import { state } from "./state.js";

const MASK = "•••";
/** A name is at most this many tokens, with at most this many characters between two of them. */
const MAX_TOKENS = 8;
const MAX_GAP = 2;
const ADDRESS = /[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)+/gu;
const PATH = /[\\/]|[\p{L}\p{N}]\.\p{L}/u;
const QUOTED = /(?<!\p{L})(["'`]).*?\1|“[^”]*”/gu;
/** The parts of the results that hold the student's code and what it printed. */
const OUTPUT = "pre, code, .yours, .values td";

/** @typedef {(word: string, written: string) => boolean} NameTest `word` is squeezed. */

/** Of the whole class, since students name each other. */
let everyone = { of: /** @type {unknown} */ (null), full: new Set(), single: new Set() };
/** Of the open work's owners, with the words that its results use in their ordinary sense. */
let owners = { of: /** @type {unknown} */ (null), single: [""], ids: [""], ordinary: new Set() };

function learnNames() {
  if (everyone.of !== state.class) {
    const all = [...state.rows.values()].map(spellingsOf);
    const [full, single] = [all.flatMap((one) => one.full), all.flatMap((one) => one.single)];
    everyone = { of: state.class, full: new Set(full), single: new Set(single) };
  }
  if (owners.of !== (state.work ?? state.student)) {
    const ids = [state.student, ...(state.marking?.teammates ?? [])];
    const single = ids.flatMap((id) => state.rows.get(id) ?? []).flatMap((row) => spellingsOf(row).single);
    const ownIds = ids.map(squeezed).filter((id) => single.includes(id));
    owners = { of: state.work ?? state.student, single, ids: ownIds, ordinary: ordinaryWords() };
  }
}

function ordinaryWords() {
  const results = document.createElement("template");
  results.innerHTML = state.work?.results ?? "";
  for (const output of results.content.querySelectorAll(OUTPUT)) output.remove();
  const sentences = [results.content.textContent, ...state.class.criteria.map(({ name }) => name)].join(" ");
  return new Set(sentences.replace(QUOTED, "").match(/(?<!\S)\p{Ll}+(?=[,.:]?(\s|$))/gu));
}

/**
 * Masks every full name, and every word that passes the test.
 * @param {string} text
 * @param {NameTest} isName
 */
function maskWords(text, isName) {
  const tokens = [...text.matchAll(TOKEN)].map(({ 0: token, index }) => ({
    word: squeezed(token),
    start: index,
    end: index + token.length,
  }));
  let [result, done] = ["", 0];
  for (const [first, { start }] of tokens.entries()) {
    if (start < done) continue;
    let [word, reached, nameEnd] = ["", start, 0];
    for (const token of tokens.slice(first, first + MAX_TOKENS)) {
      if (token.start - reached > MAX_GAP) break;
      [word, reached] = [word + token.word, token.end];
      const written = text.slice(start, reached);
      if (everyone.full.has(word) || (!/\s/.test(written) && isName(word, written))) nameEnd = reached;
    }
    if (nameEnd > 0) [result, done] = [result + text.slice(done, start) + MASK, nameEnd];
  }
  return result + text.slice(done);
}

/**
 * With a capital it is masked whoever has that name, so the gap says nothing of this student.
 * @type {NameTest}
 */
function isNameInProse(word, written) {
  if (/^[\p{Lu}\p{Lo}]/u.test(written)) return everyone.single.has(word);
  const isOwn = owners.ids.includes(word) || (word.length > 2 && owners.single.includes(word));
  return isOwn && !owners.ordinary.has(word);
}

/** @type {NameTest} */
function isNameInOutput(word, written) {
  return !owners.ordinary.has(word) && isNameInProse(word, written);
}

/**
 * In a file's name, a name may be run together with anything, as in `leelab1`.
 * @param {string[]} names
 * @returns {NameTest}
 */
function runTogether(names) {
  return (word, written) => {
    const isAtAnEnd = (/** @type {string} */ name) =>
      word.length > name.length + 1 && (word.startsWith(name) || word.endsWith(name));
    const isWithin = (/** @type {string} */ name) =>
      name.length > 3 ? word.includes(name) : name.length === 3 && isAtAnEnd(name);
    return names.includes(word) || (names.some(isWithin) && written.match(TOKEN)?.length === 1);
  };
}

/**
 * For a file's name.
 * @param {string} path
 */
export function maskedPath(path) {
  if (!state.hidesNames) return path;
  learnNames();
  return maskWords(maskWords(path.replace(ADDRESS, MASK), runTogether(owners.single)), isNameInOutput);
}

/**
 * For whymark's own sentences, in which only paths and quotations come from people.
 * @param {string} text
 */
export function maskedMessage(text) {
  if (!state.hidesNames) return text;
  learnNames();
  return maskWords(text.replace(ADDRESS, MASK), (word) => owners.ids.includes(word) && !owners.ordinary.has(word))
    .replace(/\S+/g, (stretch) => (PATH.test(stretch) ? maskedPath(stretch) : stretch))
    .replace(QUOTED, (quoted) => maskWords(quoted, isNameInOutput));
}

/**
 * For what a student or staff wrote.
 * @param {string} text
 * @param {NameTest} isName
 */
export function masked(text, isName = isNameInProse) {
  return state.hidesNames ? maskWords(maskedMessage(text), isName) : text;
}

/**
 * @param {Element} root
 * @param {(text: string, parent: Element | null) => string} mask
 */
function maskTextIn(root, mask) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    node.nodeValue = mask(node.nodeValue ?? "", node.parentElement);
  }
}

/** @param {Element} results */
export function maskResults(results) {
  if (!state.hidesNames) return;
  // A name that differs from the expected text in its middle is in several nodes.
  for (const difference of results.querySelectorAll(".yours mark")) difference.replaceWith(...difference.childNodes);
  results.normalize();
  maskTextIn(results, (text, parent) => (parent?.closest(OUTPUT) ? masked(text, isNameInOutput) : maskedMessage(text)));
}

/**
 * Outside comments and strings a word is masked only if a file or a package is named after it, since
 * it may as well be a variable or a type.
 * @param {HTMLElement[]} lines Of one file.
 */
export function maskCode(lines) {
  if (!state.hidesNames) return;
  learnNames();
  const packages = lines.map((line) => line.textContent).filter((line) => /^\s*(package|namespace) /.test(line));
  const titles = [...packages, ...(state.work?.files ?? []).map(({ path }) => path)].join(" ").match(TOKEN) ?? [];
  const isTitle = (/** @type {string} */ name) => titles.some((title) => runTogether([name])(squeezed(title), title));
  const isNameInCode = runTogether(owners.single.filter(isTitle));
  const isSource = lines.some((line) => line.querySelector("span"));
  const mask = (/** @type {string} */ text, /** @type {Element | null} */ parent) => {
    if (!isSource || parent?.matches(".c")) return masked(text);
    return parent?.matches(".s") ? masked(text, isNameInOutput) : maskWords(text, isNameInCode);
  };
  for (const line of lines) maskTextIn(line, mask);
}
