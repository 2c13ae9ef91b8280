// What the harnesses of node:test and Jest share. `languages/suite/protocol.rs` has the protocol.
"use strict";

// Tests mock these, so the functions themselves are kept.
const { closeSync, openSync, readFileSync, readSync, symlinkSync, writeSync } = require("node:fs");
const { createRequire } = require("node:module");
const { inspect, stripVTControlCharacters, types } = require("node:util");
const path = require("node:path");

const FRAME_BYTES = 480;
const MAX_FIELD_CHARACTERS = 8000;
const exit = process.reallyExit.bind(process);
const top = process.cwd();

/** A program that reads its standard input must not get the lines that begin each turn. */
function openTurns() {
  try {
    const turns = openSync("/proc/self/fd/0", "r");
    closeSync(0);
    openSync("/dev/null", "r");
    return turns;
  } catch {
    return 0;
  }
}

/** Node makes a pipe non-blocking once a stream uses it. */
function whenReady(attempt) {
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      if (error.code !== "EAGAIN") exit(0);
    }
  }
}

function readRequest(file) {
  const data = readFileSync(file);
  const records = [[]];
  for (let at = 0; at < data.length; ) {
    if (data[at] === 10) {
      records.push([]);
      at += 1;
    } else {
      const colon = data.indexOf(":", at);
      at = colon + 1 + Number(data.toString("latin1", at, colon));
      records.at(-1).push(data.toString("utf8", colon + 1, at));
    }
  }
  return records.slice(0, -1);
}

/** The file, line and function of each frame, innermost first. */
function framesOf(stack) {
  const place = /^\s+at (?:async )?(?:(.*?) \()?(.*?):(\d+):\d+\)?$/gm;
  return [...String(stack).matchAll(place)].flatMap(([, name = "", file, line]) => [
    file.startsWith("file://") ? require("node:url").fileURLToPath(file) : file,
    line,
    name.endsWith("<anonymous>") ? "" : name.replace(/^(Object|Module|exports)\./, ""),
  ]);
}

function show(value, other) {
  const isText = [value, other].every((one) => typeof one === "string" && one.includes("\n"));
  return isText ? value : inspect(value, { depth: 8, breakLength: 100, maxArrayLength: 200 });
}

/** Modules of either kind find the spec's packages in the current folder. */
function linkPackages() {
  if (process.env.WHYMARK_PACKAGES) symlinkSync(process.env.WHYMARK_PACKAGES, "node_modules", "junction");
}

/** The last of these packages, each as the one before it finds it. */
function requireThrough(...names) {
  const resolve = (user, name) => createRequire(user).resolve(name);
  return require(names.reduce(resolve, __filename));
}

/** One run of the tests. No student's code may run until `begin`. */
class Suite {
  #turns = openTurns();
  #marker = `\x01${this.#readTurn()}`;
  #guarded = [];
  #isOpen = false;

  constructor() {
    const [files, students, ids] = readRequest(process.env.WHYMARK_REQUEST);
    delete process.env.WHYMARK_REQUEST;
    this.files = files;
    this.students = new Set(students.map((place) => path.join(top, place)));
    this.ids = ids && new Set(ids);
    linkPackages();
  }

