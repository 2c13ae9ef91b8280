// Marks that are shared: between tabs, between a student's lines, and between students.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Course, gradedCourse, openTab, RIGHT, UNGUARDED } from "./support.js";

test("changing the points keeps the remark that another tab saved, and shows it first", async (t) => {
  const a = await gradedCourse().mark(t);
  const b = await openTab(t, a.url);
  await a.press("g", "=5");
  await b.press("g", "=9", "Tab", "=Clear names", "Enter");
  await a.typeAhead("Enter", "Enter");
  assert.match(await a.text("#points .error"), /has set Style to 9, with the remark “Clear names”/);
  assert.equal(await a.text("#score"), "99 / 100");

  await a.press("Enter");
  assert.deepEqual([await a.text("#score"), await a.value("Remark on Style")], ["95 / 100", "Clear names"]);
});

test("a change to a comment that another tab made the student's own is refused, and never counts twice", async (t) => {
  const a = await gradedCourse().mark(t);
  await a.press("a", "=Long lines.", "Tab", "=-1", "Enter", "ArrowRight", "1", "ArrowLeft");
  const b = await openTab(t, a.url);
  await a.press("e", "Control+a", "=Very long lines.");
  await b.press("e", "Tab", "=-3");
  await b.click("Only for this student");
  await a.shows("#score", "97");
  await a.press("Enter");
  assert.match(
    await a.text(".comment-form .error"),
    /removed the comment “Long lines.” \(-1 on Style\), and given the comment “Long lines.” \(-3 on Style\)/,
  );
  assert.equal(await a.text("#rows .number"), "97|79|70|–");

  await a.press("Enter");
  assert.equal(await a.text(".comment p, #score"), "Very long lines.|97 / 100");
});

test("a comment that another tab removed or changed for all is not overruled in silence", async (t) => {
  const a = await gradedCourse().mark(t);
  await a.press("a", "=Long lines.", "Tab", "=-1", "Enter", "ArrowRight", "1", "ArrowLeft");
  const b = await openTab(t, a.url);
  await a.press("e", "=!");
  await b.press("e", "Tab", "=-4", "Enter");
  await a.click("Only for this student");
  assert.match(await a.text(".comment-form .error"), /changed this comment to “Long lines.” \(-4 on Style\)/);

  await b.press("x");
  await a.click(/^(Change for all 2|Save)$/);
  assert.match(await a.text(".comment-form .error"), /has removed the comment “Long lines.”/);
  assert.equal(await a.text("#rows .number"), "90|76|70|–");
});

test("a number key leaves the comments on other lines alone, and keeps its comment", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  await tab.press("j", "c", "=First.", "Enter", "j", "1", "c", "=Second.", "Enter", "Escape", "1");
  assert.equal(await tab.text(".comment p"), "First.|First.|Second.");
  assert.match(await tab.text("#toast"), /“First.” is on line 1 of mean.py and line 2 of mean.py/);
  await tab.press("j", "1");
  assert.match(await tab.text("#toast"), /Took back “First.” from line 1/);

  await tab.click("Edit “First.”");
  await tab.page.getByLabel("Reusable").uncheck();
  await tab.click("Save");
  assert.equal(await tab.text("#reuse .give"), "2Second.");
  await tab.stop();
  const later = await course.mark(t);
  await later.press("ArrowRight", "2", "a", "=Third.", "Enter");
  assert.equal(await later.text(".comment p"), "Second.|Third.");
  assert.equal(await later.text("#reuse .give"), "1Third.|2Second.");
});

test("points cannot be put on a criterion that a student lacks, singly or in a group", async (t) => {
  const course = new Course();
  const example = (/** @type {string} */ name) =>
    fileURLToPath(new URL(`../../examples/cave/${name}`, import.meta.url));
  fs.cpSync(example("right/java-class"), course.path("class/s1"), { recursive: true });
  fs.cpSync(example("wrong/reversed"), course.path("class/s2"), { recursive: true });
  course.whymark("grade cave class --out results");
  const tab = await course.mark(t);
  await tab.press("a", "=Hard to follow.", "Tab", "=-2");
  await tab.page.getByLabel("What the points count on").selectOption("Built-in cave");
  await tab.click("Save");
  const scores = await tab.text("#rows .number");

  await tab.press("ArrowRight", "1");
  assert.match(await tab.text("#toast"), /has no criterion called Built-in cave/);
  await tab.press("a");
  assert.doesNotMatch(await tab.text(".comment-form option"), /Built-in cave/);
  await tab.press("Escape", "/", "=s");
  await tab.click("Comment on these 2");
  assert.doesNotMatch(await tab.text(".comment-form option"), /Built-in cave/);
  await tab.press("ArrowDown", "Enter");
  await tab.click("Give to 2 students");
  assert.match(await tab.text(".comment-form .error"), /has no criterion called Built-in cave/);
  assert.equal(await tab.text("#rows .number"), scores);
});

test("unrelated fixes are no group, a named mistake comes first, and each group has its own draft", async (t) => {
  const course = gradedCourse();
  const slip = RIGHT.replace("return 0", "return 1");
  course.write("spec/right.py", RIGHT);
  course.write("spec/one.py", slip);
  const mistake = 'code = "one"\nsolution = "one.py"\nmessage = "No numbers give 1"\nhint = "Look again."\n';
  const named = `[io]\nreference = "right.py"\n[[mistakes]]\n${mistake}`;
  course.write("spec/whymark.toml", `${course.read("spec/whymark.toml")}${named}`);
  course.write("class/ann/mean.py", RIGHT.replace("// len(numbers)", "// (len(numbers) + 1)"));
  course.write("class/ed/mean.py", RIGHT.replace("sum(numbers)", "(sum(numbers) - 1)"));
  for (const id of ["bo", "cy"]) course.write(`class/${id}/mean.py`, slip);
  course.whymark("regrade results --explain");
  const tab = await course.mark(t);
  assert.equal(await tab.page.locator("#code .fix").count(), 1);
  assert.doesNotMatch(await tab.text("#causes"), /one change there/);

  await tab.press("ArrowRight", "s", "=For the mistake");
  assert.equal(await tab.text("#dialog .callout"), "No numbers give 1");
  await tab.click("Close");
  await tab.page.getByRole("button", { name: "Comment on them all" }).last().click();
  assert.equal(await tab.text("#dialog .callout"), "Changing 1 to 0 mends empty");
  assert.equal(await tab.value("Comment for the group"), "");
  await tab.press("Escape", "Escape", "s");
  assert.equal(await tab.value("Comment for the group"), "For the mistake");
});

test("work that does not build gets its score after the fix, less a deduction, in one step", async (t) => {
  const course = gradedCourse();
  course.write("class/ann/mean.py", RIGHT.replace("def mean(numbers):", "def mean(numbers)"));
  course.write("class/bo/mean.py", UNGUARDED.replace("len(numbers)", "len(numbers))"));
  course.whymark("regrade results --explain");
  const tab = await course.mark(t);
  assert.match(await tab.text("#causes"), /With the fix, the cases give 90/);
  await tab.click("Do so for all 2 such");
  await tab.press("=5", "Enter");
  assert.match(await tab.text("#rows .number"), /^85\|65\|70/);
  assert.doesNotMatch(await tab.text("#causes"), /With the fix/);
  await tab.press("u");
  assert.match(await tab.text("#rows .number"), /^0\|0\|70/);
  assert.match(await tab.text("#causes"), /With the fix/);
});
