// A small graded class, its marking server, and a tab in a headless browser.
// `cargo test --test cli browser` runs these tests, with the binary in WHYMARK. BROWSER may be `firefox`.

/** @import {TestContext} from "node:test" */
/** @import {BrowserContext, Page} from "playwright-core" */
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { idle, launchChromium, launchFirefox } from "./browsers.js";
import { installControls } from "./controls.js";

const WHYMARK = process.env.WHYMARK ?? "whymark";
const SLOW_LINK_MILLISECONDS = 200;
/** A marker's pause between two keys, by the page's clock. */
const PAUSE_MILLISECONDS = 2000;
/** Only a failing test waits this long. */
const TIMEOUT_MILLISECONDS = 120_000;

const SPEC = `
format = 1
name = "mean"
criteria = [
  { name = "Small", points = 40, cases = "small.in" },
  { name = "Empty", points = 20, cases = "empty.in" },
  { name = "Large", points = 30, cases = "large.in", hidden = true },
  { name = "Style", points = 10, manual = true },
]
`;

export const RIGHT = `# By Ann Example
def mean(numbers):
    if not numbers:
        return 0
    return sum(numbers) // len(numbers)

print(mean([int(word) for word in input().split()]))
`;
/** Crashes on line 2 for the empty case, and scores 70. */
export const UNGUARDED = `def mean(numbers):
    return sum(numbers) // len(numbers)

print(mean([int(word) for word in input().split()]))
`;

const FILES = {
  "spec/whymark.toml": SPEC,
  "spec/small.in": "2 4\n",
  "spec/small.out": "3\n",
  "spec/empty.in": "\n",
  "spec/empty.out": "0\n",
  "spec/large.in": "70701 70703\n",
  "spec/large.out": "70702\n",
  "class/ann/mean.py": RIGHT,
  "class/ann/notes.md": "I guard against an empty list.\n",
  "class/bo/mean.py": UNGUARDED,
  "class/cy/mean.py": `# Cy's\n\n${UNGUARDED}`,
  "class/di.zip": "damaged",
  "book.csv": "student,name,Lab\nann,Ann Example,\nbo,Bo Sample,\ncy,Cy Müster,\ndi,Di Demo,\ned,Ed Absent,\n",
};

const browser = await (process.env.BROWSER === "firefox" ? launchFirefox() : launchChromium());
const top = fs.mkdtempSync(path.join(os.tmpdir(), "marking-"));
after(async () => {
  await browser.close();
  fs.rmSync(top, { recursive: true });
});

export class Course {
  /** @param {string} [source] A folder to copy. */
  constructor(source) {
    this.folder = fs.mkdtempSync(path.join(top, "course-"));
    if (source) fs.cpSync(source, this.folder, { recursive: true });
  }

  /** @param {string} name */
  path(name) {
    return path.join(this.folder, name);
  }

  /** @param {string} name */
  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  /**
   * @param {string} name
   * @param {string} contents
   */
  write(name, contents) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), contents);
  }

  /** @param {string} line */
  whymark(line) {
    const ran = spawnSync(WHYMARK, line.split(" "), { cwd: this.folder, encoding: "utf8" });
    assert.equal(ran.status, 0, ran.stderr);
    return ran.stdout;
  }

  /** Such as "ann=90 bo=70", from grades.csv. */
  scores() {
    const rows = this.read("results/grades.csv").trim().split("\n").slice(1);
    return rows.map((row) => row.split(",", 2).join("=")).join(" ");
  }

  /** Waits until the reports and tables show every mark. */
  async published() {
    const deadline = Date.now() + TIMEOUT_MILLISECONDS;
    while (fs.existsSync(this.path("results/UNFINISHED.txt"))) {
      assert.ok(Date.now() < deadline, "the tables were never written");
      await new Promise((wake) => setTimeout(wake, 20));
    }
  }

  /**
   * Starts `whymark mark`, and opens its page.
   * @param {TestContext} test
   * @param {string[]} flags
   * @param {BrowserContext} [profile]
   */
  async mark(test, flags = [], profile = undefined) {
    const server = spawn(WHYMARK, ["mark", "results", "--no-open", ...flags], { cwd: this.folder });
    const exited = once(server, "exit");
    const stop = (/** @type {NodeJS.Signals} */ signal = "SIGINT") => server.kill(signal) && exited;
    test.after(() => stop("SIGKILL"));
    const url = String(await Promise.race([once(server.stdout, "data"), exited])).trim();
    return Object.assign(await openTab(test, url, profile), { stop });
  }
}

