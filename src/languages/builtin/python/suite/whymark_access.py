"""Keeps the student's code from importing or opening the tests' own files."""

import _frozen_importlib
import builtins
import errno
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

FILE_EVENTS = frozenset(["open", "os.rename", "os.link", "os.remove"])


class Access:
    """For the reference it only notes what is reached, which is how the grader learns what students may use."""

    def __init__(self, guarded: "list[str]", owner_of: "Callable[[str], str]", refuses: bool) -> None:
        self.guarded = {os.path.realpath(path): path for path in guarded}
        self.owner_of, self.refuses = owner_of, refuses
        self.reached: list[str] = []
        # The functions that were given other code.
        self.recoded: list[object] = []

    def install(self) -> None:
        sys.addaudithook(self.on_event)
        vars(builtins)["__import__"] = self.checked(builtins.__import__)
        # `importlib.import_module` goes through this one.
        machinery = vars(_frozen_importlib)
        machinery["_gcd_import"] = self.checked(machinery["_gcd_import"])

    def is_refused(self, path: str) -> bool:
        """The innermost frame that is not a library's says who asks.

        What the reference opens through a helper of the instructor's, a student may open directly.
        """
        owners = ("student", "instructor") if self.refuses else ("student",)
        frame: FrameType | None = sys._getframe()
        is_quoting, owner = False, ""
        while frame and (owner := self.owner_of(frame.f_code.co_filename)) not in owners:
            # A traceback or a warning quotes the test's line.
            is_quoting |= frame.f_globals.get("__name__") == "linecache"
            frame = frame.f_back
        if not frame or owner != "student":
            return False
        if not is_quoting and self.guarded[path] not in self.reached:
            self.reached.append(self.guarded[path])
        return self.refuses

    def on_event(self, event: str, arguments: "tuple[Any, ...]") -> None:
        if event in FILE_EVENTS and not isinstance(arguments[0], int):
            path = os.path.realpath(os.fsdecode(arguments[0]))
            if path in self.guarded and self.is_refused(path):
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), arguments[0])
        elif event == "object.__setattr__" and arguments[1] == "__code__" and type(arguments[0]) is type(Access.install):
            self.recoded.append(arguments[0])

    def checked(self, real_import: "Callable[..., Any]") -> "Callable[..., Any]":
        """A module that the tests have loaded already is not opened again."""

        def checked_import(name: str, *arguments: "Any", **keywords: "Any") -> "Any":
            module = real_import(name, *arguments, **keywords)
            wanted = arguments[2] if len(arguments) > 2 else keywords.get("fromlist")
            names = getattr(module, "__dict__", {})
            for one in (module, sys.modules.get(name), *map(names.get, wanted or ())):
                path = vars(one).get("__file__") if type(one) is type(sys) else None
                if path in self.guarded and self.is_refused(path):
                    raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            return module

        return checked_import
