// A reporter for node:test and for Jest, as they run by themselves. `languages/suite/plain.rs` reads it.
"use strict";

const { writeFileSync } = require("node:fs");
const path = require("node:path");
const { numberer } = require("./whymark_suite.cjs");

/** Turns the titles of a test's blocks and its own into its name. */
function namer() {
  const numberers = new Map();
  return (titles) => {
    const prefix = titles
      .slice(0, -1)
      .map((title) => `${title} > `)
      .join("");
    if (!numberers.has(prefix)) numberers.set(prefix, numberer());
    return prefix + numberers.get(prefix)(titles.at(-1));
  };
}

function line(verdict, file, name) {
  return `${verdict}\t${path.relative(".", file).replaceAll(path.sep, "/")}::${name}\n`;
}

async function* reportNodeTests(events) {
  const [titles, nameOf] = [[], namer()];
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (!["test:pass", "test:fail"].includes(type) || data.details?.type === "suite") continue;
    const verdict = data.skip || data.todo ? "skipped" : type === "test:pass" ? "passed" : "failed";
    yield line(verdict, process.argv[1], nameOf(titles.slice(0, data.nesting + 1)));
  }
}

/** For Jest's `--testResultsProcessor`. */
function reportJest(results) {
  const lines = results.testResults.flatMap(({ testFilePath, testResults }) => {
    const nameOf = namer();
    return testResults.map(({ status, ancestorTitles, title }) => {
      const verdict = ["passed", "failed"].includes(status) ? status : "skipped";
      return line(verdict, testFilePath, nameOf([...ancestorTitles, title]));
    });
  });
  writeFileSync(process.env.WHYMARK_RESULTS, lines.join(""));
  return results;
}

module.exports = process.env.WHYMARK_RESULTS ? reportJest : reportNodeTests;
