// Reading work, commenting on it, and giving points.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gradedCourse, RIGHT, UNGUARDED } from "./support.js";

test("files are highlighted beside the results, and a failing line is flagged", async (t) => {
  const tab = await gradedCourse().mark(t);
  assert.equal(await tab.text("#files bdi"), "mean.py|notes.md");
  assert.equal(await tab.text('[data-line="2"] .k'), "def");
  await tab.press("f");
  assert.equal(await tab.text("#code code"), "I guard against an empty list.");

  await tab.press("ArrowRight", "m");
  assert.equal(await tab.text("#code .flagged.selected .line"), "2");
  assert.notEqual(await tab.text("#code .failure"), "");
  assert.match(await tab.text("#results"), /ZeroDivisionError/);
  const [code, results] = [
    await tab.page.locator("#code").boundingBox(),
    await tab.page.locator("#results").boundingBox(),
  ];
  assert.ok(code && results && code.x + code.width <= results.x && results.y < 560);
});

test("a notebook is shown by its cells, with its Markdown as text", async (t) => {
  const course = gradedCourse();
  const cells = [
    { cell_type: "markdown", source: "# My <b>mean</b>" },
    { cell_type: "code", source: `%matplotlib inline\n${UNGUARDED}` },
  ];
  fs.rmSync(course.path("class/ann"), { recursive: true });
  course.write("class/ann/mean.ipynb", JSON.stringify({ cells }));
  course.whymark("regrade results");
  const tab = await course.mark(t);
  assert.equal(await tab.text("#files bdi"), "mean.ipynb");
  assert.equal(await tab.text("#code .cell-heading code"), "Cell 1|Cell 2");
  assert.equal(await tab.text("#code .cell-text code"), "# My <b>mean</b>");
  assert.equal(await tab.text('[data-line="5"] :is(.line, code)'), "1|%matplotlib inline");
  assert.match(await tab.text("#results"), /mean\.ipynb, cell 2, line 3: ZeroDivisionError/);

  await tab.page.locator('[data-line="7"] .line').click();
  await tab.press("=Guard this.", "Enter");
  await tab.click(/^Done/);
  await course.published();
  const [{ cell }] = JSON.parse(course.read("results/students/ann/report.json")).comments;
  assert.deepEqual(cell, { notebook: "mean.ipynb", number: 2, line: 3 });
});

test("comments on a line, a range and the whole work reach the student's report, in place", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  await tab.page.locator('[data-line="3"] .line').dragTo(tab.page.locator('[data-line="4"] .line'));
  await tab.press("=Say why this is 0.", "Tab", "=-1,5", "Enter");
  await tab.page.locator('[data-line="7"] .line').click();
  await tab.press("=A long line.", "Enter");
  await tab.press("a", "=Early.", "Tab", "=+1", "Tab", "Home", "Shift+Tab", "Enter");
  assert.equal(await tab.text("#score"), "99.5 / 100");
  assert.equal(await tab.text("#status"), "Saved");

  await tab.click(/^Done/);
  await course.published();
  assert.equal(course.scores(), "ann=99.5 bo=70 cy=70 di=");
  assert.match(course.read("results/gradebook.csv"), /^ann,Ann Example,99.5$/m);
  await tab.page.goto(`${tab.url}results/students/ann/report.html`);
  assert.equal(await tab.text(".source .commented .line"), "3|4|7");
  assert.equal(await tab.text(".source .row:has(+ .comment) .line"), "4|7");
  assert.equal(await tab.text(".comment p"), "Early.|Say why this is 0.|A long line.");
  assert.equal(await tab.text(".source .comment .points"), "−1.5 Style");
});

test("a manual criterion takes points, and any other an override with a reason", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  await tab.press("ArrowRight", "g", "=11", "Enter");
  assert.match(await tab.text("#points .error"), /11 is out of range. Style takes from 0 to 10/);
  assert.equal(await tab.page.locator(":focus").inputValue(), "11");
  assert.equal(await tab.text("#status"), "Not saved yet");
  await tab.press("Control+a", "=8", "Tab", "=Clear", "Enter");

  await tab.click(/^Empty/);
  await tab.press("=15", "Enter", "Enter");
  assert.match(await tab.text("#points .error"), /Give a reason/);
  await tab.press("=The handout was unclear", "Enter");
  assert.equal(await tab.text("#score"), "93 / 100");

  await course.published();
  const { criteria } = JSON.parse(course.read("results/students/bo/report.json"));
  assert.deepEqual([criteria[1].note, criteria[3].note], ["Set to 15 by staff: The handout was unclear", "Clear"]);
  await tab.page.getByLabel("Empty", { exact: true }).fill("");
  await tab.press("Enter");
  assert.equal(await tab.text("#score"), "78 / 100");
});

