// Loaded before a student's program. Reports an uncaught exception over the channel.
"use strict";

const FRAME_BYTES = 480;
const marker = "\x01" + process.env.WHYMARK_CHANNEL;

function report(fields) {
  const encoded = fields.map((field) => Buffer.from(String(field).slice(0, 2000)));
  const parts = encoded.flatMap((field) => [Buffer.from(`${field.length}:`), field]);
  const record = Buffer.concat([...parts, Buffer.from("\n")]);
  for (let start = 0; start < record.length; start += FRAME_BYTES) {
    const piece = record.subarray(start, start + FRAME_BYTES);
    const length = piece.length.toString(16).padStart(4, "0");
    process.stderr.write(Buffer.concat([Buffer.from(marker + length), piece]));
  }
}

function frames(error) {
  const place = /^\s+at (?:async )?(?:(.*?) \()?(.*?):(\d+):\d+\)?$/gm;
  return [...String(error.stack).matchAll(place)].flatMap(([, name = "", file, line]) => [
    file.startsWith("file://") ? require("url").fileURLToPath(file) : file,
    line,
    name.endsWith("<anonymous>") ? "" : name,
  ]);
}

// The usual way to read all the input names a file that Windows lacks.
if (process.platform === "win32") {
  const fs = require("fs");
  const { readFileSync } = fs;
  fs.readFileSync = (file, options) => readFileSync(file === "/dev/stdin" ? 0 : file, options);
}
if (process.env.WHYMARK_TYPED) require("./typed.cjs");

// Enough frames to tell which calls repeat in an overflow.
Error.stackTraceLimit = 100;

process.on("uncaughtException", (error) => {
  if (process.listenerCount("uncaughtException") > 1) return;
  const isError = error instanceof Error;
  report(isError ? ["threw", error.name, error.message, ...frames(error)] : ["threw", "thrown", error]);
  process.exit(1);
});
