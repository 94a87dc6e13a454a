"""What every value of the interpreter's own can be asked, and which real values CPython may be shown.

A value is *plain* if it is real, cannot change, and runs none of the user's code when it is used.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import FunctionType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from cardprob.cards.card import Card
from cardprob.cards.deck import Deck
from cardprob.cards.shuffles.steps import ShuffleSteps
from cardprob.maths.diagrams.diagram import NOTHING, Condition, Diagram, diagram, side_by_side
from cardprob.program.flow import alive, fail, fail_if, known
from cardprob.program.state import Keywords, now, refuse
from cardprob.support.errors import OverBudget

ATOMS = {int, str, bool, float, type(None), Card, Fraction, range, bytes, complex, Decimal, type(...)}
TEXT_METHODS = {"__str__", "__repr__", "__format__"}
HARMLESS_METHODS = {"__init__", "__new__", "__annotate__", "__annotate_func__", *TEXT_METHODS}
NOT_THE_TRIALS = (MemoryError, RecursionError, OverBudget)  # errors

Entry = tuple[Condition, Any]  # an item, and whether it is there


class Value:
    """Whatever a subclass does not say how to do is refused."""

    kind: Any = object  # the class that Python would give
    has_its_kind = True  # and not only one like it
    is_a_guess = False  # which is given up if its kind is asked for
    is_shared = False  # it stands for several equal objects

    def refuse(self, what: str) -> NoReturn:
        refuse(f"{what} a {self.kind.__name__}")

    def truth(self) -> Condition:
        self.refuse("the truth of")

    def length(self) -> Any:
        self.refuse("the length of")

    def stream(self) -> Iterator[Entry]:
        """Its items, each worked out when it is pulled. The guard may only narrow between two pulls."""
        self.refuse("a loop over")

    def entries(self) -> list[Entry]:
        return list(self.stream())

    def jumbled(self) -> list[Entry] | None:
        """Its items in some cheaper order, if there is one."""
        return None

    def contains(self, item: Any) -> Condition:
        self.refuse("`in` on")

    def item(self, index: Any) -> Any:
        self.refuse("an item of")

    def set_item(self, index: Any, value: Any) -> None:
        """`value` is MISSING for `del`."""
        self.refuse("a change to an item of")

    def attribute(self, name: str) -> Any:
        """Its methods are those named `do_...` here, and those that the prelude has for its class."""
        if hasattr(self.kind, name):
            if own := getattr(self, f"do_{name}", None):
                return Builtin(own)
            if written := now.host.method(self.kind, name):
                return Bound(written, self)
        if name.startswith("__") or hasattr(self.kind, name):
            self.refuse(f"the attribute {name} of")
        fail(AttributeError(f"'{self.kind.__name__}' object has no attribute '{name}'"))

    def set_attribute(self, name: str, value: Any) -> None:
        self.refuse("a change to an attribute of")

    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        self.refuse("a call of")

    def operate(self, name: str, *others: Any) -> Any:
        """A special method, such as "add", "radd", "lt" or "neg". It may give NotImplemented."""
        return NotImplemented

    def sort_for(self, name: str) -> tuple[Any, Any] | None:
        """A key that it shares with values which use the same method for an operator, and that method.

        The method is None for `==` and `!=` if they compare identities.
        """
        return None

    def collapsed(self) -> Any:
        """One diagram, each of whose leaves describes the whole value."""
        return self

    def token(self) -> Any:
        """What stands for it as a key of a real dict."""
        self.refuse("as a key")

    def text(self, method: str) -> Any:
        """What `__str__` or `__repr__` gives."""
        self.refuse("the text of")


class Callee(Value):
    kind, has_its_kind = FunctionType, False

    def truth(self) -> Condition:
        return True

    def attribute(self, name: str) -> Any:
        self.refuse(f"the attribute {name} of")


class Builtin(Callee):
    """A function of the interpreter's own, which takes its values."""

    def __init__(self, function: Callable[..., Any], is_direct: bool = False) -> None:
        """It `is_direct` if it gives just what any interpreted function that it calls does."""
        self.function, self.is_direct = function, is_direct
        self.origin: tuple[Any, str] | None = None  # of a method: its object and its name

    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        try:
            return self.function(*arguments, **keywords)
        except TypeError as error:
            if is_bad_call(error):
                refuse(f"arguments that are not understood: {error}")
            raise

    def operate(self, name: str, *others: Any) -> Any:
        self.refuse("an operator on")


