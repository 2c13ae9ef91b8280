"""Runs a notebook with nbgrader's tests for the grader. Tests and locked cells are staff's own."""

import ast
import os
from contextlib import suppress
from typing import Any

import whymark_notebook  # type: ignore[import-not-found]
from whymark_steps import Case, NoteOperands, Steps, words_in

BEGIN, END = "BEGIN HIDDEN TESTS", "END HIDDEN TESTS"


def visible_part(cell: Any) -> Any:
    lines, is_inside = [], False
    for line in cell.lines:
        is_inside = BEGIN in line or is_inside and END not in line
        lines.append("" if is_inside or END in line else line)
    return cell._replace(lines=lines)


def code_of(cell: Any) -> "list[str]":
    """Without comments and layout."""
    return [line.strip() for line in visible_part(cell).lines if line.strip() and not line.lstrip().startswith("#")]


def is_restored(cell: Any) -> bool:
    return "points" in cell.settings or "locked" in cell.settings


def find_places(students: "list[Any]", staffs: "list[Any]") -> "dict[str, int]":
    """By id, the index of the student's copy of each cell. Some editors drop the ids, and then its code tells."""
    places: dict[str, int] = {}
    codes = [code_of(cell) for cell in students]
    for cell in staffs:
        own_id, code = cell.settings["id"], code_of(cell)
        marked = [at for at, other in enumerate(students) if other.settings.get("id") == own_id]
        unchanged = [at for at in marked if codes[at] == code]
        after = range(max(places.values(), default=-1) + 1, len(students))
        alike = [at for at in after if code and codes[at] == code and "id" not in students[at].settings]
        if found := unchanged[-1:] or marked[-1:] or alike[:1]:
            places[own_id] = found[0]
    return places


def defined_names(statement: ast.stmt) -> "set[str]":
    """Empty for a statement that may do more than define them."""
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {alias.asname or alias.name.split(".")[0] for alias in statement.names}
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, ast.Assign) and not any(isinstance(one, ast.Call) for one in ast.walk(statement)):
        names = [target.id for target in statement.targets if isinstance(target, ast.Name)]
        return set(names) if len(names) == len(statement.targets) else set()
    return set()


def additions(edited: Any, locked: Any) -> Any:
    """The student's copy of a locked cell, with only the imports and the definitions that they added."""
    taken, lines = words_in("\n".join(code_of(locked))), [""] * len(edited.lines)
    with suppress(SyntaxError):
        for statement in whymark_notebook.parse(edited):
            names = defined_names(statement)
            if names - taken if isinstance(statement, (ast.Import, ast.ImportFrom)) else names and not names & taken:
                first = min(one.lineno for one in [statement, *getattr(statement, "decorator_list", [])])
                own = slice(first - edited.first_line, statement.end_lineno - edited.first_line + 1)
                lines[own] = edited.lines[own]
    return edited._replace(lines=lines)


def merged(students: "list[Any]", staffs: "list[Any]") -> "list[Any]":
    """A test that was lost goes as late as the order allows, and a locked cell as early."""
    staffs = [cell for cell in staffs if "id" in cell.settings]
    places = find_places(students, staffs)
    placed = {(at, 0, 0): cell for at, cell in enumerate(students)}
    previous = -1
    for number, cell in enumerate(staffs):
        at = places.get(cell.settings["id"])
        if at is not None:
            previous, key = at, (at, 0, 0)
        elif "points" in cell.settings:
            later = (places[one.settings["id"]] for one in staffs[number:] if one.settings["id"] in places)
            key = (next(later, len(students)), -1, number)
        else:
            key = (previous, 1, number)
        if is_restored(cell):
            placed[key] = cell
        if at is not None and "locked" in cell.settings and code_of(students[at]) != code_of(cell):
            placed[at, 0, 1] = additions(students[at], cell)
    return [placed[key] for key in sorted(placed)]


def run_test_cell(steps: Steps, kernel: Any, cell: Any, points: float) -> None:
    statements = [NoteOperands().visit(one) for one in whymark_notebook.parse(cell)]
    kernel.names.update(steps.notes())
    value = kernel.run(cell, statements, seconds=whymark_notebook.Kernel.seconds)
    if written := steps.streams[1].first.strip():
        warning = written.splitlines()[0].split(": ", 1)[-1]
        steps.fail(f"Something was written to standard error, which fails a test of nbgrader's: {warning}")
    elif points and not "".join(code_of(cell._replace(lines=cell.lines[-1:]))).endswith(";"):
        with suppress(ValueError):
            if (score := float(repr(value))) >= 0:
                steps.send("score", score)


def run_tests(steps: Steps, kernel: Any, path: str, cell: Any) -> None:
    """A cell with hidden tests is two: its visible part for no points, and the whole."""
    name, points, visible = cell.settings["id"], cell.settings["points"], visible_part(cell)
    has_hidden = any(BEGIN in line for line in cell.lines)

    def case(part: Any, is_hidden: bool, weight: float) -> Case:
        suffix = " (hidden tests)" if is_hidden else ""
        code = "\n".join(part.lines).strip("\n")
        return Case(f"{path}::{name}{suffix}", name + suffix, code, weight, is_hidden, definition=name)

    whole, part = case(cell, has_hidden, points), case(visible, False, 0)
    has_part = has_hidden and bool(code_of(visible)) and steps.suite.wants(part.id)
    has_passed = False
    if steps.suite.wants(whole.id) or not has_part:
        has_passed = steps.run_test(whole, lambda: run_test_cell(steps, kernel, cell, points))
    if has_part:
        steps.run_test(part, lambda: None if has_passed else run_test_cell(steps, kernel, visible, 0))


def script_for(path: str, subjects: "list[str]") -> str:
    stem = os.path.basename(path).removesuffix("_tests.py")
    named = [one for one in subjects if os.path.basename(one) in (f"{stem}.py", f"{stem}_notebook.py")]
    return (named or subjects)[0]


def main() -> None:
    steps = Steps()
    suite = steps.suite
    notebooks = {path: steps.read_cells(path) for path in suite.wanted_files()}
    steps.begin([])
    for path, staffs in notebooks.items():
        script = script_for(path, suite.subjects)
        if not steps.has_work(script, path + "::"):
            continue
        kernel = steps.start_kernel(script)
        for cell in merged(steps.read_cells(script), staffs):
            if cell.path != kernel.path and "points" in cell.settings:
                run_tests(steps, kernel, path, cell)
            else:
                steps.run_cell(kernel, cell)
    suite.finish()


if __name__ == "__main__":
    main()
