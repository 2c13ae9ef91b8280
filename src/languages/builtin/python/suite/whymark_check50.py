"""Runs check50's checks for the grader, one at a time, through check50's own runner."""

import os
import pickle
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from whymark_steps import Case
from whymark_suite import Suite

# The checks lie beside this file, where the student's program cannot change them.
CHECKS = Path(sys.argv[0]).parent


def in_child(check: Any) -> Any:
    """check50 gives each check a process of its own."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            with os.fdopen(writer, "wb") as pipe:
                pickle.dump(check(), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        written = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(written) if written else (None, None)


def checks_file(internal: Any) -> "tuple[Path, Any]":
    """With the settings of .cs50.yml."""
    folder = internal.check_dir
    config = internal.load_config(folder) if [*folder.glob(".c*50.y*ml")] else {"checks": "__init__.py"}
    if not isinstance(config["checks"], dict):
        return folder / config["checks"], config
    written = Path(tempfile.mkdtemp(), "__init__.py")
    internal.compile_checks(config["checks"], out_file=written)
    return written, config


def report(suite: Suite, result: Any) -> None:
    send = suite.channel.send
    if result is not None and result.passed:
        return send("passed")
    cause: Any = result.cause if result else {"rationale": "the check ended without a result"}
    error = cause.get("error")
    rationale = f"{cause['rationale']} ({error['type']}: {error['value']})" if error else cause["rationale"]
    send("asserted", "", rationale)
    if "expected" in cause:
        send("values", cause["expected"], cause["actual"])
    send("worded")
    send("advice", cause.get("help") or "")
    send("log", "\n".join(result.log if result else []))


def run_checks(suite: Suite, runner: Any, path: str, checks: Any) -> None:
    from check50.runner import run_check  # type: ignore[import-untyped, import-not-found, unused-ignore]

    parents = {name: parent for parent, names in runner.dependency_graph.items() for name in names}
    titles = {name: (text or name.replace("_", " ")).strip() for name, text in runner.check_descriptions.items()}
    names = [name for name in dict.fromkeys(runner.check_names) if name in parents]
    needed = runner.dependencies_of([name for name in names if suite.wants(f"{path}::{name}")])
    # What each check that passed has returned.
    states: dict[str | None, object] = {None: None}
    for name in (name for name in names if name in needed):
        case = Case(f"{path}::{name}", name, "", title=titles[name], function=name if checks.is_relative_to(CHECKS) else "")
        if case.id in suite.fatal_steps:
            continue
        if suite.wants(case.id):
            suite.open_case(case, path)
        else:
            suite.channel.end_turn("step", case.id)
        first_failed = name
        while parents.get(first_failed) not in states:
            first_failed = parents[first_failed]
        if first_failed != name:
            suite.channel.send("unfit", f'It cannot be checked until the check "{titles[first_failed]}" passes.')
        else:
            result, state = in_child(run_check(name, runner.checks_spec, states[parents[name]]))
            report(suite, result)
            states.update({name: state} if result and result.passed else {})
        suite.channel.end_turn("end")


def main() -> None:
    suite = Suite()
    import lib50  # type: ignore[import-untyped, import-not-found, unused-ignore]
    from check50 import internal  # type: ignore[import-untyped, import-not-found, unused-ignore]
    from check50.runner import CheckRunner

    for program in suite.libraries:
        if not shutil.which(program):
            suite.channel.end_turn("absent", program)
    try:
        for end in os.openpty():
            os.close(end)
    except OSError:
        sys.exit("check50 needs a pseudo-terminal, which the sandbox has only with namespaces; see `whymark doctor`")
    path = min(suite.files, key=lambda path: (path.count("/"), not path.endswith("__init__.py")))
    internal.check_dir = (CHECKS / path).parent
    suite.channel.end_turn("ready")
    suite.open_scope(path + "::")
    try:
        checks, config = checks_file(internal)
        with CheckRunner(checks, lib50.files(config.get("files"))[0]) as runner:
            suite.channel.end_turn("end")
            run_checks(suite, runner, path, checks)
            suite.finish()
    except lib50.MissingFilesError as error:
        suite.channel.send("unfit", f"The checks need {', '.join(error.payload['files'])}, which was not handed in.")
    except Exception as error:  # noqa: BLE001 - it is told as the author's error.
        suite.report(error)
    suite.channel.end_turn("end")
    suite.finish()


if __name__ == "__main__":
    main()
