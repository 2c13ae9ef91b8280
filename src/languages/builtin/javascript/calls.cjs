// Makes one call on a student's code, and writes what came of it as `languages/call_script.rs` says.
"use strict";

const fs = require("fs");
const path = require("path");
const { types } = require("util");

const MAX_DEPTH = 100;
const MAX_CHARACTERS = 500000;

class Unsupported extends Error {}

function withLookUp(source) {
  const strict = /^\s*(\/\/.*\s*|\/\*[^]*?\*\/\s*)*["']use strict["']/.test(source) ? '"use strict";' : "";
  return `${strict}module.lookUp = (__name) => eval(__name);${source.replace(/^#!/, "//")}`;
}

// Gives a function that looks a name up in the file, whether or not a script exports it.
async function load(file, source) {
  if (source === undefined) {
    const exported = await import(require("url").pathToFileURL(file));
    return (name) => exported[name] ?? (exported.default?.name === name ? exported.default : undefined);
  }
  const script = new module.constructor(file, module);
  script.filename = file;
  script.paths = module.constructor._nodeModulePaths(path.dirname(file));
  // For `guard` in calls.rs.
  script.attempt = (code, otherwise) => {
    try {
      return code();
    } catch (error) {
      console.error(`Passed over at the top level of ${path.basename(file)}: ${String(error).split("\n")[0]}`);
      return otherwise;
    }
  };
  script._compile(withLookUp(source), file);
  return (name) => {
    try {
      return script.exports?.[name] ?? script.lookUp(name);
    } catch {
      return undefined;
    }
  };
}

async function quietly(work) {
  const { stdout, exit } = process;
  const { write } = stdout;
  stdout.write = () => true;
  process.exit = () => {
    throw new Error("process.exit");
  };
  try {
    return await work();
  } finally {
    stdout.write = write;
    process.exit = exit;
  }
}

function literal(value, outer, budget) {
  if (budget.left < 0) throw new Unsupported(`a value of over ${MAX_CHARACTERS} characters`);
  if (typeof value === "function" || typeof value === "symbol") throw new Unsupported(`a ${typeof value}`);
  if (value === null || typeof value !== "object") {
    const text = typeof value === "string" ? JSON.stringify(value) : String(value);
    budget.left -= text.length + 2;
    return text;
  }
  if (outer.includes(value)) throw new Unsupported("a value that contains itself");
  if (outer.length === MAX_DEPTH) throw new Unsupported(`a value that is nested over ${MAX_DEPTH} deep`);
  budget.left -= 2;
  const inner = (item) => literal(item, [...outer, value], budget);
  const list = (items) => `[${Array.from(items, inner).join(", ")}]`;
  if (Array.isArray(value) || types.isTypedArray(value)) return list(value);
  if (types.isSet(value)) return `new Set(${list(value)})`;
  if (types.isMap(value)) return `new Map(${list(value)})`;
  if (![budget.plain, null].includes(Object.getPrototypeOf(value))) {
    throw new Unsupported(`an object of the class ${value.constructor?.name}`);
  }
  return `{${Object.entries(value).map(([key, item]) => `${inner(key)}: ${inner(item)}`).join(", ")}}`;
}

// `plain` is the prototype of plain objects where the value was made.
function describe(value, plain = Object.prototype) {
  try {
    const text = literal(value, [], { left: MAX_CHARACTERS, plain });
    if (text.length > MAX_CHARACTERS) throw new Unsupported(`a value of over ${MAX_CHARACTERS} characters`);
    return `returned\n${text}`;
  } catch (error) {
    if (error instanceof Unsupported) return `unsupported\n${error.message}`;
    throw error;
  }
}

// A missing function must not pass for one that throws.
function describeError(error) {
  const isFromTheCall = /^.*\n\s+at .*\(eval at main /.test(String(error?.stack));
  if (isFromTheCall && / is not (defined|a function|a constructor)$/.test(error.message)) {
    return `unfit\n${error.message}`;
  }
  const names = [];
  for (let type = Object(error); (type = Object.getPrototypeOf(type)); ) names.push(type.constructor?.name);
  return `raised\n${names.join(" ")}`;
}

function wantedNames({ owners }, setup, call) {
  const words = new Set(`${setup} ${call}`.match(/[\p{L}\p{N}_$]+/gu));
  return [...words].filter((word) => Object.hasOwn(owners, word));
}

function filesToLoad({ owners, subject }, wanted) {
  return wanted.length ? wanted.map((name) => owners[name]) : [subject];
}

function start(work) {
  if (require.main === module) main(work);
  else module.exports = { work, describe, wantedNames, filesToLoad, withLookUp };
}

async function main(work) {
  const { owners, scripts } = work;
  const [setup, call] = process.argv.splice(2);
  // Opened first, since the student's code may change the current folder.
  const result = fs.openSync("whymark-result", "w");
  const wanted = wantedNames(work, setup, call);
  const loaded = {};
  for (const file of filesToLoad(work, wanted)) {
    let top = module.path;
    while (!fs.existsSync(path.join(top, file)) && top !== path.dirname(top)) top = path.dirname(top);
    loaded[file] ??= await quietly(() => load(path.join(top, file), scripts[file]));
  }
  const found = wanted.map((name) => [name, loaded[owners[name]](name)]);
  const names = Object.fromEntries(found.filter(([, value]) => value !== undefined));
  // The inner block lets the setup declare a name that the student's file has too.
  const body = `{ ${setup}\n;return async () => (${call}\n); }`;
  const prepare = new (async () => {}).constructor("require", ...Object.keys(names), body);
  const makeCall = await prepare(require, ...Object.values(names));
  let value;
  try {
    value = await makeCall();
  } catch (error) {
    fs.writeSync(result, describeError(error));
    throw error;
  }
  fs.writeSync(result, describe(value));
  // A prompt or a timer of the student's may still be waiting.
  process.stdout.write("", () => process.exit(0));
}
