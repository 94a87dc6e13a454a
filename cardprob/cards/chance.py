"""Where the randomness of one play comes from: real luck, a seeded stream, or an engine's list of answers."""

import inspect
import random
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from itertools import accumulate
from typing import Any, NoReturn

import numpy as np

from cardprob.support.errors import BadValue, blamed

LONGEST_PLAY = 2 * 10**6  # random events, after which a play is taken to be endless
TRAIL = 60  # the latest events, which an error shows

# The standard generator's own methods, taken before any is intercepted.
METHODS = {
    name: method
    for name, method in inspect.getmembers(random.Random, inspect.isroutine)
    if not name.startswith("_") or name == "_randbelow"
}
Unwatched = type("Unwatched", (random.Random,), METHODS)  # a generator that is never intercepted


class Halt(BaseException):
    """Ends a play early. It is no Exception, so that the trial's own handlers let it pass."""


class Chance:
    """One play's luck, from a generator of random numbers. The engines' subclasses supply it otherwise."""

    is_exact = False

    def __init__(self, generator: Any) -> None:
        self.generator = generator
        self.trail: deque[Any] = deque(maxlen=TRAIL)
        self.events = 0
        self.halted: Any = None  # why the play was ended early

    def hand(self, counts: Sequence[int], cards: int) -> Sequence[int]:
        """The places of so many random cards."""
        bounds = list(accumulate(counts))
        if cards == 1:
            return (bisect_right(bounds, self.generator.randrange(bounds[-1])),)
        return sorted(bisect_right(bounds, card) for card in self.generator.sample(range(bounds[-1]), cards))

    def arranged(self, places: Sequence[int]) -> Sequence[int]:
        """A hand's cards, in a random order."""
        return self.generator.sample(places, len(places))

    def seed(self, kind: str, seed: Any) -> None:
        """A trial's own seed, for a generator of this kind, is ignored."""

    def call(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """What the trial gets from the method of `random` with this name."""
        if name == "seed":
            return self.seed("Random", next(iter([*arguments, *keywords.values()]), None))
        result = getattr(self.generator, name)(*arguments, **keywords)
        self.note(result if result is not None else f"({name})")
        return result

    def numpy(self, is_legacy: bool) -> Any:
        """What stands for `np.random` if `is_legacy`, and otherwise for a Generator."""
        return numpy_generator(self.generator, is_legacy)

    def call_numpy(self, name: str, is_legacy: bool, /, *arguments: Any, **keywords: Any) -> Any:
        if name == "seed":
            return self.seed("RandomState", next(iter([*arguments, *keywords.values()]), None))
        result = getattr(self.numpy(is_legacy), name)(*arguments, **keywords)
        self.note(result if result is not None else f"({name})")
        return result

    def note(self, event: Any) -> None:
        self.trail.append(event)
        self.events += 1
        if self.events > LONGEST_PLAY:
            self.halt(
                BadValue(f"A play was still going after {LONGEST_PLAY:,} random events. It may never end.")
            )

    def halt(self, reason: Any) -> NoReturn:
        """End the play with an outcome, or with an error to raise. A bare `except:` cannot undo this."""
        if self.halted is None:
            self.halted = reason
        raise Halt

    def play(self, function: Callable[[], Any]) -> Any:
        """What the function gives under this chance, or the reason for which it was halted."""
        previous = CURRENT.set(self)
        try:
            outcome = function()
        except Halt:
            pass
        except Exception as error:
            if self.halted is None:
                raise blamed(error, history_of(self.trail, self.events))  # noqa: B904
        finally:
            CURRENT.reset(previous)
        if isinstance(self.halted, Exception):
            raise self.halted
        return outcome if self.halted is None else self.halted


def seeded_twice() -> BadValue:
    return BadValue(
        "The trial uses one seed twice, to get the same random numbers again, and that cannot be "
        "solved. Keep the cards or numbers in a list, and use that twice."
    )


def history_of(latest: Sequence[Any], events: int) -> str:
    """Where in a play an error arose."""
    if not latest:
        return "in the trial, before any card or call of the random module"
    earlier, shown = "..., " if events > TRAIL else "", ", ".join(map(repr, list(latest)[-TRAIL:]))
    return f"in the trial, after these cards and random numbers: {earlier}{shown}"


def numpy_generator(generator: Any, is_legacy: bool) -> Any:
    """One of numpy's, seeded from a standard one. It is kept there, since making one is slow."""
    name = "legacy_numpy" if is_legacy else "numpy"
    if name not in vars(generator):
        with Playing(REAL):  # since in a play the seed would be ignored
            bits = np.random.PCG64(generator.getrandbits(128))
            setattr(generator, name, np.random.RandomState(bits) if is_legacy else np.random.Generator(bits))
    return vars(generator)[name]


class _Real(Chance):
    """Outside `solve` and `simulate`, piles follow the `random` module, and so `random.seed`."""

    def note(self, event: Any) -> None:
        pass


REAL = _Real(random)
CURRENT: ContextVar[Chance] = ContextVar("chance", default=REAL)  # each thread has its own


class Playing:
    """Makes a chance the current one for a while. REAL is for work whose randomness is no trial's."""

    def __init__(self, chance: Chance) -> None:
        self.chance = chance

    def __enter__(self) -> None:
        self.previous = CURRENT.set(self.chance)

    def __exit__(self, *_: object) -> None:
        CURRENT.reset(self.previous)
