"""One small assignment, the longest run of equal numbers, in every language and test framework."""

from __future__ import annotations

from dataclasses import dataclass

# What turns a right program into a wrong one, and into one that loops.
SLIPS = {"right": ("", ""), "wrong": ("run + 1", "run + 2"), "looping": ("i += 1", "i += 0")}


@dataclass
class Program:
    """`helper` is an unused function with `@` for its number. `main` reads n and then n numbers."""

    file: str
    function: str
    helper: str
    main: str
    tail: str = ""

    def source(self, work: str, helpers: range, main: bool) -> str:
        unused = "".join(self.helper.replace("@", str(number)) for number in helpers)
        return self.function.replace(*SLIPS[work]) + unused + (self.main if main else "") + self.tail


C_FUNCTION = """int longest(const int *items, int count) {
    int best = 0, run = 0;
    for (volatile int i = 0; i < count; i += 1) {
        run = i > 0 && items[i] == items[i - 1] ? run + 1 : 1;
        if (run > best) best = run;
    }
    return best;
}
"""
C_HELPER = "int helper@(int n) {\n    return n < 2 ? n : n * @;\n}\n"
PROGRAMS = {
    "python": Program(
        "lab.py",
        """def longest(items):
    best = run = i = 0
    while i < len(items):
        run = run + 1 if i > 0 and items[i] == items[i - 1] else 1
        best = max(best, run)
        i += 1
    return best
""",
        "def helper@(n):\n    return n if n < 2 else n * @\n",
        "input()\nprint(longest([int(word) for word in input().split()]))\n",
    ),
    "java": Program(
        "Lab.java",
        """public class Lab {
    public static int longest(int[] items) {
        int best = 0, run = 0;
        for (int i = 0; i < items.length; i += 1) {
            run = i > 0 && items[i] == items[i - 1] ? run + 1 : 1;
            best = Math.max(best, run);
        }
        return best;
    }
""",
        "    static int helper@(int n) {\n        return n < 2 ? n : n * @;\n    }\n",
        """    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int[] items = new int[in.nextInt()];
        for (int k = 0; k < items.length; k++) items[k] = in.nextInt();
        System.out.println(longest(items));
    }
""",
        "}\n",
    ),
    "c": Program(
        "lab.c",
        f"#include <stdio.h>\n{C_FUNCTION}",
        C_HELPER,
        """int main(void) {
    static int items[20000];
    int count = 0;
    scanf("%d", &count);
    for (int k = 0; k < count; k++) scanf("%d", &items[k]);
    printf("%d\\n", longest(items, count));
}
""",
    ),
    "cpp": Program(
        "lab.cpp",
        f"#include <iostream>\n#include <vector>\n{C_FUNCTION}",
        C_HELPER,
        """int main() {
    int count = 0;
    std::cin >> count;
    std::vector<int> items(count);
    for (int &item : items) std::cin >> item;
    std::cout << longest(items.data(), count) << std::endl;
}
""",
    ),
    "rust": Program(
        "lab.rs",
        """pub fn longest(items: &[i32]) -> i32 {
    let (mut best, mut run, mut i) = (0, 0, 0);
    while i < items.len() {
        run = if i > 0 && items[i] == items[i - 1] { run + 1 } else { 1 };
        best = best.max(run);
        i += 1;
    }
    best
}
""",
        "pub fn helper@(n: i32) -> i32 {\n    if n < 2 { n } else { n * @ }\n}\n",
        """fn main() {
    let line = std::io::stdin().lines().nth(1).unwrap().unwrap();
    let items: Vec<i32> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!("{}", longest(&items));
}
""",
    ),
    "javascript": Program(
        "lab.js",
        """function longest(items) {
    let best = 0, run = 0;
    for (let i = 0; i < items.length; i += 1) {
        run = i > 0 && items[i] === items[i - 1] ? run + 1 : 1;
        best = Math.max(best, run);
    }
    return best;
}
exports.longest = longest;
""",
        "function helper@(n) {\n    return n < 2 ? n : n * @;\n}\n",
        'console.log(longest(require("fs").readFileSync(0, "utf8").trim().split(/\\s+/).slice(1)));\n',
    ),
    "php": Program(
        "lab.php",
        """<?php
function longest($items) {
    $best = $run = 0;
    for ($i = 0; $i < count($items); $i += 1) {
        $run = $i > 0 && $items[$i] == $items[$i - 1] ? $run + 1 : 1;
        $best = max($best, $run);
    }
    return $best;
}
""",
        "function helper@($n) {\n    return $n < 2 ? $n : $n * @;\n}\n",
        'fgets(STDIN);\necho longest(explode(" ", trim(fgets(STDIN)))), "\\n";\n',
    ),
}

