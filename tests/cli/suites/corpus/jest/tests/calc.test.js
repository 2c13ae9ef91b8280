const { add, half, isSmall, negate, square, triple } = require("../calc");

test("adds", () => expect(add(2, 3)).toBe(5));
test("halves", () => expect(half(8)).toBe(4));
test("triples", () => expect(triple(2)).toBe(6));
test("negates", () => expect(negate(2)).toBe(-2));
test("squares", () => expect(square(3)).toBe(9));
xtest("later", () => expect(1).toBe(2));

describe("small", () => {
  let limit;
  beforeEach(async () => void (limit = 10));
  it.each([0, 9])("digit", async (n) => expect(isSmall(n)).toBeTruthy());
  it("counts its assertions", () => {
    expect.assertions(1);
    if (!isSmall(limit)) expect(limit).toBe(10);
  });
});
