"""Reads a file of otter's tests, of OK's, or of docstrings, into a definition for each test.

A definition has `id`, `name`, `question`, `kind`, `code`, `weight` and `hidden`, and what its kind needs.
"""

import ast
import json
import sys
import textwrap
from typing import Any

from whymark_examples import as_doctest, ok_docstring
from whymark_steps import NoteOperands

Definition = dict[str, Any]


class test_case:
    """otter's decorator."""

    def __init__(
        self,
        name: "str | None" = None,
        points: "float | None" = None,
        hidden: bool = False,
        success_message: "str | None" = None,
        failure_message: "str | None" = None,
    ) -> None:
        self.settings = {"name": name, "points": points, "hidden": hidden, "failure_message": failure_message}

    def __call__(self, function: Any) -> "test_case":
        self.function = function
        return self


def read_definitions(path: str, framework: str, names: "dict[str, Any]", is_listing: bool) -> "list[Definition]":
    """`names` become the file's globals. `framework` is `ok` where a file could be OK's or otter's."""
    with open(path, "rb") as file:
        source = file.read()
    tree = NoteOperands().visit(ast.parse(source, path))
    exec(compile(tree, path, "exec"), names)  # noqa: S102
    if "VISIBLE_TESTS" in names:
        return [json.loads(definition) for definition in names["VISIBLE_TESTS"]]
    if "DOCSTRINGS" in names:
        return [of_docstring(name, text, names["MODULE"], framework) for name, text in names["DOCSTRINGS"].items()]
    if names.get("OK_FORMAT") is False or "test" not in names:
        marked = (one for one in names.values() if isinstance(one, test_case))
        cases = [{**one.settings, "kind": "function", "function": one.function} for one in marked]
        for case in cases:
            case["code"] = ast.get_source_segment(source.decode(), function_in(tree, case["function"])) or ""
        return of_question(names, cases, is_listing)
    test = names["test"]
    suite: Any = test["suites"][0] if len(test["suites"]) == 1 else {"setup": "several suites"}
    is_otters = suite.get("type", "doctest") == "doctest" and not (suite.get("setup") or suite.get("teardown"))
    if not is_otters or framework == "ok" and "OK_FORMAT" not in names:
        return of_ok_test(test)
    cases = [{"hidden": True, **case, "kind": "doctest"} for case in suite["cases"]]
    for case in cases:
        is_cell = "source" in case
        case["code"] = as_doctest(case.pop("source"), case.pop("output")) if is_cell else textwrap.dedent(case["code"])
    return of_question(test, cases, is_listing)


def function_in(tree: ast.Module, function: Any) -> ast.AST:
    named = (one for one in ast.walk(tree) if isinstance(one, ast.FunctionDef) and one.name == function.__name__)
    return next(named, tree)


def of_docstring(name: str, text: str, module: str, framework: str) -> Definition:
    definition = {"id": name, "name": name, "question": name, "hidden": False, "module": module, "weight": ""}
    if framework != "ok":
        first, _, rest = text.partition("\n")
        return {**definition, "kind": "doctest", "code": f"{first.strip()}\n{textwrap.dedent(rest)}".strip() + "\n"}
    code, setup = ok_docstring(text), f">>> from {module} import *"
    return {**definition, "kind": "ok", "code": code, "codes": [code], "setup": setup, "teardown": "", "weight": 1}


def weights(total: Any, own: "list[float | None]") -> "list[float]":
    """By otter's rules, for the question's points and those of its cases."""
    if isinstance(total, list):
        if len(total) != len(own):
            raise ValueError(f"the question lists {len(total)} points for {len(own)} cases")
        total, own = None, total
    given = sum(filter(None, own))
    if total is not None and given > total:
        raise ValueError(f"the cases have {given} points, and their question only {total}")
    left = total - given if total is not None else 0 if given else 1
    return [left / own.count(None) if points is None else points for points in own]


def of_question(question: "dict[str, Any]", cases: "list[Definition]", is_listing: bool) -> "list[Definition]":
    name = str(question["name"])
    # A file that has lost its hidden tests no longer adds up, and its points are known by then.
    shares = weights(question.get("points"), [case.get("points") for case in cases]) if is_listing else [0] * len(cases)
    is_joint = bool(question.get("all_or_nothing"))
    for number, (case, share) in enumerate(zip(cases, shares), 1):
        key = case["function"].__name__ if "function" in case else number
        case.update(id=f"{name}#{key}", name=f"{name} - {case.get('name') or number}", question=name)
        case.update(weight=0 if is_joint else share)
    joint = {"id": f"{name}#all", "name": f"{name} - all", "question": name, "kind": "all", "code": ""}
    joint_points = {"weight": sum(shares), "hidden": any(case["hidden"] for case in cases)}
    return [*cases, {**joint, **joint_points}] if is_joint else cases


def of_ok_test(test: "dict[str, Any]") -> "list[Definition]":
    """A suite is one test, since OK gives it all its points or none. Its visible cases are another, for no points."""
    name, definitions = str(test["name"]), []
    scored = [(number, suite) for number, suite in enumerate(test["suites"], 1) if suite.get("scored", True)]
    for number, suite in scored:
        cases = suite["cases"]
        shared = {"question": name, "setup": suite.get("setup", ""), "teardown": suite.get("teardown", "")}
        kind = "ok" if suite.get("type", "doctest") == "doctest" else "skipped"
        if kind == "ok" and any(case.get("locked") for case in cases):
            raise ValueError(f"suite {number} of {name} is locked, so its answers are not there; use the unlocked file")
        visible = [case for case in cases if not case.get("hidden")]
        parts = [("", cases, test.get("points", 1) / len(scored))]
        parts[:0] = [(" (visible cases)", visible, 0)] if 0 < len(visible) < len(cases) else []
        for suffix, own, weight in parts:
            codes = [textwrap.dedent(case.get("code", "")).strip("\n") for case in own]
            label = {"id": f"{name}#{number}{suffix}", "name": f"{name} - {number}{suffix}", "weight": weight}
            is_hidden = any(case.get("hidden") for case in own)
            definitions.append({**shared, **label, "kind": kind, "codes": codes, "code": "\n".join(codes), "hidden": is_hidden})
    return definitions


def install_otter(check: Any) -> None:
    """Stands in for the package, and for the client of OK that older notebooks use."""

    class Notebook:
        def __init__(self, *arguments: object, **options: object) -> None:
            pass

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_"):
                raise AttributeError(name)
            return check if name in ("check", "grade") else lambda *arguments, **options: None

    for name in ("otter", "otter.test_files", "client", "client.api", "client.api.notebook"):
        module = sys.modules[name] = type(sys)(name)
        vars(module).update(Notebook=Notebook, test_case=test_case, __path__=[])
        setattr(sys.modules[name.rpartition(".")[0] or name], name.rpartition(".")[2], module)
