// Starting the system's Chromium, and waiting for the marking page.

/** @import {Page} from "playwright-core" */
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export function launchChromium() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Waits until the page has had the answer to every request, and to those that they led to.
 * @param {Page} page
 */
export function idle(page) {
  return page.evaluate(async (address) => {
    const { inTurn } = await import(address);
    for (let round = 0; round < 3; round++) await inTurn(() => new Promise((wake) => setTimeout(wake)));
  }, new URL("server.js", page.url()).href);
}
