// The points that a student gets are those that the marker meant, and those that the page showed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gradedCourse } from "./support.js";

test("a comment's number is taken off unless it has a plus, and the form says which", async (t) => {
  const tab = await gradedCourse().mark(t);
  await tab.press("a", "=Long lines.", "Tab", "=2");
  assert.equal(await tab.text(".comment-form output"), "takes 2 off");
  await tab.press("Enter", "j", "c", "=A good guard.", "Tab", "=+1");
  assert.equal(await tab.text(".comment-form output"), "adds 1");
  await tab.press("Enter", "e", "=!", "Enter");
  assert.equal(await tab.text(".comment .points"), "−2 Style|+1 Style");
  assert.equal(await tab.text("#score"), "99 / 100");
});

test("the number that is typed is the number that counts, and a remark needs none", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  const seen = async () => [
    await tab.text("#score, #marked"),
    await tab.value("Style"),
    await tab.value("Remark on Style"),
  ];
  await tab.press("a", "=Long lines.", "Tab", "=-2", "Enter", "g", "Tab", "=Tidy", "Enter");
  assert.deepEqual(await seen(), ["0 of 4 marked|98 / 100", "", "Tidy"]);
  await course.published();
  assert.match(course.read("results/students/ann/report.html"), /Style: Tidy/);

  await tab.press("g", "=9", "Enter");
  assert.match(await tab.text("#points .error"), /With −2 from comments, Style takes from 0 to 8/);
  await tab.press("Control+a", "=8", "Enter");
  assert.deepEqual(await seen(), ["1 of 4 marked|98 / 100", "8", "Tidy"]);
  await tab.press("g", "=6", "Enter", "j", "1");
  assert.deepEqual(await seen(), ["1 of 4 marked|94 / 100", "4", "Tidy"]);

  await tab.press("g", "Backspace", "Enter");
  assert.deepEqual(await seen(), ["0 of 4 marked|96 / 100", "", "Tidy"]);
  await tab.press("d");
  await course.published();
  const { score, note } = JSON.parse(course.read("results/students/ann/report.json")).criteria[3];
  assert.deepEqual([score, note], [6, "Tidy"]);
});

test("the gradebook has a grade only for those whom the page counts as marked, and says where it goes", async (t) => {
  const course = gradedCourse();
  course.write(
    "book.csv",
    "Student,ID,SIS Login ID,Section,Lab (1)\n    Points Possible,,,,100\nAnn Example,1,ann,A,\n",
  );
  course.whymark("grade ./spec class --out results --gradebook book.csv --column Lab");
  const tab = await course.mark(t);
  await tab.press("a", "=Long lines.", "Tab", "=-2", "Enter");
  await course.published();
  assert.equal(await tab.text("#marked"), "0 of 4 marked");
  assert.match(course.read("results/gradebook.csv"), /,ann,A,$/m);

  await tab.press("d", "w");
  assert.match(course.read("results/gradebook.csv"), /,ann,A,98$/m);
  assert.match(await tab.text("#dialog li"), /gradebook.csv: it has 1 score.*Canvas.*Import/);
});

test("after Set score, the feedback does not say that marks are still to come", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  await tab.click("Set score");
  await tab.press("=85", "Enter", "=Agreed in person", "Enter");
  await course.published();
  const report = course.read("results/students/ann/report.html");
  assert.match(report, /Style <small>covered by the score that staff set/);
  assert.doesNotMatch(report, /not marked yet/i);
});

test("extra credit is not given unasked, and takes a score past the maximum", async (t) => {
  const course = gradedCourse();
  const flair = '{ name = "Flair", points = 5, manual = true, extra_credit = true },\n]\n';
  course.write("spec/whymark.toml", course.read("spec/whymark.toml").replace(/]\n$/, flair));
  course.whymark("regrade results");
  const tab = await course.mark(t);
  assert.equal(await tab.text("#onward .primary span"), "Done, with Style 10, Flair 0");
  await tab.press("g", "=10", "Enter", "=4", "Enter");
  assert.equal(await tab.text("#score"), "104 / 100");
  await tab.press("n", "d");
  await tab.click("Set score");
  await tab.press("=105", "Enter", "=Shown in person", "Enter");
  await course.published();
  assert.equal(course.scores(), "ann=104 bo=80 cy=105 di=");
  assert.match(course.read("results/students/ann/report.html"), /Flair <small>extra credit/);
});

test("a linter's finding is dismissed and restored at its line", async (t) => {
  const course = gradedCourse();
  const lint = `lint = { command = "printf 'mean.py:2: too plain [plain]%.0s'", each = 4 }`;
  course.write("spec/whymark.toml", course.read("spec/whymark.toml").replace("manual = true", lint));
  course.whymark("regrade results");
  const tab = await course.mark(t);
  const toggle = async () => {
    await tab.page.locator(".linted button").focus();
    await tab.press("Enter");
    return tab.text("#score, .linted");
  };
  assert.equal(await tab.text("#score, .linted"), "too plain (plain)Dismiss|96 / 100");
  assert.equal(await toggle(), "too plain (plain)Restore|100 / 100");
  await course.published();
  assert.doesNotMatch(course.read("results/students/ann/report.html"), /too plain/);
  assert.equal(await toggle(), "too plain (plain)Dismiss|96 / 100");
});
