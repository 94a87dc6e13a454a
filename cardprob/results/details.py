"""What a result holds besides the chance of each outcome."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from cardprob.display.table import Table
from cardprob.problems.problem import Outcome

from .distribution import Distribution, mixture

LENGTH = "deciding card"
ANY = ...  # in place of an outcome, for the details of a result whose outcomes have no last value


@dataclass(frozen=True)
class Detail:
    """What is known of play, given one outcome."""

    length: Distribution | None = None
    tallies: Mapping[Any, Distribution] = field(default_factory=dict)

    @classmethod
    def mixed(cls, parts: list[tuple[Any, "Detail"]]) -> "Detail":
        """The details that all the parts have, in proportion to their weights."""
        lengths = [(weight, part.length) for weight, part in parts if part.length is not None]
        names = shared_tallies([part for _, part in parts])
        return cls(
            mixture(lengths) if len(lengths) == len(parts) else None,
            {name: mixture([(weight, part.tallies[name]) for weight, part in parts]) for name in names},
        )


def shared_tallies(details: list[Detail]) -> list[Any]:
    """The names of the tallies that all these have."""
    return [name for name in details[0].tallies if all(name in detail.tallies for detail in details)]


class Share(NamedTuple):
    """Some of an outcome's weight, and the details of that much."""

    outcome: Outcome
    weight: Any
    detail: Detail


class FoundPolicy(Protocol):
    """One that a solve has found, or what a file or a `Mix` keeps of such."""

    def __call__(self, decision: Any) -> Any: ...

    def table(self) -> Table: ...


@dataclass(frozen=True)
class Source:
    """Where a result came from."""

    description: str
    engine: str
    choices: Mapping[Any, Fraction] = field(default_factory=dict)
    policy: FoundPolicy | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A game's policy holds the user's functions, which plain pickle cannot take if they are lambdas."""
        import cloudpickle

        return _unpickled, (self.description, self.engine, self.choices, cloudpickle.dumps(self.policy))


def _unpickled(description: str, engine: str, choices: Mapping[Any, Fraction], policy: bytes) -> Source:
    return Source(description, engine, choices, pickle.loads(policy))
