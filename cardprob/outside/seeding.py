"""Real, seeded generators for a trial that is run. Importing this module loads numpy.random.

Each of numpy's generators stays the object that it is, so any library takes it, but for a while it draws its
bits from here. They all share one stream, so it does not matter which of them a worker was sent copies of.
"""

import random
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numpy.random import PCG64, BitGenerator, Generator, RandomState, bit_generator

from cardprob.cards.chance import CURRENT, METHODS, REAL, Unwatched

from .patches import PATCHES, is_fair
from .surroundings import ATOMS, Surroundings

DEPTH = 3  # to which a library's object is searched: scipy's frozen distributions hold a generator at 2
BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


class MT19937(np.random.MT19937):
    """It ignores a trial's `seed`. numpy knows the kind of a state by this name."""

    def _legacy_seeding(self, seed: Any) -> None:
        if CURRENT.get() is REAL:
            super()._legacy_seeding(seed)


GLOBAL = np.random.mtrand._rand  # noqa: SLF001 (what np.random's functions, pandas and scipy draw from)
BITS, LEGACY_BITS = PCG64(0), MT19937(0)
TURN = threading.RLock()  # numpy's generators are the whole process's, so threads take turns


@contextmanager
def seeded(roots: Mapping[str, Any], seed: int) -> Iterator[Callable[[], bool]]:
    """Seeds every generator that a play can reach or make, and afterwards puts each back as it was.

    Gives a function that tells whether any of numpy's has been drawn from.
    """
    seeds = Unwatched(f"numpy {seed}")
    with TURN, PATCHES.held(), ExitStack() as undo:
        with PATCHES.lock:
            _replace_makers()
            surroundings = Surroundings(roots)
            PATCHES.replace_references(surroundings)
        for bits in BITS, LEGACY_BITS:
            _seed(bits, seeds, undo)
        for value in _with_attributes([GLOBAL, *(value for _, value in surroundings.reached.values())]):
            if issubclass(type(value), Generator | RandomState):
                _lend_bits(value, undo)
        for _, value in surroundings.reached.values():
            _seed(value, seeds, undo)
        before = _position()
        yield lambda: _position() != before


def _position() -> Any:
    legacy = LEGACY_BITS.state["state"]
    return BITS.state, legacy["pos"], legacy["key"].tobytes()


def _with_attributes(values: list[Any]) -> Iterable[Any]:
    """`Surroundings` does not look into a library's objects."""
    found = layer = {id(value): value for value in values}
    for _ in range(DEPTH):
        inner = (held for value in layer.values() for held in _attributes(value))
        layer = {id(held): held for held in inner if type(held) not in ATOMS and id(held) not in found}
        found = found | layer
    return found.values()


def _attributes(value: Any) -> Iterable[Any]:
    has_own = type(value).__dictoffset__ and not issubclass(type(value), type | ModuleType | FunctionType)
    return list(vars(value).values()) if has_own else ()


def _seed(value: Any, seeds: random.Random, undo: ExitStack) -> None:
    """For a source of bits, or a `Random` that makes its own numbers. Any other is the chance's already."""
    kind = type(value)
    if issubclass(kind, BitGenerator) and (kind is MT19937 or kind.__name__ in BIT_GENERATORS):
        undo.callback(value.__setstate__, value.__getstate__())  # which has the seed that `spawn` uses too
        value.__setstate__(kind(seeds.getrandbits(128)).__getstate__())
    elif issubclass(kind, random.Random) and not is_fair(kind):
        undo.callback(METHODS["setstate"], value, METHODS["getstate"](value))
        METHODS["seed"](value, seeds.getrandbits(128))


def _lend_bits(generator: Any, undo: ExitStack) -> None:
    own = generator._bit_generator  # noqa: SLF001 (a RandomState has no public name for it)
    if own is BITS or own is LEGACY_BITS:
        return
    kind, lent = (Generator, BITS) if isinstance(generator, Generator) else (RandomState, LEGACY_BITS)
    if kind is RandomState:  # which also keeps a spare normal number
        undo.callback(generator.set_state, generator.get_state(legacy=False))
    undo.callback(_rewire, kind, generator, lent, own)
    _rewire(kind, generator, own, lent)


def _rewire(kind: Any, generator: Any, old: BitGenerator, new: BitGenerator) -> None:
    with old.lock:  # another thread may be in the middle of a draw
        kind.__init__(generator, new)


def _replace_makers() -> None:
    if __name__ not in PATCHES.installed:
        PATCHES.installed.add(__name__)
        makers = {"default_rng": _default_rng(np.random.default_rng)} | _classes()
        for name, maker in makers.items():
            PATCHES.replace(np.random, name, maker)
        PATCHES.replace(bit_generator, "randbits", _entropy)


def _default_rng(original: Callable[..., Generator]) -> Callable[..., Generator]:
    @wraps(original)
    def default_rng(seed: Any = None) -> Generator:
        return original(seed) if CURRENT.get() is REAL else Generator(BITS)

    return default_rng


def _entropy(bits: int) -> int:
    """Where numpy gets a seed if it is given none."""
    if CURRENT.get() is REAL:
        return random.SystemRandom().getrandbits(bits)
    return int.from_bytes(Generator(BITS).bytes(bits // 8))


class _Maker(type):
    """The class passes for numpy's own, and makes numpy's own, but in a play it ignores the seed."""

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        if not (original := vars(cls).get("original")):  # someone's subclass
            return super().__call__(*arguments, **keywords)
        if CURRENT.get() is REAL:
            return original(*arguments, **keywords)
        return original(LEGACY_BITS if original is RandomState else _entropy(128))

    def __instancecheck__(cls, value: Any) -> bool:
        return issubclass(type(value), cls)

    def __subclasscheck__(cls, kind: type) -> bool:
        return type.__subclasscheck__(vars(cls).get("original", cls), kind)


@cache
def _classes() -> dict[str, type]:
    kinds = [getattr(np.random, name) for name in ("RandomState", *BIT_GENERATORS)]
    return {
        kind.__name__: _Maker(kind.__name__, (kind,), {"original": kind, "__module__": kind.__module__})
        for kind in kinds
    }
