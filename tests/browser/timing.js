// For scripts/benchmark. Given marking pages' addresses, prints for each the median seconds from a
// key to the laid-out page: for the next student, and for saving a mark. The pages take turns.

import { idle, launchChromium } from "./browsers.js";

const ROUNDS = 29;

/**
 * Runs in the page.
 * @param {[string, string]} keyAndAddress
 */
async function timeKey([key, address]) {
  const { inTurn } = await import(address);
  const started = performance.now();
  dispatchEvent(new KeyboardEvent("keydown", { key }));
  await inTurn(() => document.body.offsetHeight);
  return (performance.now() - started) / 1000;
}

/** @param {number[]} times */
function median(times) {
  return times.sort((a, b) => a - b)[times.length >> 1];
}

const browser = await launchChromium();
const tabs = [];
for (const url of process.argv.slice(2)) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator("#score").waitFor();
  for (const key of ["a", "X", "Tab", "-", "1", "Enter"]) await page.keyboard.press(key);
  await idle(page);
  const time = (/** @type {string} */ key) =>
    page.evaluate(timeKey, /** @type {[string, string]} */ ([key, `${url}server.js`]));
  tabs.push({ page, time, opens: /** @type {number[]} */ ([]), saves: /** @type {number[]} */ ([]) });
}
for (let round = 0; round < ROUNDS; round++) {
  for (const { page, time, opens, saves } of tabs) {
    opens.push(await time("ArrowRight"));
    saves.push(await time("1"));
    await page.locator("#general .comment").waitFor();
    // A fast marker's pace, in which the tables are written too.
    await page.waitForTimeout(250);
  }
}
console.log(JSON.stringify(tabs.map(({ opens, saves }) => [median(opens), median(saves)])));
await browser.close();
