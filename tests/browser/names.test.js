// Marking without names.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Course, gradedCourse, openTab, RIGHT, UNGUARDED } from "./support.js";

/** @type {[string, string, Record<string, string>][]} Each student's name and address, and their files. */
const CLASS = [
  ["Ada Lovelace", "", { "adalovelace_hw1.py": UNGUARDED, "LovelaceNotes.md": "None.\n" }],
  ["Grace Hopper", "", { "mean.py": RIGHT, "Old.java": "package edu.ghopper.lab;\nclass GraceHopperLab {}\n" }],
  ["José Müller-Sørensen", "", { "mean.py": `# jose muller, or Mueller, or SORENSEN\n${RIGHT}` }],
  ["Li Wu", "", { "liwu.py": `# By Li\nprint("Wu's answer")\n` }],
  ["Noor Haddad", "nh4471@uni.example", { "mean.py": `# nh4471@uni.example, login nh4471\n${RIGHT}` }],
  ["Oskar Lindqvist", "", { "mean.py": 'open("/home/lindqvist/oskarlab/" + "data.txt")\n' }],
  ["Priya Nair", "", { "mean.py": RIGHT, "README.md": "I worked with Oskar and grace hopper.\n" }],
  ["张伟", "", { "mean.py": `# 作者张伟\n${RIGHT}` }],
];
const NAMES =
  /\bada|lovelace|grace|hopper|jos[eé]|m(u|ü|ue)ller|s[oø]rensen|\bli(wu)?\b|\bwu\b|noor|haddad|nh4471|oskar|lindqvist|priya|nair|张伟|u90\d\d/i;

/**
 * All the page's text, folded or not, with its fields' values and its tooltips.
 * @param {import("playwright-core").Page} page
 */
function everything(page) {
  return page.evaluate(() => {
    const fields = [...document.querySelectorAll("input")].map((field) => field.value);
    const titles = [...document.querySelectorAll("[title]")].map((one) => one.getAttribute("title"));
    const texts = [...document.querySelectorAll("body *")].map((one) => one.textContent);
    return [location.hash, document.title, ...texts, ...fields, ...titles].join("\n");
  });
}

test("no name shows, however it is spelt and whoever wrote it", async (t) => {
  const course = gradedCourse();
  for (const name of ["class", "results"]) fs.rmSync(course.path(name), { recursive: true });
  for (const [index, [, , files]] of CLASS.entries()) {
    for (const [name, text] of Object.entries(files)) course.write(`class/u900${index}/${name}`, text);
  }
  const rows = CLASS.map(([name, email], index) => `u900${index},${name},${email},\n`);
  course.write("book.csv", `student,name,email,Lab\n${rows.join("")}`);
  course.whymark("grade ./spec class --out results --gradebook book.csv --column Lab");
  const tab = await course.mark(t);
  await tab.press("a", "=Ada, see what Priya did.", "Enter", "g", "=9", "Tab", "=Well done, Ada", "Enter");
  await tab.click("Set score");
  await tab.press("=80", "Enter", "=Agreed with ada", "Enter", "h");

  assert.equal(await tab.value("Remark on Style"), "Well done, •••");
  await tab.press("g", "Tab", "End", "=!", "Enter");
  for (const _ of CLASS) {
    for (const key of ["f", "f", "ArrowRight"]) {
      assert.doesNotMatch(await everything(tab.page), NAMES);
      await tab.press(key);
    }
  }
  await tab.press("w");
  assert.doesNotMatch(await everything(tab.page), NAMES);
  await tab.press("Escape", "h");
  assert.equal(await tab.value("Remark on Style"), "Well done, Ada!");
});

test("a name that is also a word leaves no gap in whymark's own messages", async (t) => {
  const course = new Course();
  const example = fileURLToPath(new URL("../../examples/cave/wrong/reversed/explorer.py", import.meta.url));
  course.write("class/u1/explorer.py", `# Pat Path finds a path.\n${fs.readFileSync(example, "utf8")}`);
  course.write("roster.csv", "student,name\nu1,Pat Path\n");
  course.whymark("grade cave class --out results --roster roster.csv");
  const tab = await course.mark(t);
  const shown = await tab.text("#side");
  await tab.press("h");
  assert.match(shown, /your path is right/);
  assert.equal(await tab.text("#side"), shown.replace("Student's report", ""));
  assert.equal(await tab.text('[data-line="1"] code'), "# ••• finds a path.");
});

test("names stay hidden in a new tab and in the next run, until they are shown", async (t) => {
  const course = gradedCourse();
  const first = await course.mark(t);
  await first.press("h");
  assert.equal(await first.text('[data-line="1"] code'), "# By •••");
  const second = await openTab(t, first.url, first.page.context());
  assert.equal(await second.text("#rows bdi"), "Student 1|Student 2|Student 3|Student 4");
  await first.stop();
  const later = await course.mark(t, [], first.page.context());
  assert.equal(await later.text("#rows bdi"), "Student 1|Student 2|Student 3|Student 4");
  await later.press("h");
  assert.equal(await later.text("#rows bdi"), "Ann Example|Bo Sample|Cy Müster|Di Demo");
});