const graded = new Course();
for (const [name, contents] of Object.entries(FILES)) graded.write(name, contents);
graded.whymark("grade ./spec class --out results --gradebook book.csv --column Lab --out-of 100");

/** Ann is right, Bo and Cy crash in the same way, and Di's archive is damaged. */
export function gradedCourse() {
  return new Course(graded.folder);
}

class Tab {
  /**
   * @param {Page} page
   * @param {string} url
   */
  constructor(page, url) {
    this.page = page;
    this.url = url;
  }

  /**
   * Presses each key, or types what follows a `=`, and lets the page finish after each.
   * @param {string[]} keys
   */
  async press(...keys) {
    for (const key of keys) {
      await this.pause(PAUSE_MILLISECONDS);
      await (key.startsWith("=") ? this.page.keyboard.insertText(key.slice(1)) : this.page.keyboard.press(key));
      await idle(this.page);
    }
  }

  /** @param {number} milliseconds By the page's clock, which moves in no other way. */
  async pause(milliseconds) {
    await this.page.evaluate(`controls.now += ${milliseconds}`);
  }

  /** Until `controls.open()`. */
  async holdAnswers() {
    await this.page.evaluate("void (controls.gate = new Promise((open) => Object.assign(controls, { open })))");
  }

  /**
   * Presses or types as `press` does, but at once, and all before the server has answered anything.
   * From then on the link is slow.
   * @param {string[]} keys
   */
  async typeAhead(...keys) {
    await this.pause(PAUSE_MILLISECONDS);
    await this.holdAnswers();
    for (const key of keys) {
      await (key.startsWith("=") ? this.page.keyboard.type(key.slice(1)) : this.page.keyboard.press(key));
    }
    await this.page.evaluate(`controls.delay = ${SLOW_LINK_MILLISECONDS}; controls.open()`);
    await idle(this.page);
  }

  /** @param {string | RegExp} name That of a button. The first is clicked. */
  async click(name) {
    await this.pause(PAUSE_MILLISECONDS);
    await this.page.getByRole("button", { name, exact: true }).first().click();
    await idle(this.page);
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.page.locator(selector).allTextContents()).join("|");
  }

  /** @param {string} label That of a field. */
  value(label) {
    return this.page.getByLabel(label, { exact: true }).inputValue();
  }

  /**
   * Waits for this text, which may come with the page's next poll.
   * @param {string} selector
   * @param {string | RegExp} hasText
   */
  async shows(selector, hasText) {
    await this.page.locator(selector, { hasText }).first().waitFor();
  }
}

/**
 * The test fails if the page throws, or asks any other server for anything.
 * @param {TestContext} test
 * @param {string} url
 * @param {BrowserContext} [profile] That of another tab. Without it, this is another marker's browser.
 */
export async function openPage(test, url, profile) {
  const context = profile ?? (await browser.newContext({ viewport: { width: 1280, height: 640 } }));
  context.setDefaultTimeout(TIMEOUT_MILLISECONDS);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  const isOwn = (/** @type {URL} */ asked) => asked.protocol === "data:" || asked.origin === new URL(url).origin;
  // Firefox looks for an icon by itself, and reports that a page's policy forbids it.
  page.on("pageerror", (error) => /\/favicon\.ico /.test(String(error)) || faults.push(String(error)));
  page.on("request", (request) => isOwn(new URL(request.url())) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(installControls);
  await page.goto(url);
  return new Tab(page, url);
}

/**
 * The same for the marking page, once it shows a student.
 * @param {TestContext} test
 * @param {string} url
 * @param {BrowserContext} [profile]
 */
export async function openTab(test, url, profile) {
  const tab = await openPage(test, url, profile);
  await tab.page.locator("#name bdi").waitFor();
  await idle(tab.page);
  return tab;
}
