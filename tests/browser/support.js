// A small graded class, its marking server, and a tab in headless Chromium.
// `cargo test --test cli browser` runs these tests, with the binary in WHYMARK.

/** @import {TestContext} from "node:test" */
/** @import {Page} from "playwright-core" */
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { idle, launchChromium } from "./chromium.js";

const WHYMARK = process.env.WHYMARK ?? "whymark";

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

const browser = await launchChromium();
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
    const deadline = Date.now() + 30_000;
    while (fs.existsSync(this.path("results/UNFINISHED.txt"))) {
      assert.ok(Date.now() < deadline, "the tables were never written");
      await new Promise((wake) => setTimeout(wake, 20));
    }
  }

  /**
   * Starts `whymark mark`, and opens its page.
   * @param {TestContext} test
   * @param {string[]} flags
   */
  async mark(test, flags = []) {
    const server = spawn(WHYMARK, ["mark", "results", "--no-open", ...flags], { cwd: this.folder });
    const exited = once(server, "exit");
    const stop = (/** @type {NodeJS.Signals} */ signal = "SIGINT") => server.kill(signal) && exited;
    test.after(() => stop("SIGKILL"));
    const url = String(await Promise.race([once(server.stdout, "data"), exited])).trim();
    return Object.assign(await openTab(test, url), { stop });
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
      await (key.startsWith("=") ? this.page.keyboard.insertText(key.slice(1)) : this.page.keyboard.press(key));
      await idle(this.page);
    }
  }

  /** @param {string | RegExp} name That of a button. The first is clicked. */
  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).first().click();
    await idle(this.page);
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.page.locator(selector).allTextContents()).join("|");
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
 */
export async function openTab(test, url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 640 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  await page.locator("#name bdi").waitFor();
  await idle(page);
  return new Tab(page, url);
}
