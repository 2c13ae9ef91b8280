// Makes calls in one process, as `languages/build/call_server.rs` says. Each gets JavaScript's own globals afresh.
//
// It serves only a call that returns soon and uses nothing of Node. Any other is left to a process of its own.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const util = require("node:util");
const vm = require("node:vm");

// Globals are slow to look up in a context, so a longer call could pass its limit here alone.
const MAX_MILLISECONDS = 50;
const ASYNCHRONOUS = /\b(async|await|Promise|import)\b/;

const [top, entry, requests] = process.argv.slice(2);
const { work, describe, wantedNames, filesToLoad, withLookUp } = require(top + entry);
const ofLanguage = vm.runInNewContext("Object.getOwnPropertyNames(globalThis)");
const ofNode = Object.getOwnPropertyNames(globalThis).filter((name) => !ofLanguage.includes(name));
const timed = vm.createContext();
const runTimed = new vm.Script("step()");

class Call {
  constructor() {
    // It is set as well as thrown, since the student's code may catch the error.
    this.needsNode = false;
    this.printed = "";
    this.refuse = () => {
      this.needsNode = true;
      throw new Error();
    };
    const log = (...items) => {
      if (items.some((item) => Object(item) === item)) this.refuse();
      this.printed += `${util.format(...items)}\n`;
    };
    const globals = {
      console: new Proxy({}, { get: (_, name) => (name === "log" ? log : this.refuse()), set: this.refuse }),
    };
    for (const name of ofNode) Object.defineProperty(globals, name, { get: this.refuse, set: this.refuse });
    this.context = vm.createContext(globals);
    this.require = Object.assign(() => this.refuse(), { main: {} });
  }

  compile(code, parameters) {
    if (ASYNCHRONOUS.test(code)) this.refuse();
    return vm.compileFunction(code, parameters, { parsingContext: this.context });
  }

  load(file) {
    const script = { exports: this.compile("return {}")(), parent: {} };
    script.attempt = (code) => {
      try {
        return code();
      } catch {
        return this.refuse();
      }
    };
    const run = this.compile(withLookUp(work.scripts[file] ?? this.refuse()), [
      "exports",
      "require",
      "module",
      "__filename",
      "__dirname",
    ]);
    run.call(script.exports, script.exports, this.require, script, top + file, path.dirname(top + file));
    return script;
  }

  make(setup, call) {
    const wanted = wantedNames(work, setup, call);
    const loaded = Object.fromEntries([...new Set(filesToLoad(work, wanted))].map((file) => [file, this.load(file)]));
    const values = wanted.map((name) => {
      const script = loaded[work.owners[name]];
      return script.exports?.[name] ?? script.lookUp(name) ?? this.refuse();
    });
    this.printed = "";
    const value = this.compile(`{ ${setup}\n;return (${call}\n); }`, ["require", ...wanted])(this.require, ...values);
    if (typeof value?.then === "function") this.refuse();
    return describe(value, this.compile("return Object.prototype")());
  }
}

// Gives the exit code, or a word.
function serve() {
  const [setup, expression] = fs.readFileSync(`${requests}arguments`, "utf8").split("\0");
  const call = new Call();
  timed.step = () => call.make(setup, expression);
  try {
    const result = runTimed.runInContext(timed, { timeout: MAX_MILLISECONDS });
    if (call.needsNode || call.printed.length > 4096) return "refused";
    fs.writeFileSync("whymark-result", result);
    fs.writeSync(1, call.printed);
    return "0";
  } catch {
    return "refused";
  }
}

function endTurn(token, ...fields) {
  const record = `${fields.map((field) => `${field.length}:${field}`).join("")}\n`;
  fs.writeSync(2, `\x01${token}${record.length.toString(16).padStart(4, "0")}${record}\x01${token}0000`);
}

function nextToken() {
  const line = Buffer.alloc(64);
  return line.toString("utf8", 0, fs.readSync(0, line)).trim();
}

endTurn(nextToken(), "ready");
for (let token = nextToken(); token; token = nextToken()) endTurn(token, "ended", serve(), "0", "0");
