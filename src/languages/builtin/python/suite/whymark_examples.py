"""Runs the examples that follow `>>>`: by Python's own doctest, or as OK's console does."""

import ast
import doctest
import io
import re
import textwrap
from contextlib import redirect_stdout, suppress
from typing import Any

from whymark_steps import NoteOperands, Steps
from whymark_values import describe

TRACEBACK = "Traceback (most recent call last):"
# OK lets students leave these lines in.
DEBUG_LINE = re.compile(r"^DEBUG[: ].*\n", re.MULTILINE | re.IGNORECASE)
STATUS_LINE = re.compile(r"#\s*(locked\s*$|.+?:)")
NUMPY_SCALAR = re.compile(r"\bnp\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\(([^()]*)\))")


def without_numpy(text: str) -> str:
    """NumPy 2 shows as `np.True_` what NumPy 1 showed as `True`, and tests were written with either."""
    return NUMPY_SCALAR.sub(lambda found: found[1] or found[2], text)


class Checker(doctest.OutputChecker):
    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        check = super().check_output
        return check(want, got, optionflags) or check(without_numpy(want), without_numpy(got), optionflags)


def noted(source: str) -> str:
    if any(sign in source for sign in ("==", "!=", " in ")):
        with suppress(SyntaxError):
            return ast.unparse(NoteOperands().visit(ast.parse(source))) + "\n"
    return source


def fail_example(steps: Steps, want: str, got: str) -> None:
    if steps.sides and (without_numpy(want), without_numpy(got)) == ("True", "False"):
        got, want = (describe(side, as_text=False) for side in steps.sides)
    if want and got:
        steps.fail("", (want, got))
    elif got:
        steps.fail(f"The test expected no output, but got {got}")
    else:
        steps.fail(f"The test expected {want}, but nothing was returned or printed.")


class Runner(doctest.DocTestRunner):
    def __init__(self, steps: Steps) -> None:
        super().__init__(Checker(), verbose=False, optionflags=doctest.FAIL_FAST)
        self.steps, self.written = steps, ""

    def report_start(self, out: Any, test: Any, example: Any) -> None:
        self.steps.sides, self.written = None, example.written

    def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
        if got.startswith(TRACEBACK) or example.exc_msg:
            want = example.exc_msg or example.want
            fail_example(self.steps, want.strip(), got.strip().split("\n")[-1])
        else:
            fail_example(self.steps, example.want.replace("<BLANKLINE>", "").rstrip("\n"), got.rstrip("\n"))

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        self.steps.report(exc_info[1])


CLASSES = (Checker, Runner)


def run_doctest(steps: Steps, code: str, names: "dict[str, Any]") -> None:
    """In a copy of `names`."""
    examples: list[Any] = doctest.DocTestParser().get_examples(code)
    for example in examples:
        example.written, example.source = example.source, noted(example.source)
    runner = Runner(steps)
    try:
        test = doctest.DocTest(examples, {**names, **steps.notes()}, "test", None, None, code)
        runner.run(test, clear_globs=False)
    finally:
        steps.send("example", runner.written)


def as_doctest(source: str, output: str) -> str:
    """A cell of otter's master notebook, with what it showed."""
    statements = (re.sub("\n+", "\n... ", ast.unparse(one)) for one in ast.parse(source).body)
    shown = re.sub(r"^ *$", "<BLANKLINE>", output.rstrip("\n"), flags=re.MULTILINE) if output.strip() else ""
    code = "\n".join(f">>> {statement}" for statement in statements)
    # Jupyter breaks a long value into lines, and doctest does not.
    is_broken = "\n" in shown and shown.startswith(("[", "{", "("))
    return f"{code}{'  # doctest: +NORMALIZE_WHITESPACE' if is_broken else ''}\n{shown}"


def ok_examples(code: str) -> "list[tuple[str, list[str]]]":
    """Each statement, with the lines that it is to show."""
    examples: list[tuple[list[str], list[str]]] = []
    is_open = False
    for line in textwrap.dedent(code).splitlines():
        if line.startswith(">>> ") or line.startswith("... ") and not is_open:
            examples.append(([line[4:]], []))
        elif line.startswith("... "):
            examples[-1][0].append(line[4:])
        elif line.strip() and examples and not STATUS_LINE.match(line):
            examples[-1][1].append(line)
        is_open = line.startswith((">>> ", "... "))
    return [("\n".join(source), shown) for source, shown in examples]


def ok_docstring(docstring: str) -> str:
    """The examples alone. Each block of them ends at an empty line."""
    lines, indent = [], None
    for line in docstring.split("\n"):
        if line.lstrip().startswith((">>> ", "... ")):
            indent = len(line) - len(line.lstrip()) if indent is None else indent
            lines.append(line.lstrip())
        elif not line.strip():
            indent = None
        elif indent is not None and not line.endswith("..."):
            lines.append(line[indent:])
    return "\n".join(lines)


def evaluate(source: str, names: "dict[str, Any]") -> "list[str]":
    try:
        code = compile(source.lstrip(" \t"), "<test>", "eval")
    except SyntaxError:
        code = compile(source, "<test>", "exec")
    with redirect_stdout(io.StringIO()) as printed:
        value = eval(code, names)
    return (DEBUG_LINE.sub("", printed.getvalue()) + ("" if value is None else repr(value))).splitlines()


def passes_example(steps: Steps, source: str, want: "list[str]", names: "dict[str, Any]") -> bool:
    steps.sides = None
    try:
        got = evaluate(noted(source), names)
    except Exception as error:
        kind = type(error).__name__
        detail = [line for line in want[1:] if line[:1].isalnum()][:1]
        is_expected = want[:1] == [TRACEBACK] and detail
        if want == [kind] or is_expected and want[want.index(detail[0]) :] == f"{kind}: {error}".splitlines():
            return True
        raise
    if got != want:
        fail_example(steps, "\n".join(want[-1:] if want[:1] == [TRACEBACK] else want), "\n".join(got))
    return got == want


def run_ok(steps: Steps, suite: "dict[str, Any]", given: "dict[str, Any]") -> None:
    """Each case has a fresh copy of the `given` names, and the suite's set-up and tear-down."""
    source = ""
    try:
        for code in suite["codes"]:
            names = {**given, **steps.notes()}
            for source, _ in ok_examples(suite["setup"]):
                evaluate(source, names)
            try:
                for source, want in ok_examples(code):
                    if not passes_example(steps, source, want, names):
                        return
            finally:
                for last, _ in ok_examples(suite["teardown"]):
                    evaluate(last, names)
    finally:
        steps.send("example", source)
