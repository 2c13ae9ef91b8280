// The page about the whole class, and those that it links to.

/** @import {TestContext} from "node:test" */
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gradedCourse, openPage, RIGHT } from "./support.js";

/**
 * @param {TestContext} t
 * @param {ReturnType<typeof gradedCourse>} course
 */
function openClassPage(t, course) {
  return openPage(t, pathToFileURL(course.path("results/index.html")).href);
}

test("students have their names everywhere, and unmarked points are not lost ones", async (t) => {
  const course = gradedCourse();
  const tab = await openClassPage(t, course);
  assert.equal(await tab.text(".who"), "di Di Demo");
  assert.match(await tab.text(".names span"), /^bo Bo Sample\|cy Cy Müster/);
  assert.equal(await tab.text(".histogram b"), "|||||||2|||1");
  assert.equal(await tab.text(".overview dd:has-text('%')"), "77.77 %|85.18 %");

  const flair = '{ name = "Flair", points = 20, manual = true, extra_credit = true },\n]\n';
  course.write("spec/whymark.toml", course.read("spec/whymark.toml").replace(/]\n$/, flair));
  course.whymark("regrade results");
  await tab.page.reload();
  assert.equal(await tab.text(".overview dd:has-text('%')"), "77.77 %|85.18 %");
});

test("the mistake that cost the most points comes first, though fewer made it", async (t) => {
  const course = gradedCourse();
  const wrong = { cheap: RIGHT.replace("return 0", "return 1"), dear: RIGHT.replace("// len(numbers)", "") };
  let spec = `${course.read("spec/whymark.toml")}[io]\nreference = "right.py"\n`;
  for (const [code, program] of Object.entries(wrong)) {
    course.write(`spec/${code}.py`, program);
    spec += `[[mistakes]]\ncode = "${code}"\nsolution = "${code}.py"\nmessage = "It is ${code}"\nhint = "Look again."\n`;
  }
  course.write("spec/right.py", RIGHT);
  course.write("spec/whymark.toml", spec);
  for (const id of ["bo", "cy"]) course.write(`class/${id}/mean.py`, wrong.cheap);
  course.write("class/ann/mean.py", wrong.dear);
  course.whymark("regrade results");
  const tab = await openClassPage(t, course);
  assert.equal(
    await tab.text("section:has-text('by mistake') summary :is(.many, q)"),
    "1 student|70 points|It is dear|2 students|40 points|It is cheap",
  );
});

test("the sort and the search are still there after Back, from a report that says it is for staff", async (t) => {
  const course = gradedCourse();
  course.write("class/cy/mean.py", "print(0)\n");
  course.whymark("regrade results");
  const tab = await openClassPage(t, course);
  const listed = () => tab.text("#students tr:not([hidden]) td:first-child a");
  await tab.page.getByRole("button", { name: "Score" }).click();
  await tab.page.getByLabel("Search the students").fill("not assessed");
  assert.equal(await listed(), "cy|bo|ann");

  await tab.page.getByRole("link", { name: "staff report" }).first().click();
  await tab.shows(".eyebrow", "For staff only");
  assert.equal(await tab.text("h1"), "cy (Cy Müster)");
  assert.doesNotMatch(course.read("results/students/cy/report.html"), /For staff only/);
  await tab.page.goBack();
  assert.equal(await listed(), "cy|bo|ann");
  assert.equal(await tab.value("Search the students"), "not assessed");
});

test("near-identical programs are one group, and each passage of a pair is level with its twin", async (t) => {
  const course = gradedCourse();
  const sample = (/** @type {string} */ name) =>
    fs.readFileSync(fileURLToPath(new URL(`../data/similarity/${name}.py`, import.meta.url)), "utf8");
  for (let copy = 1; copy <= 9; copy++) course.write(`class/s${copy}/mean.py`, `# Copy ${copy}\n${sample("10")}`);
  course.write("class/bo/mean.py", sample("09"));
  course.write("class/cy/mean.py", sample("09-copy"));
  course.whymark("regrade results");
  const tab = await openClassPage(t, course);
  assert.equal(await tab.text(".group h3"), "9 nearly identical programs");
  assert.equal(await tab.text(".group .names a"), "s1|s2|s3|s4|s5|s6|s7|s8|s9");
  const [shown, all] = [await tab.page.locator(".alike").count(), course.read("results/similarity.csv").match(/\n./g)];
  assert.match(await tab.text("#cut"), new RegExp(`^${shown} of ${all?.length} pairs are shown`));

  await tab.page.getByRole("link", { name: "bo (Bo Sample) and cy (Cy Müster)" }).click();
  await tab.shows("h1", "bo (Bo Sample) and cy (Cy Müster)");
  const places = (/** @type {string} */ side) =>
    tab.page
      .locator(`.side:${side}-child .shared > b`)
      .evaluateAll((numbers) => numbers.map((one) => `${one.textContent} at ${one.getBoundingClientRect().top}`));
  assert.ok((await places("first")).length > 1);
  assert.deepEqual(await places("first"), await places("last"));
});
