// Keeps V8's compiled form of the packages that Jest loads. Compiling them takes a third of its time.
// As a script, this runs Jest on a test of ours and writes the cache.
"use strict";

const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const v8 = require("node:v8");
const { Script } = require("node:vm");
const { linkPackages, requireThrough } = require("./whymark_suite.cjs");

/** Gives the scripts as they are compiled. V8 passes over data that does not fit a source. */
function compileWith(cached) {
  const [usual, scripts] = [Module.prototype._compile, new Map()];
  Module.prototype._compile = function (source, filename, ...rest) {
    const isPackage = filename.startsWith(process.env.WHYMARK_PACKAGES ?? "\0");
    // Only Node's own loader knows how to import a module.
    if (!isPackage || /\bimport\(|^#!|^(import|export) /m.test(source))
      return usual.call(this, source, filename, ...rest);
    const script = new Script(Module.wrap(source), { filename, cachedData: cached.get(filename) });
    const own = Object.assign((name) => this.require(name), Module.createRequire(filename));
    scripts.set(filename, script);
    return script.runInThisContext().call(this.exports, this.exports, own, this, filename, path.dirname(filename));
  };
  return scripts;
}

async function write(output) {
  const scripts = compileWith(new Map());
  linkPackages();
  const options = { _: ["whymark.test.js"], runTestsByPath: true, runInBand: true, watchman: false, cache: false };
  await requireThrough("jest", "@jest/core").runCLI(options, ["."]);
  writeFileSync(output, v8.serialize(new Map([...scripts].map(([name, script]) => [name, script.createCachedData()]))));
  process.exit(0);
}

// V8 refuses data that was made under other flags. The heap has its limit already, and keeps it.
v8.setFlagsFromString("--max-old-space-size=0");

const stored = path.join(__dirname, "code-cache");
if (require.main === module) write(process.argv[2]);
else if (existsSync(stored)) compileWith(v8.deserialize(readFileSync(stored)));
