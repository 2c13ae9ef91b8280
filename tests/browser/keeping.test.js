// Nothing is lost: not to another tab or marker, a failed save, a regrade, or an old folder.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Course, gradedCourse, openTab, RIGHT } from "./support.js";

test("the page says Saved only once the server has stored the change", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  let release = () => {};
  const held = new Promise((resolve) => {
    release = () => resolve(null);
  });
  await tab.press("g", "=7");
  await tab.page.route("**/exchange", async (route) => {
    if (route.request().postDataJSON().edits.length) await held;
    await route.continue();
  });
  await tab.page.keyboard.press("Enter");
  await tab.shows("#status", "Saving…");
  release();
  await tab.shows("#status", /^Saved$/);
  await tab.stop("SIGKILL");
  assert.equal(await (await course.mark(t)).text("#rows .number"), "97|70|70|–");
});

test("two tabs never overwrite each other in silence", async (t) => {
  const first = await gradedCourse().mark(t);
  const second = await openTab(t, first.url);
  await second.press("g", "=5");
  await first.press("g", "=9", "Enter");
  await second.shows("#score", "99");
  await second.press("Enter");
  assert.match(await second.text("#points .error"), /Another tab or marker has set Style to 9/);
  assert.equal(await second.text("#score"), "99 / 100");

  await second.press("Enter");
  await first.shows("#score", "95");
  await first.press("u");
  assert.match(await first.text("#toast"), /Could not undo.*set Style to 5/);
});

test("two markers' copies are joined, and where they disagree a person chooses", async (t) => {
  const [ours, theirs] = [gradedCourse(), gradedCourse()];
  const [tab, other] = [await ours.mark(t), await theirs.mark(t)];
  await tab.press("g", "=9", "Enter", "n", "g", "=8", "Enter", "ArrowLeft");
  await other.press("g", "=4", "Enter", "n", "n", "g", "=3", "Enter");
  await other.stop();
  await ours.published();
  fs.cpSync(theirs.path("results"), ours.path("results"), { recursive: true });

  await tab.shows("#alerts", /Two markers disagree.*Style 4.*Style 9/);
  await tab.press("w", "Escape");
  assert.match(ours.read("results/gradebook.csv"), /^ann,Ann Example,\nbo,Bo Sample,78\ncy,Cy Müster,73$/m);
  await tab.page.locator(".choice", { hasText: "Style 9" }).getByRole("button").click();
  await tab.shows("#score", "99");
  await ours.published();
  assert.match(ours.read("results/gradebook.csv"), /^ann,Ann Example,99$/m);
});

test("what is typed outlives a failed save, another student, and a restart of the server", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  await tab.press("j", "c", `=${"x".repeat(10_001)}`, "Enter");
  assert.match(await tab.text(".comment-form .error"), /10001 characters, and the most is 10000/);

  course.write("results/marks", "a file in the folder's place");
  await tab.press("Control+a", "=Kept words.", "Enter");
  assert.match(await tab.text(".comment-form .error"), /Not saved. whymark could not write in results.marks/);
  fs.rmSync(course.path("results/marks"));
  await tab.press("Escape", "ArrowRight");
  assert.equal(await tab.text("#status"), "Not saved for Ann Example");
  await tab.press("ArrowLeft");
  await tab.stop("SIGKILL");
  await tab.press("c", "Enter");
  assert.equal(await tab.text("#status"), "Not connected");

  const { url } = await course.mark(t, ["--port", new URL(tab.url).port]);
  tab.page.on("dialog", (leave) => leave.accept());
  await tab.page.goto(url);
  await tab.click("Save");
  assert.equal(await tab.text(".comment p"), "Kept words.");
});

test("marks outlive a regrade, and are flagged when the code has changed", async (t) => {
  const course = gradedCourse();
  const tab = await course.mark(t);
  await tab.press("g", "=9", "Enter", "n", "j", "c", "=A good name.", "Enter", "g", "=6", "Enter");
  course.write("new/mean.py", RIGHT.replace("// len(numbers)", "// len(numbers)  # floor"));
  await tab.press("m", "c", "=This divides by zero.", "Enter");
  assert.match(course.whymark("regrade results --student bo --submission new"), /bo: 76 -> 96/);

  await tab.shows("#alerts", "The code has changed");
  assert.equal(await tab.text("#code .commented .line"), "2");
  assert.match(await tab.text("#general"), /This divides by zero.*no longer there.*return sum/);
  assert.equal(await tab.text("#marked"), "1 of 4 marked");
  await tab.press("Escape", "x");
  await tab.click("The marks are right");
  assert.equal(await tab.text("#marked"), "2 of 4 marked");
  await course.published();
  assert.doesNotMatch(course.whymark("regrade results"), /Changed|code has changed/);
  assert.equal(course.scores(), "ann=99 bo=96 cy=70 di=");
});

test("a folder of format 1 can be marked, and says which command adds missing code", async (t) => {
  const course = new Course(fileURLToPath(new URL("../data/format-1/class", import.meta.url)));
  const record = JSON.parse(course.read("results/staff/records/ann.json"));
  course.write("results/staff/records/ann.json", JSON.stringify({ ...record, sources: {} }));
  const staffPage = course.read("results/staff/reports/bo.html");
  const tab = await course.mark(t);
  assert.equal(await tab.text("#name bdi"), "bo");
  assert.notEqual(await tab.text("#code code"), "");
  await tab.press("g", "=5", "Enter", "ArrowLeft");
  assert.match(await tab.text("#general"), /lacks the student's code.*whymark grade SPEC SUBMISSIONS --out results/);
  await course.published();
  assert.equal(course.scores(), "ann=108.5 bo=42.75 cy=70");
  assert.equal(course.read("results/staff/reports/bo.html"), staffPage);
});