test("what is listed for a person to decide can be settled", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  assert.match(course.read("results/index.html"), /For a person to decide/);
  await tab.press("ArrowLeft");
  assert.match(await tab.text("#alerts"), /damaged archive/);
  await tab.page.getByLabel("What you decided").fill("Asked for a new copy");
  await tab.click("Settle");
  await course.published();
  assert.match(course.read("results/grades.csv"), /^di,.*,,"Ungraded.* Settled: Asked for a new copy"/m);

  await tab.click("Set score");
  await tab.press("=55", "Enter", "=Shown in person", "Enter", "w");
  assert.match(await tab.text("#dialog"), /gradebook.csv: it has 1 score.*ed \(Ed Absent\)/);
  await tab.click("Settle");
  await course.published();
  assert.equal(course.scores(), "ann=90 bo=70 cy=70 di=55");
  assert.doesNotMatch(
    course.read("results/index.html"),
    /Ed Absent|ul class="rows">\s*<li><span class="who">[^\n]*>di</,
  );
  assert.doesNotMatch(course.whymark("regrade results"), /Ed Absent/);
});

test("changing a reused comment changes it for everyone, unless it is meant for one", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  await tab.press("j", "j", "c", "=Add a docstring.", "Tab", "=-1", "Enter");
  await tab.press("ArrowRight", "j", "1");
  await tab.press("ArrowRight", "a", "=docstr", "ArrowDown", "Enter");
  assert.equal(await tab.text("#rows .number"), "99|79|79|–");

  await tab.press("e", "Control+a", "=Say what it returns.", "Tab", "=-3");
  await tab.click("Change for all 3");
  assert.equal(await tab.text("#rows .number"), "97|77|77|–");
  await tab.press("e", "Tab", "=-2");
  await tab.click("Only for this student");
  await course.published();
  assert.equal(course.scores(), "ann=97 bo=77 cy=78 di=");
  assert.match(course.read("results/students/ann/report.html"), /Say what it returns/);

  await tab.click(/^Edit “Say what/);
  await tab.click("Take it from 2 students");
  assert.equal(await tab.text("#rows .number"), "90|70|78|–");
});

test("a group that shares a mistake gets one comment, each on their own line", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  await tab.press("ArrowRight", "s");
  assert.equal(await tab.text(".members bdi"), "Bo Sample|Cy Müster");
  await tab.press("=What if the list is empty?", "Tab", "=+5", "Enter");
  await course.published();
  assert.equal(course.scores(), "ann=90 bo=75 cy=75 di=");
  const line = (/** @type {string} */ id) =>
    JSON.parse(course.read(`results/students/${id}/report.json`)).comments[0].lines.first;
  assert.deepEqual([line("bo"), line("cy")], [2, 4]);

  await tab.press("u");
  assert.equal(await tab.text("#rows .number"), "90|70|70|–");
  await tab.press("U");
  assert.equal(await tab.text("#rows .number"), "90|75|75|–");
});

test("a found fix is shown on its line, and those who share it get one comment", async (t) => {
  const course = gradedCourse();
  const slip = RIGHT.replace("return 0", "return 1");
  course.write("class/bo/mean.py", slip);
  course.write("class/cy/mean.py", `\n${slip.replaceAll("numbers", "all")}`);
  course.whymark("regrade results --explain");
  const tab = await course.mark(t);
  await tab.press("ArrowRight");
  assert.equal(await tab.text("#code .flagged .line"), "4");
  assert.equal(await tab.text("#code .fix span"), "-        return 1|+        return 0");
  await tab.press("s", "=No numbers give 0.", "Enter", "ArrowRight");
  assert.equal(await tab.text("#code .commented .line"), "5");
  await course.published();
  assert.doesNotMatch(course.read("results/students/cy/report.html"), /With this change|70701/);
});

test("a team's work is marked once for all its members", async (t) => {
  const course = gradedCourse();
  course.write("roster.csv", "student,name,group\nann,Ann Example,Red\ned,Ed Absent,Red\n");
  course.whymark("regrade results --roster roster.csv");
  const tab = await course.mark(t);
  assert.match(await tab.text("#name"), /with Ed Absent/);
  await tab.press("g", "=6", "Enter");
  await course.published();
  assert.equal(course.scores(), "ann=96 bo=70 cy=70 di= ed=96");
});

test("code, file names and comments stay text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const course = gradedCourse();
  course.write(`class/ann/${markup}.py`, `# </code>${markup}\n`);
  course.write("class/ann/mean.py", `raise ValueError("${markup}")\n`);
  course.write("book.csv", course.read("book.csv").replace("Ann Example", markup));
  course.whymark("regrade results");
  const tab = await course.mark(t);
  await tab.press("f", "j", "c", `=${markup}`, "Enter", "g", "=1", "Tab", `=${markup}`, "Enter");
  for (const part of ["#name", "#rows", "#files", "#code code", ".comment", "#reuse", "#results"]) {
    assert.ok((await tab.text(part)).includes(markup), part);
  }
  assert.equal(await tab.page.locator("img").count(), 0);
  await course.published();
  await tab.page.goto(`${tab.url}results/students/ann/report.html`);
  assert.equal(await tab.text(".comment p"), markup);
  assert.equal(await tab.page.locator("img").count(), 0);
});
