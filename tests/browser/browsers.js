// Starting the system's Chromium or Firefox, and waiting for the marking page.

/** @import {Page} from "playwright-core" */
import { execFileSync } from "node:child_process";
import { chromium, firefox } from "playwright-core";

/** With these Firefox looks nothing up and calls nobody. Playwright sees to that for Chromium. */
const OFFLINE_FIREFOX = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

/** @param {string} command */
function locate(command) {
  return execFileSync("sh", ["-c", command], { encoding: "utf8" }).trim();
}

export function launchChromium() {
  return chromium.launch({ executablePath: locate("command -v chromium"), args: ["--disable-gpu", "--disable-quic"] });
}

/** Playwright 1.65 and later send a command that Firefox ESR 153 lacks, so package.json keeps to 1.64. */
export function launchFirefox() {
  const executablePath = locate("command -v firefox-esr || command -v firefox");
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs: OFFLINE_FIREFOX });
}

/**
 * Waits until the page has had the answer to every request, and has dealt with every key.
 * @param {Page} page
 */
export function idle(page) {
  return page.evaluate(async (address) => {
    const { inBackground } = await import(`${address}server.js`);
    const { isHoldingKeys } = await import(`${address}typeahead.js`);
    do await inBackground(() => new Promise((wake) => setTimeout(wake)));
    while (isHoldingKeys());
  }, new URL(".", page.url()).href);
}
