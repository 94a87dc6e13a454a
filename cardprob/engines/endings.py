"""From an engine's counts to a result, with a check that none has been lost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cardprob.display.numbers import printed
from cardprob.problems.problem import Outcome
from cardprob.results.details import LENGTH, Detail, Source
from cardprob.results.distribution import Distribution
from cardprob.results.result import Result
from cardprob.support.errors import CardprobError
from cardprob.support.exactness import FirstSpellings


class Ending(NamedTuple):
    """A way for play to end, and the number of orders in which it does."""

    outcome: Outcome
    length: int | None
    weight: int
    tallies: tuple[Any, ...] = ()


def counted(
    endings: Iterable[Ending], outcomes: Sequence[Outcome], names: Sequence[Any], source: Source
) -> Result:
    """The result that has these endings. `names` are those of the tallies."""
    weights: Counter[Outcome] = Counter()
    lengths: dict[Outcome, Counter[int]] = defaultdict(Counter)
    tallies: dict[Outcome, dict[Any, Counter[Any]]] = defaultdict(lambda: defaultdict(Counter))
    spellings = FirstSpellings(outcomes)
    for spelled, length, weight, values in endings:
        if not weight:
            continue
        outcome = spellings[spelled]
        weights[outcome] += weight
        if length is not None:
            lengths[outcome][length] += weight
        for name, value in zip(names, values, strict=True):
            tallies[outcome][name][value] += weight
    details = {
        outcome: Detail(
            Distribution(lengths[outcome], name=LENGTH) if outcome in lengths else None,
            {name: Distribution(values, name=printed(name)) for name, values in tallies[outcome].items()},
        )
        for outcome in weights
    }
    return Result(weights, outcomes, details, source)


def check_total(weights: Iterable[Any], total: Any, engine: str) -> None:
    """A result is scaled to sum to 1, which would hide a miscount. So each engine checks its own total."""
    counts = list(weights)
    if sum(counts) != total or any(count < 0 for count in counts):
        raise miscount(engine)


def miscount(engine: str) -> CardprobError:
    return CardprobError(f"The {engine} engine's counts do not add up: this is a fault in cardprob.")
