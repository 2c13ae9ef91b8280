// Runs ESLint so that it prints `file:line: text [rule]`, and obeys no comment.

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

/**
 * A module finds packages only in a `node_modules` above it, so the configuration is copied beside one.
 * @param {string} config
 */
function besidePackages(config) {
  const text = fs.readFileSync(config, "utf8");
  const copy = path.join(os.tmpdir(), /^\s*export\s+default\b/m.test(text) ? "config.mjs" : "config.cjs");
  fs.writeFileSync(copy, config.endsWith(".json") ? `module.exports = ${text}` : text);
  fs.symlinkSync(process.env.WHYMARK_PACKAGES ?? "", path.join(os.tmpdir(), "node_modules"), "junction");
  return copy;
}

/** @param {string[]} words */
async function main([config = "", ...files]) {
  if (!process.env.WHYMARK_PACKAGES) throw new Error("eslint is not installed; run `whymark setup` on the spec");
  const { ESLint } = require(path.join(process.env.WHYMARK_PACKAGES, "eslint"));
  const options = { allowInlineConfig: false, globInputPaths: false, warnIgnored: false };
  const eslint = new ESLint({ ...options, overrideConfigFile: besidePackages(config) });
  for (const { filePath, messages } of await eslint.lintFiles(files)) {
    for (const { line, message, ruleId, fatal } of messages) {
      const text = message.replaceAll("\n", " ");
      if (ruleId || fatal) console.log(`${filePath}:${line ?? 1}: ${text} [${ruleId ?? "syntax-error"}]`);
    }
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
