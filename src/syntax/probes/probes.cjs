/**
 * @param {number} probe
 * @param {string} text
 */
function whymark_e(probe, text = "") {
  process.stderr.write(`@@whymark ${probe}=${text.slice(0, 100)}\n`);
  const count = (Reflect.get(globalThis, "whymarkEvents") ?? 0) + 1;
  Reflect.set(globalThis, "whymarkEvents", count);
  if (count >= 6000) process.exit(0);
}

/**
 * Nothing for a value whose text would be long, or would run code of the student's.
 * @param {unknown} value
 * @returns {string}
 */
function whymark_text(value, depth = 0) {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 100));
  if (value === null || !["object", "function", "symbol"].includes(typeof value)) return String(value);
  if (!Array.isArray(value) || value.length > 40 || depth > 1) return "";
  const items = Array.from(value, (item) => whymark_text(item, depth + 1));
  return items.includes("") ? "" : `[${items.join(", ")}]`;
}

/**
 * @param {number} probe
 * @param {unknown} value
 */
// biome-ignore lint/correctness/noUnusedVariables: the student's file calls it.
function whymark_v(probe, value) {
  whymark_e(probe, whymark_text(value));
  return value;
}

/**
 * @param {number} probe
 * @param {unknown} value
 */
// biome-ignore lint/correctness/noUnusedVariables: the student's file calls it.
function whymark_c(probe, value) {
  whymark_e(probe, value ? "1" : "0");
  return value;
}
