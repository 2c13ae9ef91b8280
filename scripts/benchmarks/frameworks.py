"""Rows for the frameworks of C, C++, JavaScript and Rust."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .bench import CASES, Bench, Rows
from .suites import SUITE_SPEC, Framework
from .timing import (
    PROJECT,
    Timing,
    medians,
    tell,
    timed,
    write_files,
)


@dataclass
class Course:
    """Files with `@` in them get a new number there for each submission, so that no build is reused."""

    solution: dict[str, str]
    path: str
    framework: Framework
    support: dict[str, str]


STACK_HEADER = """#include <vector>
class Stack {
    std::vector<int> items@;
public:
    void push(int item);
    int pop();
};
"""
STACK_SOURCE = """#include "stack.h"
void Stack::push(int item) { items@.push_back(item); }
int Stack::pop() { int top = items@.back(); items@.pop_back(); return top; }
"""
STACK = {"stack.h": STACK_HEADER, "stack.cpp": STACK_SOURCE}
PUSHES = "Stack s; for (int n = 0; n <= {0}; n++) s.push(n);"
TOTAL_SCRIPT = {"total.js": "exports.total = (last@) => (last@ * (last@ + 1)) / 2;\n"}
STAND_IN = {f"tests/{name}": (PROJECT / "tests/cli/suites/corpus/unity/tests" / name).read_text() for name in ("unity.c", "unity.h")}
COURSES = {
    "googletest": Course(STACK, "tests/stack_test.cpp", Framework(
        '#include <gtest/gtest.h>\n#include "stack.h"\n',
        f"TEST(Stack, pops{{0}}) {{{{ {PUSHES} EXPECT_EQ(s.pop(), {{0}}); }}}}\n",
        "",
        "c++ -I. tests/*.cpp *.cpp -lgtest_main -lgtest -pthread -o tests.out; ./tests.out",
    ), {}),
    # Its `main` is compiled once, as a Makefile would have it.
    "catch2": Course(STACK, "tests/stack_test.cpp", Framework(
        '#include <catch2/catch.hpp>\n#include "stack.h"\n',
        f'TEST_CASE("pops {{0}}") {{{{ {PUSHES} REQUIRE(s.pop() == {{0}}); }}}}\n',
        "",
        "[ -e ../main.o ] || c++ -DCATCH_CONFIG_MAIN -include catch2/catch.hpp -x c++ -c /dev/null -o ../main.o\n"
        "c++ -I. tests/*.cpp *.cpp ../main.o -o tests.out; ./tests.out",
    ), {}),
    "unity": Course({"total.h": "int total(int last@);\n", "total.c": "int total(int last@) { return last@ * (last@ + 1) / 2; }\n"}, "tests/test_total.c", Framework(
        '#include "unity.h"\n#include "total.h"\nvoid setUp(void) {}\nvoid tearDown(void) {}\n',
        "void test_{0}(void) {{ TEST_ASSERT_EQUAL_INT({0} * ({0} + 1) / 2, total({0})); }}\n",
        f"int main(void) {{ UNITY_BEGIN(); {''.join(f'RUN_TEST(test_{n});' for n in range(CASES))} return UNITY_END(); }}\n",
        "cc -I. tests/*.c *.c -o tests.out; ./tests.out",
    ), STAND_IN),
    "node": Course(TOTAL_SCRIPT, "tests/total.test.js", Framework(
        'const test = require("node:test"), assert = require("node:assert"), { total } = require("../total.js");\n',
        'test("adds {0}", () => assert.equal(total({0}), ({0} * ({0} + 1)) / 2));\n',
        "",
        "node --test tests/total.test.js",
    ), {}),
    "jest": Course(TOTAL_SCRIPT, "tests/total.test.js", Framework(
        'const { total } = require("../total.js");\n',
        'test("adds {0}", () => expect(total({0})).toBe(({0} * ({0} + 1)) / 2));\n',
        "",
        'ln -sfn "$WHYMARK_CACHE"/environments/*/node_modules .; node_modules/.bin/jest',
    ), {"package.json": "{}"}),
    "cargo": Course({"src/lib.rs": "pub fn total(last@: u32) -> u32 { (0..=last@).sum() }\n"}, "tests/sums.rs", Framework(
        "use total::total;\n",
        "#[test]\nfn adds_{0}() {{ assert_eq!(total({0}), {0} * ({0} + 1) / 2); }}\n",
        "",
        "cargo test --offline",
    ), {"Cargo.toml": '[package]\nname = "total"\nedition = "2021"\n'}),
}
CPP_CLASS_SIZE = 100


def write_course(bench: Bench, name: str) -> tuple[Path, Callable[[], Path], Callable[[], Timing]]:
    """A spec with 40 tests, a maker of new submissions, and the framework's own build and run of one."""
    course, top, numbers = COURSES[name], bench.top / f"course-{name}", itertools.count()
    own = course.framework
    tests = {course.path: own.head + "".join(map(own.test.format, range(CASES))) + own.tail, **course.support}

    def lay_out(folder: Path, others: dict[str, str]) -> Path:
        number = str(next(numbers))
        write_files(folder, {path: text.replace("@", number) for path, text in {**others, **course.solution}.items()})
        return folder

    def submit() -> Path:
        return lay_out(top / f"class/student{next(numbers):04}", {})

    def own_run() -> Timing:
        return timed(["sh", "-ec", own.run], lay_out(top / f"own{next(numbers)}", tests))

    lay_out(top / "spec/solution", {})
    write_files(top / "spec", {**tests, "whymark.toml": SUITE_SPEC})
    tell(f"{name}: whymark, first use of the spec", timed([bench.whymark, "setup", "spec"], top).seconds)
    own_run()
    return top / "spec", submit, own_run


def one_course(bench: Bench, name: str) -> None:
    spec, submit, own = write_course(bench, name)
    check = [bench.whymark, "check", str(spec), "--no-cache"]
    times = medians({"own": own, "whymark": lambda: timed([*check, str(submit())], bench.top)}, bench.rounds)
    tell(f"{name}: its own build and run", times["own"])
    tell(f"{name}: whymark", times["whymark"], f"{times['whymark'] / times['own']:.2f} of its own")


def cpp_class(bench: Bench, name: str) -> None:
    """The tests are compiled once for each header that differs."""
    spec, submit, own = write_course(bench, name)
    loop = medians({"own": own}, bench.rounds)["own"] * CPP_CLASS_SIZE
    tell(f"{name} class: its own x {CPP_CLASS_SIZE}", loop)
    folders = [submit() for _ in range(CPP_CLASS_SIZE)]
    shared = spec.parent / "shared"
    for number in range(CPP_CLASS_SIZE):
        files = {file: text.replace("@", "").replace("top", f"top{number}") for file, text in STACK.items()}
        write_files(shared / f"student{number:04}", files)
    for kind, submissions in (("one header", shared), ("own headers", folders[0].parent)):
        graded = bench.grade(str(spec), submissions)
        remark = f"{loop / graded.seconds:.1f} times faster, {graded.peak_megabytes:.0f} MB"
        tell(f"{name} class: whymark, {kind}", graded.seconds, remark)


def frameworks(bench: Bench) -> None:
    for name in COURSES:
        one_course(bench, name)


def cpp_classes(bench: Bench) -> None:
    for name in ("googletest", "catch2"):
        cpp_class(bench, name)


ROWS: Rows = {"frameworks": frameworks, "cpp-class": cpp_classes}
