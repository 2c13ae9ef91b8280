import os as _whymark_os
import sys as _whymark_sys
from collections.abc import Iterable as _whymark_Iterable
from collections.abc import Iterator as _whymark_Iterator

# The student's own names may hide the built-in ones.
_whymark_builtins = _whymark_sys.modules["builtins"]


def _whymark_is_plain(value: object, room: "list[int]") -> bool:
    """Whether showing it is quick, and runs no code of the student's."""
    room[0] -= 1
    kind = _whymark_builtins.type(value).__name__
    if kind in ("list", "tuple", "set", "dict"):
        items = value.items() if kind == "dict" else value  # type: ignore[attr-defined]
        return room[0] > 0 and _whymark_builtins.all(_whymark_is_plain(item, room) for item in items)  # type: ignore[union-attr]
    is_small = kind != "int" or value.bit_length() < 200  # type: ignore[attr-defined]
    return room[0] > 0 and is_small and kind in ("int", "float", "str", "bool", "NoneType", "range")


def _whymark_e(probe: int, text: str = "") -> None:
    _whymark_os.write(2, f"@@whymark {probe}={text[:100]}\n".encode("utf-8", "replace"))
    names = _whymark_sys.__dict__
    names["whymark_events"] = names.get("whymark_events", 0) + 1
    if names["whymark_events"] >= 6000:
        _whymark_os._exit(0)


def _whymark_v(probe: int, value: object) -> object:
    _whymark_e(probe, f"{value!r}" if _whymark_is_plain(value, [60]) else "")
    return value


def _whymark_c(probe: int, value: object) -> object:
    is_true = _whymark_builtins.bool(value)
    _whymark_e(probe, "1" if is_true else "0")
    return is_true


def _whymark_l(probe: int, items: "_whymark_Iterable[object]") -> "_whymark_Iterator[object]":
    for item in items:
        _whymark_v(probe, item)
        _whymark_e(probe + 1)
        yield item
    _whymark_e(probe + 1, "0")


