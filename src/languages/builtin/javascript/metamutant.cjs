// Runs versions of a program one after another, as `languages/metamutant.rs` says.
"use strict";

const fs = require("fs");
const Module = require("module");
const path = require("path");
const { Readable } = require("stream");

const STOP = new Error("stopped");
const STDIN = [0, "/dev/stdin"];
const { readFileSync, readSync, writeSync } = fs;
const [maxSteps, maxBytes, isTyped, numbers, ...collect] = readFileSync("whymark-request", "utf8").split("\n");
const input = readFileSync("whymark-input");

// What the version that is running has done. `end` is set once, since it may catch STOP.
let run;

function stop(end) {
  run.end ??= end;
  throw STOP;
}

function print(text) {
  run.output.push(Buffer.from(text));
  run.bytes += text.length;
  if (run.bytes > Number(maxBytes)) stop("limit");
  return true;
}

function replaceSurroundings() {
  globalThis.whymarkStep = (mark) => {
    if (run.end !== undefined || ++run.steps > Number(maxSteps)) stop("limit");
    run.lines?.add(mark);
  };
  process.exit = (code) => stop(String(code ?? process.exitCode ?? 0));
  process.stdout.write = print;
  process.stderr.write = () => true;
  Object.defineProperty(process, "stdin", {
    get() {
      run.stdin ??= Object.assign(Readable.from([input], { objectMode: false }), { fd: 0 });
      return run.stdin;
    },
  });
  fs.readFileSync = (file, options) => readFileSync(STDIN.includes(file) ? "whymark-input" : file, options);
  fs.readSync = (file, buffer, start, length, position) => {
    if (file !== 0) return readSync(file, buffer, start, length, position);
    const count = input.copy(buffer, start, run.read, run.read + (length ?? buffer.length));
    run.read += count;
    return count;
  };
  process.on("uncaughtException", () => {
    run.end ??= "crash";
  });
}

function report(number) {
  const end = run.end ?? String(process.exitCode ?? 0);
  const output = end === "limit" ? "" : Buffer.concat(run.output);
  const fields = [number, end, String(run.steps), output, "", [...(run.lines ?? [])].join(" ")];
  for (const name of collect.filter((name) => name && fs.existsSync(name))) {
    fields.push(name, readFileSync(name).subarray(0, Number(maxBytes)));
    fs.rmSync(name);
  }
  const encoded = fields.map((field) => Buffer.from(field));
  const parts = encoded.flatMap((field) => [Buffer.from(`${field.length}:`), field]);
  const record = Buffer.concat([...parts, Buffer.from("\n")]);
  for (let done = 0; done < record.length; ) done += writeSync(1, record, done);
}

// `texts` has a version's number, a path and its text: for version 0 of each file, and else of the edited one.
function main(entry, texts) {
  // Nothing here tells when a program waits for a line.
  if (isTyped === "1") return;
  const pending = numbers.split(" ");
  const globals = new Set(Object.keys(globalThis)).add("whymarkStep");
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (saved, file) {
    const isOwn = ([number, name]) => [0, Number(pending[0])].includes(number) && path.join(__dirname, name) === file;
    return compile.call(this, texts.findLast(isOwn)?.[2] ?? saved, file);
  };
  const start = () => {
    run = { output: [], bytes: 0, steps: 0, read: 0, lines: pending[0] === "0" ? new Set() : undefined };
    process.exitCode = undefined;
    for (const name of Object.keys(require.cache)) delete require.cache[name];
    for (const name of Object.keys(globalThis)) if (!globals.has(name)) delete globalThis[name];
    setImmediate(() => Module._load(path.join(__dirname, entry), null, true));
  };
  replaceSurroundings();
  // A version is over when nothing that it started is left to run.
  process.on("beforeExit", () => {
    if (pending.length > 0) report(pending.shift());
    if (pending.length > 0) start();
  });
  start();
}
