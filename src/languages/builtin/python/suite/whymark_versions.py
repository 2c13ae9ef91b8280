"""Runs tests on edited versions of the work, for `python/metamutant.rs`.

A test's id ends with `@` and its version. The work is imported once, and its functions are given each version's code.
"""

import _signal  # type: ignore[import-not-found]
import contextlib
import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType
    from typing import Any

    from whymark_suite import Suite

MAX_STEPS = 200_000
# Steps end a loop. This is for one operation that takes long, such as doubling a huge list.
MAX_SECONDS = 0.2
IS_FUNCTION = 2


class OutOfSteps(BaseException):
    pass


def outermost_functions(code: "CodeType") -> "Iterator[CodeType]":
    """Those of a module and of its classes, in an order that no edit inside one changes."""
    for inner in code.co_consts:
        if isinstance(inner, type(code)):
            yield from [inner] if inner.co_flags & IS_FUNCTION else outermost_functions(inner)


class SourceFile:
    def __init__(self, path: str, objects: "list[Any]") -> None:
        self.path = path
        with open(path, "rb") as file:
            self.source = file.read()
        self.places = [(it.co_name, it.co_firstlineno) for it in outermost_functions(compile(self.source, path, "exec"))]
        functions = [it for it in objects if type(it) is type(outermost_functions) and it.__code__.co_filename == path]
        by_place = [(it, (it.__code__.co_name, it.__code__.co_firstlineno)) for it in functions]
        self.functions = [(it, self.places.index(place)) for it, place in by_place if self.places.count(place) == 1]

    def use(self, source: bytes) -> None:
        """The file is written too, for a test that imports or starts it by itself."""
        codes = list(outermost_functions(compile(source, self.path, "exec")))
        with open(self.path, "wb") as file:
            file.write(source)
        for function, index in self.functions:
            function.__code__ = codes[index]


class Versions:
    def __init__(self, suite: "Suite", records: "list[list[str]]") -> None:
        """Each record has a version, a path, and the start, the end and the new text of each change."""
        self.suite, self.edits = suite, {number: edit for number, *edit in records}
        objects = gc.get_objects()
        self.files = {path: SourceFile(os.path.join(suite.top, path), objects) for path in {it[1] for it in records}}
        self.caches = [it for it in objects if type(it).__name__ == "_lru_cache_wrapper"]
        self.edited: SourceFile | None = None
        self.most_steps: dict[str, int] = {}
        self.steps = self.max_steps = self.module_count = 0
        self.modules: list[Any] = []
        self.first_state = self.state()

    def state(self) -> "list[object]":
        """Changes when the work leaves something in a variable that the next version would find."""
        if self.module_count != len(sys.modules):
            self.module_count = len(sys.modules)
            self.modules = [it for it in sys.modules.values() if self.suite.is_students(getattr(it, "__file__", "") or "")]
        values = [value for module in self.modules for name, value in vars(module).items() if name[:2] != "__"]
        values += [inner for value in values if isinstance(value, type) for inner in vars(value).values()]
        values += [inner for value in values if type(value) is type(outermost_functions) for inner in value.__defaults__ or ()]
        return [(id(value), len(value) if isinstance(value, (list, dict, set)) else 0) for value in values]

    def use(self, number: str) -> None:
        if self.edited:
            self.edited.use(self.edited.source)
        self.edited = None
        if number in self.edits:
            path, *fields = self.edits[number]
            self.edited = self.files[path]
            source = self.edited.source
            for start, end, text in reversed(list(zip(*[iter(fields)] * 3))):
                source = source[: int(start)] + text.encode() + source[int(end) :]
            self.edited.use(source)
        for cache in self.caches:
            cache.cache_clear()
        self.suite.access.recoded.clear()

    def on_call(self, frame: "FrameType", event: str, argument: object) -> "Any":
        return self.on_line if self.suite.is_students(frame.f_code.co_filename) else None

    def on_line(self, frame: "FrameType", event: str, argument: object) -> "Any":
        self.steps += 1
        if self.steps > self.max_steps:
            raise OutOfSteps
        return self.on_line

    @contextlib.contextmanager
    def counting_steps(self) -> "Iterator[None]":
        sys.settrace(self.on_call)
        try:
            yield
        finally:
            sys.settrace(None)

    def run(self, run_test: "Callable[[str], object]") -> None:
        for both in self.suite.order:
            test_id, _, number = both.rpartition("@")
            self.suite.id_suffix = f"@{number}"
            try:
                self.use(number)
            except (SyntaxError, ValueError, IndexError):
                continue
            known = self.most_steps.get(test_id)
            self.steps, self.max_steps = 0, MAX_STEPS if known is None else min(MAX_STEPS, 2000 + 20 * known)
            _signal.setitimer(_signal.ITIMER_PROF, MAX_SECONDS)
            run_test(test_id)
            _signal.setitimer(_signal.ITIMER_PROF, 0)
            self.most_steps[test_id] = max(known or 0, self.steps if self.steps <= self.max_steps else 0)
            if self.state() != self.first_state:
                self.suite.channel.end_turn("restart")
