// Keys and clicks that come faster than the server answers, or than anyone can read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { idle } from "./browsers.js";
import { gradedCourse } from "./support.js";

test("d twice finishes one student, however close the two are", async (t) => {
  const tab = await gradedCourse().mark(t);
  const seen = async () => `${await tab.text("#name bdi")}: ${await tab.text("#rows .number")}`;
  await tab.typeAhead("d", "d");
  assert.equal(await seen(), "Bo Sample: 100|70|70|–");
  assert.match(await tab.text("#toast"), /only just been opened/);

  await tab.press("d");
  await tab.pause(250);
  await tab.page.keyboard.press("d");
  await idle(tab.page);
  assert.equal(await seen(), "Cy Müster: 100|80|70|–");

  await tab.typeAhead("ArrowLeft", "ArrowRight", "d");
  assert.equal(await seen(), "Cy Müster: 100|80|70|–");
});

test("a double click on Done finishes one student", async (t) => {
  const tab = await gradedCourse().mark(t);
  const done = tab.page.getByRole("button", { name: /^Done/ });
  await done.dblclick();
  await idle(tab.page);
  assert.equal(await tab.text("#rows .number"), "100|70|70|–");

  await tab.click(/^Done/);
  await tab.pause(250);
  await done.click();
  await idle(tab.page);
  assert.equal(await tab.text("#rows .number"), "100|80|70|–");
  assert.equal(await tab.text("#name bdi"), "Cy Müster");

  // Di has no score, so Skip is where Done was.
  await tab.press("u", "ArrowRight");
  await tab.click(/^Done/);
  await tab.page.getByRole("button", { name: /^Skip/ }).click();
  await idle(tab.page);
  assert.equal(await tab.text("#name bdi"), "Di Demo");
});

for (const width of [400, 1280, 1800]) {
  test(`while the next student is on the way, the last one's work takes no clicks at ${width} pixels`, async (t) => {
    const tab = await gradedCourse().mark(t);
    await tab.page.setViewportSize({ width, height: 800 });
    const isOnTop = (/** @type {string} */ id) => {
      const part = document.getElementById(id);
      const box = part?.getBoundingClientRect();
      return box && part?.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 10));
    };
    const reachable = () => Promise.all(["sheet", "marks", "onward"].map((id) => tab.page.evaluate(isOnTop, id)));
    await tab.holdAnswers();
    await tab.page.keyboard.press("ArrowRight");
    assert.deepEqual(await reachable(), [false, false, true]);
    await tab.page.evaluate("controls.open()");
    await idle(tab.page);
    assert.deepEqual(await reachable(), [true, true, true]);
  });
}

test("over a slow link, keys reach the form and the student that they were meant for", async (t) => {
  const tab = await gradedCourse().mark(t);
  await tab.typeAhead(
    ...["g", "7", "d"],
    ...["j", "c", "=Add a docstrinf", "Backspace", "=g.", "Tab", "2", "Enter", "d"],
    ...["j", "j", "j", "1", "g", "5", "Tab", "=Hard to read", "Enter"],
  );
  assert.equal(await tab.text("#rows .number"), "97|78|75|–");
  assert.equal(await tab.text("#name bdi"), "Cy Müster");
  assert.equal(await tab.text("#code .commented .line, .comment p"), "3|Add a docstring.");
  assert.equal(await tab.value("Remark on Style"), "Hard to read");
  assert.equal(await tab.text("#status"), "Saved");
});

test("g, 7 and d give the points and finish the student", async (t) => {
  const tab = await gradedCourse().mark(t);
  await tab.press("g", "7", "d");
  assert.equal(await tab.text("#name bdi, #marked"), "1 of 4 marked|Bo Sample");
  await tab.press("g", "1", "1", "d");
  assert.match(await tab.text("#points .error"), /11 is out of range/);
  assert.equal(await tab.text("#rows .number"), "97|70|70|–");
});
