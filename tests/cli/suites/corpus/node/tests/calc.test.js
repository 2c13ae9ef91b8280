import assert from "node:assert/strict";
import test, { beforeEach, describe, it } from "node:test";
import { add, half, isSmall, negate, square, triple } from "../calc.js";

test("adds", () => assert.equal(add(2, 3), 5));
test("halves", () => assert.equal(half(8), 4));
test("triples", () => assert.equal(triple(2), 6));
test("negates", () => assert.equal(negate(2), -2));
test("squares", () => assert.equal(square(3), 9));
test.skip("later", () => assert.fail());

describe("small", { concurrency: true }, () => {
  let limit;
  beforeEach(async () => (limit = 10));
  for (const n of [0, 9]) it("digit", async () => assert.ok(isSmall(n)));
  it("has parts", (t) => t.test("ten", () => assert.ok(!isSmall(limit))));
});
