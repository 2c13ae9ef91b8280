const assert = require("node:assert");
const test = require("node:test");
const { top } = require("./stack.js");

test("top of one", () => assert.equal(top([1]), 1));
test("top of three", () => assert.equal(top([1, 2, 3]), 3));
