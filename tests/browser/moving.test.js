// Getting through a class: order, search, filters, undo, hidden names, keys and small screens.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gradedCourse } from "./support.js";

test("next and previous pass over marked students, and progress counts them", async (t) => {
  const tab = await gradedCourse().mark(t);
  const after = async (/** @type {string[]} */ ...keys) => {
    await tab.press(...keys);
    return `${await tab.text("#name bdi")}, ${await tab.text("#marked")}`;
  };
  assert.equal(await after("n", "d"), "Cy Müster, 1 of 4 marked");
  assert.equal(await after("p"), "Ann Example, 1 of 4 marked");
  assert.equal(await after("g", "=7", "Enter", "n"), "Cy Müster, 2 of 4 marked");
  assert.equal(await after("d", "d"), "Di Demo, 3 of 4 marked");
  assert.match(await tab.text("#toast"), /This work has no score/);
  await tab.click("Set score");
  assert.equal(await after("=50", "Enter", "=Shown in person", "Enter", "d"), "Di Demo, 4 of 4 marked");
  assert.match(await tab.text("#toast"), /Everyone is marked/);
  assert.equal(await tab.text("#rows .number"), "97|80|80|50");

  assert.equal(await after("u", "u"), "Cy Müster, 2 of 4 marked");
  assert.equal(await after("Control+z"), "Ann Example, 1 of 4 marked");
  assert.equal(await tab.text("#rows .number"), "90|80|70|–");
  await tab.page.reload();
  await tab.shows("#name", "Ann Example");
});

test("search and filters narrow the list, and the keys stay within it", async (t) => {
  const tab = await gradedCourse().mark(t);
  await tab.press("/", "=MUSTER");
  assert.equal(await tab.text("#rows bdi"), "Cy Müster");
  await tab.press("Enter");
  assert.equal(await tab.text("#name bdi"), "Cy Müster");

  await tab.press("/", "Backspace", "Escape");
  await tab.page.selectOption("#filter", { label: "For a person to decide (1)" });
  assert.equal(await tab.text("#rows bdi"), "Di Demo");
  await tab.click("List the 2 students");
  await tab.press("ArrowRight");
  assert.equal(await tab.text("#name bdi"), "Bo Sample");
});

test("a search finds a name, an address or a kind of failure, and nobody else", async (t) => {
  const course = gradedCourse();
  course.write("class/ed/mean.py", "def mean(:\n");
  course.write(
    "roster.csv",
    "student,name,email\nann,Zero Division,zd@uni.example\nbo,Bo O'Neil,oneil@uni.example\n" +
      "cy,Cy Müster,c.oneil@uni.example\ndi,Di Division,\ned,Ed Absent,\n",
  );
  course.whymark("grade ./spec class --out results --roster roster.csv");
  const tab = await course.mark(t);
  const found = async (/** @type {string} */ words) => {
    await tab.press("Escape", "/", `=${words}`);
    return tab.text("#rows bdi");
  };
  assert.equal(await found("zero"), "Bo O'Neil|Cy Müster|Zero Division");
  assert.equal(await found("Zero Division"), "Zero Division");
  assert.equal(await found("bo o’neil"), "Bo O'Neil");
  assert.equal(await found("oneil@uni.example"), "Bo O'Neil");
  assert.equal(await found("did not build"), "Ed Absent");
});

test("Tab reaches every control, and the list of keys opens", async (t) => {
  const tab = await gradedCourse().mark(t);
  await tab.press("ArrowRight", "j", "J", "c", "=Two lines.", "Enter");
  const controls = tab.page.locator(':is(button, input, select, a):not([tabindex="-1"], :disabled):visible');
  await controls.evaluateAll((all) =>
    all.map((control) => control.addEventListener("focus", () => control.classList.add("reached"))),
  );
  for (let left = (await controls.count()) + 10; left > 0; left--) await tab.page.keyboard.press("Tab");
  assert.deepEqual(await controls.and(tab.page.locator(":not(.reached)")).allTextContents(), []);

  await tab.press("Escape", "m", "x");
  assert.equal(await tab.text(".comment"), "");
  await tab.press("?");
  assert.match(await tab.text("#dialog"), /Next or previous unmarked/);
});

test("it fits a small laptop and a phone, in light and dark", async (t) => {
  const tab = await gradedCourse().mark(t);
  await tab.press("ArrowRight", "j", "c");
  const backgrounds = new Set();
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await tab.page.emulateMedia({ colorScheme });
    backgrounds.add(await tab.page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.equal(backgrounds.size, 2);
  for (const [width, height] of /** @type {const} */ ([
    [1920, 1000],
    [1024, 560],
    [390, 740],
  ])) {
    await tab.page.setViewportSize({ width, height });
    for (const part of ["#show-keys", "#next", "#status", "#score", "#onward", "textarea", '[data-line="1"]']) {
      const box = await tab.page.locator(part).boundingBox();
      assert.ok(box && box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height, `${part} at ${width}`);
    }
  }
});
