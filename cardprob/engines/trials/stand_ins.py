"""Stand-ins for cards that lie face down. One never has to behave like its card: it only has to notice."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NoReturn

import numpy as np

from cardprob.cards.chance import CURRENT, Halt
from cardprob.support.errors import BadValue

_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and xor or"
_OTHER_USES = """lt le gt ge eq ne hash bool str format bytes int float complex index round trunc floor ceil
    neg pos abs invert len iter next reversed contains getitem setitem delitem call getattr setattr delattr
    dir reduce reduce_ex copy deepcopy enter exit fspath array array_function array_ufunc"""
USES = [f"__{name}__" for name in _OTHER_USES.split()]
USES += [f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r", "i")]

Place = tuple[int, int]  # a shuffle's serial number, and a position in it
NAMED = re.compile(r"face-down card (\d+):(\d+)|forgotten card")


class Noticing(type):
    """The type of every stand-in's class. `isinstance` would count as a use, so test with `is_stand_in`."""


def is_stand_in(value: Any) -> bool:
    return type(type(value)) is Noticing


def _noticed(self: Any, *_: Any, **__: Any) -> NoReturn:
    run: Any = CURRENT.get()
    if not hasattr(run, "shuffles"):
        raise BadValue("A face-down card has been used outside the trial that is being solved.")
    run.shuffles.used(self)
    raise Halt


def _shown(self: Any) -> str:
    return _noticed(self) if hasattr(CURRENT.get(), "shuffles") else "a face-down card"


StandIn: Any = Noticing(
    "StandIn",
    (),
    {**dict.fromkeys([*USES, "__getattribute__"], _noticed), "__repr__": _shown, "__slots__": ()},
)


def _made(name: str, **attributes: Any) -> Any:
    """Each has a class of its own, so that a TypeError from C code, which checks types, names the card."""
    kind: Any = Noticing(name, (StandIn,), {"__slots__": (), "_place": None, **attributes})
    return object.__new__(kind)


@lru_cache(20_000)
def face_down(serial: int, position: int) -> Any:
    return _made(f"face-down card {serial}:{position}", _place=(serial, position))


def place_of(stand_in: Any) -> Place | None:
    """None for one that is forgotten or unshuffled."""
    return type(stand_in)._place  # noqa: SLF001


def unshuffled() -> Any:
    """For each card of a list that outlives the trial, until the trial shuffles it."""
    return _made("card that is not yet shuffled")


@cache
def forgotten() -> Any:
    """For a card that has been read for the last time. It is no global, since tools inspect those."""
    return _made("forgotten card")


class FaceDownArray:
    """numpy's array of shuffled cards. Any use but indexing and iteration turns it over whole."""

    __slots__ = ("_cards", "_dtype")
    _cards: list[Any]
    _dtype: Any

    def __init__(self, cards: list[Any], dtype: Any) -> None:
        object.__setattr__(self, "_cards", cards)
        object.__setattr__(self, "_dtype", dtype)

    def __getattribute__(self, name: str) -> Any:  # so that `isinstance` and `hasattr` are uses too
        is_own = name in ("_cards", "_dtype", "_turn_over")
        return object.__getattribute__(self, name) if is_own else self._turn_over()

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._cards)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            return array_of(self._cards[index], self._dtype, writable=False)
        return self._cards[index] if isinstance(index, int | np.integer) else self._turn_over()

    def _turn_over(self, *_: Any, **__: Any) -> NoReturn:
        _noticed(next(filter(is_stand_in, self._cards)))


for _name in {*USES, "__repr__"} - {"__len__", "__iter__", "__getitem__"}:
    setattr(FaceDownArray, _name, vars(FaceDownArray)["_turn_over"])


def parts_of(array: FaceDownArray) -> tuple[list[Any], Any]:
    return array._cards, array._dtype  # noqa: SLF001


def array_of(cards: list[Any], dtype: Any, writable: bool) -> Any:
    """A real array once no card is face down. A write to a slice would miss the whole, so it must fail."""
    if any(map(is_stand_in, cards)):
        return FaceDownArray(cards, dtype)
    array = np.array(cards, dtype)
    array.flags.writeable = writable
    return array
