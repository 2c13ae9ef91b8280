"""Counts a program's steps, as `mod.rs` says. What the library does is charged by the items that it touches."""

import os
import sys
from collections import Counter, deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

MAX_OWN_STEPS = 2_000_000
VALUES: "Any" = type({}.values())
SEQUENCES = (list, tuple, str, bytes, bytearray, deque)
CONTAINERS = {*SEQUENCES, set, frozenset, dict, Counter}
# Functions and classes of these modules go through the first argument that has items.
CONSUMERS = {
    "builtins": "all any dict frozenset list max min set sorted sum tuple",
    "collections": "Counter OrderedDict deque",
    "_heapq": "heapify",
    "heapq": "nlargest nsmallest",
    "_functools": "reduce",
    "math": "fsum prod",
    "random": "shuffle",
    "statistics": "fmean mean median mode",
    "copy": "copy deepcopy",
}
CONSUMING_FUNCTIONS = {(module, name) for module, names in CONSUMERS.items() for name in names.split()}
CONSUMING_METHODS = {"extend", "extendleft", "join", "update"}
WHOLE_METHODS = {"copy", "count", "difference", "lower", "replace", "reverse", "sort", "split", "union", "upper"}
SEARCHING_METHODS = {"find", "index", "remove"}

own = total = reported = 0
# A recursion that is n deep must be countable at the largest size.
sys.setrecursionlimit(20_000)


def start() -> None:
    global own, total, reported
    own = total = reported = 0
    os.write(2, b"@@whymark-work start\n")


def charge(mark: int, steps: int) -> None:
    global total, reported
    total += steps
    if total - reported > reported >> 5:
        os.write(2, b"@@whymark-work %d %d\n" % (total - reported, mark))
        reported = total
        if own > MAX_OWN_STEPS:
            os.write(2, b"@@whymark-work cap\n")
            os._exit(0)


def step(mark: int, value: "Any" = None) -> "Any":
    global own
    own += 1
    charge(mark, 1)
    return value


def each(mark: int, items: "Iterable[Any]") -> "Iterator[Any]":
    for item in items:
        yield step(mark, item)


def made(mark: int, value: "Any") -> "Any":
    if type(value) in CONTAINERS:
        charge(mark, len(value))
    return value


def joined(mark: int, value: "Any") -> "Any":
    return value if type(value) is str else made(mark, value)


def scanned(items: "Any", wanted: object, *bounds: int) -> int:
    """How many items a search goes through."""
    first = bounds[0] % (len(items) or 1) if bounds else 0
    try:
        return max(0, int(items.index(wanted, *bounds)) - first)
    except (ValueError, TypeError):
        return len(range(len(items))[slice(*bounds, *[None] * (2 - len(bounds)))])


class Watched:
    """Stands for a sequence in `in` and in `del`."""

    def __init__(self, mark: int, items: "Any") -> None:
        self.mark, self.items = mark, items

    def __contains__(self, wanted: object) -> bool:
        charge(self.mark, scanned(list(self.items) if type(self.items) is VALUES else self.items, wanted))
        return wanted in self.items

    def __delitem__(self, place: "Any") -> None:
        moved = range(len(self.items))[place if isinstance(place, slice) else slice(place, None)]
        charge(self.mark, len(self.items) - moved[0] if moved else 0)
        del self.items[place]


def searched(mark: int, items: "Any") -> "Any":
    return Watched(mark, items) if type(items) in (*SEQUENCES, VALUES) else items


def shifted(mark: int, items: "Any") -> "Any":
    return Watched(mark, items) if type(items) is list else items


def consuming(mark: int, function: "Any") -> "Callable[..., Any]":
    def counted(*arguments: "Any", **options: "Any") -> "Any":
        if function in (min, max) and len(arguments) > 1:
            return function(*arguments, **options)
        for at, items in enumerate(arguments):
            if hasattr(items, "__next__") or (function in (any, all) and type(items) in CONTAINERS):
                return function(*arguments[:at], each(mark, items), *arguments[at + 1 :], **options)
            if type(items) in CONTAINERS or type(items).__name__ in ("range", "dict_keys", "dict_values", "dict_items"):
                charge(mark, len(items))
                break
        return function(*arguments, **options)

    return counted


def charging(mark: int, function: "Any", cost: "Callable[..., int]") -> "Callable[..., Any]":
    def counted(*arguments: "Any", **options: "Any") -> "Any":
        charge(mark, cost(*arguments))
        return function(*arguments, **options)

    return counted


def call(mark: int, function: "Any") -> "Any":
    """The function, or one that also counts what it does."""
    step(mark)
    if type(function).__name__ not in ("builtin_function_or_method", "type", "function", "method"):
        return function
    name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
    if type(owner) not in CONTAINERS:
        module = getattr(function, "__module__", "")
        return consuming(mark, function) if (module, name) in CONSUMING_FUNCTIONS else function
    items: Any = owner
    if name in CONSUMING_METHODS:
        return consuming(mark, function)
    if name in WHOLE_METHODS:
        # A string's `count` may be given bounds, and its `split` a limit.
        return charging(mark, function, lambda *given: len(items) if len(given) < 2 or name == "replace" else 0)
    if type(items) is list and name in ("pop", "insert", "remove"):
        first = (lambda *_: 0) if name == "remove" else (lambda at=-1, *_: at)
        return charging(mark, function, lambda *given: len(range(len(items))[first(*given) :]))
    if name in SEARCHING_METHODS and type(items) in SEQUENCES:
        return charging(mark, function, lambda *given: scanned(items, *given))
    return function
