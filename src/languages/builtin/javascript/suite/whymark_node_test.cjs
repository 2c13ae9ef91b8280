// Loaded before a file of node:test's tests. Node's events come too late to limit each test apart,
// so this wraps the two methods that begin and end one.
"use strict";

const assert = require("node:assert");
const { createHook } = require("node:async_hooks");
const { Suite, numberer } = require("./whymark_suite.cjs");

const suite = new Suite();
const [file] = suite.files;
/** For each block that has begun: what the names of its tests begin with, and their numberer. */
const blocks = new Map();
const stacks = new WeakMap();
const wrapped = new Set();
let running = null;
let hasBegun = false;

function nameOf(test) {
  const { prefix, number } = blocks.get(test.parent);
  return prefix + number(test.name);
}

function begin(test) {
  if (!blocks.has(test.parent) || test.hookType) return;
  const isStudents = suite.students.has(test.loc?.file?.replace(/^file:\/\//, ""));
  const name = isStudents ? "" : nameOf(test);
  hasBegun = true;
  if (test.constructor.name === "Suite") {
    blocks.set(test, { prefix: `${name} > `, number: numberer() });
    test.concurrency = 1;
    if (!isStudents && suite.wantsAny(`${file}::${name} > `)) return suite.openScope(`${file}::${name} > `);
    [test.hooks.before, test.hooks.after] = [[], []];
  } else if (!isStudents && suite.wants(`${file}::${name}`)) {
    running = test;
    suite.openTest(file, name, stacks.get(test));
  } else {
    [test.skipped, test.fn] = [true, () => {}];
  }
}

/** A test fails through its first subtest that does. */
function report(test, labels = []) {
  const failed = test.subtests.find((one) => one.error && !one.isTodo);
  const { error } = test;
  if (failed && error?.failureType === "subtestsFailed") return report(failed, [...labels, failed.name]);
  if (labels.length) suite.send("subtest", labels.join(" > "));
  if (error?.failureType === "testTimeoutFailure") return suite.send("threw", "TestTimeout", error.message);
  if (error?.failureType === "cancelledByParent") {
    suite.assertion("The test waited for a promise that is never settled.", "");
    // Node gives up on all the later tests too.
    return suite.send("restart");
  }
  suite.exception(error?.code === "ERR_TEST_FAILURE" ? error.cause : error);
}

/** Node has settled the test's verdict, and is about to start the next. */
function end(test) {
  if (test === running) {
    running = null;
    if (!test.passed && !test.isTodo) report(test);
    suite.close(test.skipped || test.isTodo ? "skipped" : test.passed ? "passed" : undefined);
  } else if (blocks.has(test) && test.parent !== null) {
    const isOwnFailure = test.error && test.error.failureType !== "subtestsFailed";
    if (isOwnFailure) {
      suite.openScope(`${file}::${blocks.get(test).prefix}`);
      report(test);
    }
    suite.close();
  }
}

/** A failure outside every test, as in the file's own `after` hook, costs the test before it. */
function reportOutside(error) {
  if (running) return;
  suite.openScope(`${file}::`);
  suite.exception(error?.code === "ERR_TEST_FAILURE" ? error.cause : error);
  suite.close();
}

function wrap(prototype, method, before) {
  const original = prototype[method];
  prototype[method] = function (...parameters) {
    before(this, ...parameters);
    return original.apply(this, parameters);
  };
}

function wrapRun(prototype) {
  if (wrapped.has(prototype)) return;
  wrapped.add(prototype);
  wrap(prototype, "run", begin);
}

function wrapTests(root) {
  const prototype = Object.getPrototypeOf(root);
  const { createSubtest } = prototype;
  blocks.set(root, { prefix: "", number: numberer() });
  wrapRun(prototype);
  wrap(prototype, "addReadySubtest", (_, test) => end(test));
  wrap(
    prototype,
    "fail",
    (test, error) => test.hookType === "after" && test.parentTest === root && reportOutside(error),
  );
  prototype.createSubtest = function (Kind, ...parameters) {
    wrapRun(Kind.prototype);
    root.concurrency = 1;
    const test = createSubtest.call(this, Kind, ...parameters);
    stacks.set(test, new Error().stack);
    return test;
  };
}

// The first test that Node makes is the root of all.
const hook = createHook({
  init(_id, type, _trigger, resource) {
    if (type !== "Test") return;
    hook.disable();
    wrapTests(resource);
  },
}).enable();

process.on("uncaughtExceptionMonitor", (error) => {
  if (hasBegun) return;
  suite.loadingError(error);
  suite.close();
  suite.finish();
});
process.on("beforeExit", () => {
  if (!hasBegun) suite.close();
});

suite.guard("assert.", assert);
suite.guard("assert.", assert.strict);
suite.begin();
suite.openScope(`${file}::`);