# A call on a list, with `@` for its items.
CALLS = {"python": "longest([@])", "java": "Lab.longest(new int[] {@})", "javascript": "longest([@])"}
GENERATOR = """import random, sys
dice, size = random.Random(sys.argv[1]), int(sys.argv[2])
print(size + 1)
print(1, 1, *(dice.randint(1, 3) for _ in range(size - 1)))
"""


@dataclass
class Suite:
    """`test` is formatted with a `number`, its `items`, their `count` and the `answer`."""

    language: str
    path: str
    head: str
    test: str
    tail: str = ""


DECLARED = "int longest(const int *items, int count);\n"
NODE_TEST = 'test("case {number}", () => '
SUITES = {
    "pytest": Suite("python", "test_lab.py", "from lab import longest\n", "def test_{number}():\n    assert longest([{items}]) == {answer}\n"),
    "unittest": Suite(
        "python",
        "test_lab.py",
        "import unittest\nfrom lab import longest\nclass LabTest(unittest.TestCase):\n",
        "    def test_{number}(self):\n        self.assertEqual(longest([{items}]), {answer})\n",
    ),
    "junit4": Suite(
        "java",
        "LabTest.java",
        "import static org.junit.Assert.*;\npublic class LabTest {\n",
        "    @org.junit.Test public void case{number}() {{ assertEquals({answer}, Lab.longest(new int[] {{{items}}})); }}\n",
        "}\n",
    ),
    "junit5": Suite(
        "java",
        "LabTest.java",
        "import static org.junit.jupiter.api.Assertions.*;\npublic class LabTest {\n",
        "    @org.junit.jupiter.api.Test void case{number}() {{ assertEquals({answer}, Lab.longest(new int[] {{{items}}})); }}\n",
        "}\n",
    ),
    "googletest": Suite(
        "cpp",
        "lab_test.cpp",
        f"#include <gtest/gtest.h>\n{DECLARED}",
        "TEST(Lab, case{number}) {{ int items[] = {{{items}}}; EXPECT_EQ(longest(items, {count}), {answer}); }}\n",
    ),
    "catch2": Suite(
        "cpp",
        "lab_test.cpp",
        f"#include <catch2/catch.hpp>\n{DECLARED}",
        'TEST_CASE("case {number}") {{ int items[] = {{{items}}}; REQUIRE(longest(items, {count}) == {answer}); }}\n',
    ),
    "node": Suite(
        "javascript",
        "lab.test.js",
        'const test = require("node:test"), assert = require("node:assert"), { longest } = require("../lab.js");\n',
        NODE_TEST + "assert.equal(longest([{items}]), {answer}));\n",
    ),
    "jest": Suite(
        "javascript", "lab.test.js", 'const { longest } = require("../lab.js");\n', NODE_TEST + "expect(longest([{items}])).toBe({answer}));\n"
    ),
    "cargo": Suite("rust", "runs.rs", "use lab::longest;\n", "#[test]\nfn case_{number}() {{ assert_eq!(longest(&[{items}]), {answer}); }}\n"),
}
