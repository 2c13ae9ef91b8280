// Starts Jest in this process. Jest then loads this file again, as the runner of each file of tests.
"use strict";

const path = require("node:path");
const { Suite, numberer, requireThrough } = require("./whymark_suite.cjs");
require("./whymark_code_cache.cjs");

const suite = new Suite();
const EQUALITIES = ["toBe", "toEqual", "toStrictEqual"];

/** Names every test, and skips those that were not asked for. A block of such tests runs no hooks. */
function plan(block, file, prefix, names) {
  const number = numberer();
  for (const child of block.children) {
    const isStudents = [...suite.students].some((own) => child.asyncError?.stack?.includes(`${own}:`));
    const isTest = child.type === "test";
    const name = prefix + (isTest && !isStudents ? number(child.name) : child.name);
    if (!isTest) {
      plan(child, file, `${name} > `, names);
    } else if (!isStudents && suite.wants(`${file}::${name}`)) {
      names.set(child, name);
      child.concurrent = false;
    } else {
      child.mode = "skip";
    }
  }
  names.set(block, prefix);
}

function report(failure) {
  const [error, declaration] = Array.isArray(failure) ? failure : [failure];
  const result = error?.matcherResult;
  if (typeof error === "string" && error.startsWith("Exceeded timeout")) {
    suite.send("threw", "TestTimeout", error.split("\n")[0]);
  } else if (result || /^\s*expect[.(]/.test(error?.message)) {
    const isEquality = EQUALITIES.includes(result?.name) && !result.pass;
    const message = isEquality ? "" : error.message.trim().replace(/\n+/g, ", ").replace(/ +/g, " ");
    // The frames below a matcher's message may be those of an exception that it quotes.
    const stack = error.stack.slice(error.stack.indexOf(error.message) + error.message.length);
    suite.assertion(message, stack, isEquality && [result.expected, result.actual]);
  } else {
    // A test may import a module only when it runs.
    reportLoading(error ?? declaration);
  }
}

function listener(file, globals) {
  const names = new Map();
  const open = (test) => suite.openTest(file, names.get(test), test.asyncError?.stack);
  return (event, state) => {
    const { name, test, hook, describeBlock } = event;
    if (name === "setup") {
      suite.guard("expect's ", globals[Symbol.for("$$jest-matchers-object")].matchers);
    } else if (name === "run_start") {
      plan(state.rootDescribeBlock, file, "", names);
    } else if (name === "run_describe_start") {
      suite.openScope(`${file}::${names.get(describeBlock)}`);
    } else if (name === "hook_failure" && hook.type === "afterAll") {
      suite.openScope(`${file}::${names.get(hook.parent)}`);
      report(event.error);
      suite.close();
    } else if (name === "test_start" && names.has(test)) {
      open(test);
    } else if (["test_skip", "test_todo"].includes(name) && names.has(test)) {
      suite.close("skipped");
    } else if (name === "test_done" && names.has(test)) {
      if (test.errors.length) report(test.errors[0]);
      suite.close(test.errors.length ? undefined : "passed");
    }
  };
}

/** Babel puts the file and the place in its message. */
function reportLoading(error) {
  const [, file, message, line] = /^(?:SyntaxError: )?(.+?): (.*) \((\d+):\d+\)/.exec(error?.message) ?? [];
  if (error?.name === "SyntaxError" && line) suite.send("unparsed", error.name, message, file, line, "");
  else suite.loadingError(error);
}

module.exports = async function runFile(globalConfig, config, environment, runtime, testPath, ...rest) {
  const file = path.relative(".", testPath).replaceAll(path.sep, "/");
  const [own, listen] = [environment.handleTestEvent?.bind(environment), listener(file, environment.global)];
  environment.handleTestEvent = async (event, state) => {
    await own?.(event, state);
    listen(event, state);
  };
  suite.offerUnfit(environment.global);
  suite.openScope(`${file}::`);
  try {
    const circus = requireThrough("jest", "@jest/core", "jest-config", "jest-circus/runner");
    return await (circus.default ?? circus)(globalConfig, config, environment, runtime, testPath, ...rest);
  } catch (error) {
    reportLoading(error);
    throw error;
  } finally {
    suite.close();
  }
};

async function main() {
  let jest;
  try {
    jest = requireThrough("jest", "@jest/core");
  } catch (error) {
    if (error.code !== "MODULE_NOT_FOUND") throw error;
    suite.endTurn("absent", "Jest");
  }
  suite.guard("assert.", require("node:assert"));
  suite.begin();
  const files = suite.files.filter((file) => suite.wantsAny(`${file}::`));
  const options = {
    _: files,
    runTestsByPath: true,
    runInBand: true,
    ci: true,
    bail: false,
    coverage: false,
    watchman: false,
    cache: false,
    testRunner: __filename,
    reporters: [path.join(__dirname, "whymark_silent.cjs")],
    // What a test prints is then written at once, and not after its file.
    verbose: true,
  };
  suite.openScope("");
  const { results } = await jest.runCLI(options, ["."]);
  // A file that fails before its runner starts has a fault in the tests' settings.
  const failure = results.testResults.find((one) => one.testExecError)?.testExecError;
  if (failure && !suite.ids) {
    suite.openScope("");
    suite.send("threw", "Error", failure.message);
  }
  suite.close();
  suite.finish();
}

main().catch((error) => {
  suite.send("threw", "Jest", String(error?.message).replace(/\s+/g, " "));
  suite.close();
  suite.finish();
});