  #readTurn() {
    const line = Buffer.alloc(64);
    const length = whenReady(() => readSync(this.#turns, line));
    if (length === 0) exit(0);
    return line.toString("latin1", 0, length).trim();
  }

  #sendFrame(piece) {
    const length = piece.length.toString(16).padStart(4, "0");
    whenReady(() => writeSync(2, Buffer.concat([Buffer.from(this.#marker + length), piece])));
  }

  send(...fields) {
    const encoded = fields.map((field) => Buffer.from(String(field).slice(0, MAX_FIELD_CHARACTERS)));
    const parts = encoded.flatMap((field) => [Buffer.from(`${field.length}:`), field]);
    const record = Buffer.concat([...parts, Buffer.from("\n")]);
    for (let start = 0; start < record.length; start += FRAME_BYTES) {
      this.#sendFrame(record.subarray(start, start + FRAME_BYTES));
    }
  }

  endTurn(...fields) {
    this.send(...fields);
    this.#sendFrame(Buffer.alloc(0));
    this.#readTurn();
  }

  begin() {
    // Enough frames to tell which calls repeat in an overflow.
    Error.stackTraceLimit = 100;
    process.on("exit", () => {
      if (!this.#isOpen) this.finish();
      this.send("exit", "", "", ...framesOf(new Error().stack));
    });
    this.offerUnfit(globalThis);
    this.endTurn("ready");
  }

  /** `exports.rs` puts calls of this in place of what a module lacks. */
  offerUnfit(globals) {
    const unfit = (why) => {
      this.send("unfit", why);
      throw new ReferenceError(why);
    };
    Object.defineProperty(globals, Symbol.for("whymark.unfit"), { value: unfit });
  }

  /** Node does not say where the syntax error of a module is, but its check does. */
  loadingError(error) {
    const scripts = error?.name === "SyntaxError" ? [...this.students].filter((own) => /\.[cm]?js$/.test(own)) : [];
    for (const script of scripts) {
      const input = readFileSync(script, "utf8");
      const isModule = /^\s*(import|export)\b(?!\()/m.test(input);
      const options = ["--check", `--input-type=${isModule ? "module" : "commonjs"}`];
      const { stderr } = require("node:child_process").spawnSync(process.execPath, options, {
        input,
        encoding: "utf8",
      });
      const [, line] = /^\[stdin\]:(\d+)/.exec(stderr) ?? [];
      if (line && stderr.includes(error.message))
        return this.send("unparsed", error.name, error.message, script, line, "");
    }
    this.exception(error);
  }

  /** A test fails if one of these functions is replaced. */
  guard(label, owner, names = Object.keys(owner)) {
    for (const name of names.filter((own) => typeof owner[own] === "function")) {
      this.#guarded.push([`${label}${name}`, owner, name, owner[name]]);
    }
  }

  wants(id) {
    return !this.ids || this.ids.has(id);
  }

  wantsAny(prefix) {
    return !this.ids || [...this.ids].some((id) => id.startsWith(prefix));
  }

  openScope(prefix) {
    this.#isOpen = true;
    this.endTurn("scope", prefix);
  }

  /** `stack` is from the call that declared the test. */
  openTest(file, name, stack) {
    const frames = framesOf(stack);
    const at = frames.findIndex((field, index) => index % 3 === 0 && isOwn(field));
    const [source, line] = at < 0 ? [file, ""] : frames.slice(at);
    this.#isOpen = true;
    this.endTurn("test", `${file}::${name}`, name, "", file, source, "", line);
  }

  /** `compared` is the expected value and the actual one. */
  assertion(message, stack, compared) {
    this.send("asserted", "", stripVTControlCharacters(message), ...framesOf(stack));
    if (compared) this.send("values", show(...compared), show(...[...compared].reverse()));
  }

  exception(error) {
    if (!types.isNativeError(error) && !(error instanceof Error)) return this.send("threw", "thrown", inspect(error));
    if (error.code !== "ERR_ASSERTION") return this.send("threw", error.name, error.message, ...framesOf(error.stack));
    const isEquality = ["==", "strictEqual", "deepEqual", "deepStrictEqual"].includes(error.operator);
    const message = isEquality && error.generatedMessage ? "" : error.message;
    this.assertion(message.replace(/:\n\n\s+/, ": ").trim(), error.stack, isEquality && [error.expected, error.actual]);
  }

  /** Ends a test with "passed" or "skipped", or a scope or a failed test with nothing. */
  close(verdict) {
    const changed = this.#guarded.find(([, owner, name, value]) => owner[name] !== value);
    if (changed) this.send("tampered", changed[0]);
    if (verdict) this.send(verdict);
    this.#isOpen = false;
    this.endTurn("end");
  }

  finish() {
    this.endTurn("finished");
    exit(0);
  }
}

function isOwn(file) {
  return file.startsWith(top) && !file.includes("node_modules");
}

/** Gives each title a name that no other in its block has. */
function numberer() {
  const counts = new Map();
  return (title) => {
    counts.set(title, (counts.get(title) ?? 0) + 1);
    return counts.get(title) === 1 ? title : `${title} (${counts.get(title)})`;
  };
}

module.exports = { Suite, linkPackages, numberer, requireThrough };