def is_bad_call(error: TypeError) -> bool:
    """Did it arise from the arguments, before the function began?"""
    return error.__traceback__ is not None and error.__traceback__.tb_next is None


class Bound(Callee):
    """A method, with its object."""

    def __init__(self, function: Any, owner: Any) -> None:
        self.function, self.owner = function, owner

    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        return view(self.function).call([self.owner, *arguments], keywords)

    def operate(self, name: str, *others: Any) -> Any:
        self.refuse("an operator on")


class Copy(NamedTuple):
    """A list, a dict, a set or an array, as one leaf."""

    kind: type
    items: tuple[Any, ...]
    detail: Any = None


def view(value: Any) -> Value:
    return value if isinstance(value, Value) else now.host.view(alive(value))


def kind_of(value: Any) -> Any:
    return value.kind if isinstance(value, Value) else type(value)


def is_plain(value: Any) -> bool:
    kind = type(value)
    if kind in ATOMS:
        return True
    if kind is Diagram:
        if value.is_plain is None:
            value.is_plain = ATOMS.issuperset(map(type, value.leaves)) or all(map(is_plain, value.leaves))
        return value.is_plain
    if isinstance(value, Value):
        return False
    if isinstance(value, tuple | frozenset):
        has_plain_class = kind in (tuple, frozenset) or (kind is not Copy and _is_plain_class(kind))
        return has_plain_class and (ATOMS.issuperset(map(type, value)) or all(map(is_plain, value)))
    if kind is slice:
        return is_plain((value.start, value.stop, value.step))
    if kind is Deck:
        return is_plain(value.labels)
    return isinstance(value, np.number | np.bool_ | np.str_ | ShuffleSteps) or (
        isinstance(value, Enum) and _is_plain_class(kind)
    )


def _is_plain_class(kind: type) -> bool:
    if (key := (_is_plain_class, kind)) not in now.memo:
        is_record = issubclass(kind, Enum) or hasattr(kind, "_fields")
        now.memo[key] = is_record and HARMLESS_METHODS.issuperset(special_methods(kind))
    return now.memo[key]


def special_methods(kind: type) -> set[str]:
    """Those that the user has written for a class."""
    return {
        name
        for base in kind.__mro__
        for name, held in vars(base).items()
        if name.startswith("__") and is_written_by_user(held)
    }


def is_written_by_user(function: Any) -> bool:
    return isinstance(function, Callee) or (type(function) is FunctionType and now.host.is_users(function))


def native(function: Callable[..., Any], *arguments: Any) -> Any:
    """A pure function of CPython's, on each combination of plain leaves. Plays in which it raises leave."""
    if Diagram in map(type, arguments):
        arguments = tuple(map(known, arguments))
    if Diagram not in map(type, arguments):
        try:
            return function(*arguments)
        except NOT_THE_TRIALS:
            raise
        except Exception as error:
            fail(error)
    shape, columns = side_by_side(arguments)
    try:
        results = list(map(function, *columns))
    except Exception:
        results = _without_errors(shape, [_attempt(function, row) for row in zip(*columns, strict=True)])
    return alive(diagram(shape, results))


class _Failure(NamedTuple):
    error: Exception


def _attempt(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except NOT_THE_TRIALS:
        raise
    except Exception as error:
        return _Failure(error)


def _without_errors(shape: Any, results: list[Any]) -> list[Any]:
    errors = [result.error if type(result) is _Failure else None for result in results]
    for kind in dict.fromkeys(type(error) for error in errors if error is not None):
        alike: dict[str, Exception] = {}
        own = [alike.setdefault(repr(error), error) if type(error) is kind else NOTHING for error in errors]
        fail_if(diagram(shape, [error is not NOTHING for error in own]), diagram(shape, own))
    return [NOTHING if type(result) is _Failure else result for result in results]
