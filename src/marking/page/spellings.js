// The ways in which a student's name, id or address may be written.

/** @import {Row} from "./types.js" */

/** @type {Record<string, string>} Letters that have no accent to take off, as ASCII has them. */
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ß: "ss", æ: "ae", œ: "oe", ı: "i" };
/** @type {Record<string, string>} */
const SPELT_OUT = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa" };
/** A shorter id or number would be found in any code. */
const SHORTEST_ID = 4;

/** A word, a part of `camelCase`, a number, or one sign of a script that has no spaces. */
export const TOKEN =
  /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lu}\p{M}]+(?!\p{Ll})|[\p{L}\p{M}]+|\p{N}+/gu;

/**
 * In lower case, and without accents and apostrophes.
 * @param {string} text
 */
export function folded(text) {
  const bare = text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\p{M}'‘’ʼ`´]/gu, "");
  return bare.replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/**
 * Only its letters and digits, folded. All spellings here are in this form.
 * @param {string} text
 */
export function squeezed(text) {
  return folded(text).replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * @param {Row} row
 * @returns {{full: string[], single: string[]}} Those that can only be this student, such as `annlee`,
 *   and those that may be an ordinary word too, such as `lee`.
 */
export function spellingsOf({ id, name, aliases }) {
  const written = name?.normalize("NFC") ?? "";
  const speltOut = written.replace(/\P{ASCII}/gu, (letter) => SPELT_OUT[letter.toLowerCase()] ?? letter);
  const ids = [id, ...aliases].map((one) => one.replace(/@.*/, ""));
  const isCompound = (/** @type {string} */ text) => (text.match(TOKEN) ?? []).length > 1;
  const full = ids.filter((one) => isCompound(one) && one.length >= SHORTEST_ID);
  const single = [...ids, ...ids.flatMap((one) => one.split(/[^\p{L}]+/u).filter((part) => part.length > 2))];
  for (const spelling of [written, speltOut]) {
    const parts = spelling.split(/[\s,.-]+/).filter((part) => part.length > 1);
    if (isCompound(spelling)) full.push(spelling);
    single.push(...parts);
    for (const first of parts) {
      for (const second of parts.filter((part) => part !== first)) {
        full.push(first + second);
        if (second.length >= SHORTEST_ID) single.push(first[0] + second, second + first[0]);
      }
    }
  }
  const isTelling = (/** @type {string} */ word) => word.length >= (/^\d*$/.test(word) ? SHORTEST_ID : 2);
  return { full: full.map(squeezed), single: single.map(squeezed).filter(isTelling) };
}
