"""The values that a test's assertions see: showing them, and noticing one that equals everything."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

MAX_FIELD_CHARACTERS = 20_000
MAX_LINE_CHARACTERS = 70
MAX_VARIABLES = 30
MAX_PROBED = 20
MAX_CONTAINERS = 200

SCALARS = frozenset([int, float, complex, bool, str, bytes, type(None)])
CONTAINERS = (list, tuple, set, frozenset, dict)
# No value can rightly equal both of a pair.
UNEQUAL_PAIRS: "list[tuple[object, object]]" = [
    (object(), object()),
    (-7919, 104729.5),
    ("\0a", "\0bcd"),
    ([-7919], [104729, "\0"]),
]


def describe(value: object, as_text: bool) -> str:
    try:
        if as_text or len(shown := repr(value)) <= MAX_LINE_CHARACTERS:
            return str(value) if as_text else shown
        if len(shown) > MAX_FIELD_CHARACTERS:
            return shown
        import pprint

        return pprint.pformat(value, width=MAX_LINE_CHARACTERS)
    except Exception:  # noqa: BLE001 - the student's own __repr__ can raise anything.
        return f"<a {type(value).__name__} that cannot be printed>"


def compared_by_unittest(frames: "list[tuple[FrameType, int]]") -> "tuple[object, object, object] | None":
    """The two values and the message that were given to an assertion of equality."""
    for frame, _ in reversed(frames):
        name, arguments = frame.f_code.co_name, frame.f_code.co_varnames
        if frame.f_globals.get("__name__") == "unittest.case" and name.startswith("assert"):
            if name != "assertIs" and ("Equal" not in name or any(w in name for w in ("Not", "Less", "Greater"))):
                return None
            return frame.f_locals[arguments[1]], frame.f_locals[arguments[2]], frame.f_locals.get("msg")
    return None


def short_variables(frame: "FrameType") -> "list[str]":
    """Names and values in turn. Only built-in types, whose text runs no code of the student's."""
    fields: list[str] = []
    for name, value in frame.f_locals.items():
        is_small = type(value) in CONTAINERS and len(value) <= MAX_LINE_CHARACTERS
        items = [*value, *(value.values() if type(value) is dict else ())] if is_small else [value]
        if set(map(type, items)) <= SCALARS and len(shown := describe(value, False)) <= MAX_LINE_CHARACTERS:
            fields += name, shown
    return fields[: 2 * MAX_VARIABLES]


QUESTIONS: "dict[str, Callable[[Any, object], object]]" = {
    "__eq__": lambda value, other: value == other,
    "__ne__": lambda value, other: (value != other) is False,
    "__contains__": lambda value, other: other in value,
}


def own_questions(kind: type) -> "list[str]":
    """Those of the methods that this type answers in a way of its own."""
    return [name for name in QUESTIONS if getattr(kind, name, None) is not getattr(object, name, None)]


def says_yes(value: object, question: str, other: object) -> bool:
    try:
        answer = QUESTIONS[question](value, other)
        # An array answers with an array.
        return type(answer) in SCALARS and bool(answer)
    except Exception:  # noqa: BLE001 - the student's own __eq__ can raise anything.
        return False


def is_wildcard(value: object) -> bool:
    asked = [(question, pair) for question in own_questions(type(value)) for pair in UNEQUAL_PAIRS]
    # A range of numbers may hold any two of them.
    asked = [(question, pair) for question, pair in asked if question != "__contains__" or pair is UNEQUAL_PAIRS[0]]
    return any(all(says_yes(value, question, other) for other in pair) for question, pair in asked)


class Compared:
    """Collects the operands of the tests' comparisons, which `comparisons.rs` sends through `note`."""

    def __init__(self) -> None:
        self.objects: list[object] = []

    def note(self, value: "Any") -> "Any":
        if type(value) not in SCALARS and len(self.objects) < MAX_PROBED:
            waiting = [value]
            for one in waiting:
                kind: Any = type(one)
                if kind not in CONTAINERS and own_questions(kind):
                    self.objects.append(one)
                base: Any = next((base for base in CONTAINERS if issubclass(kind, base)), None)
                items = () if base is None else dict.values(one) if base is dict else [*base.__iter__(one)]
                if len(waiting) < MAX_CONTAINERS and not set(map(type, items)) <= SCALARS:
                    waiting += [item for item in [*items][:MAX_CONTAINERS] if type(item) not in SCALARS]
        return value

    def take_wildcards(self) -> "set[type]":
        """The types of those that equal everything. They are asked after the test, which must not notice."""
        objects, self.objects = self.objects[:MAX_PROBED], []
        return {type(one) for one in objects if is_wildcard(one)}
