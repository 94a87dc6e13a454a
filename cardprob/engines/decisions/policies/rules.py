"""Words for a row of a policy's table in which the best option is not always the same."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from cardprob.display.numbers import printed, sort_key
from cardprob.engines.decisions.graph import START

from .arising import Arising

MOST_LISTED = 6  # values in a rule
CHOICE, OFFERED = object(), object()  # in place of a name, for the option taken and for all the options
ABSENT = "absent"  # the value of what has not been told yet

Past = dict[int, set[Any]]  # the values that something can have had, on the way to each node


class Rules:
    def __init__(self, arising: Arising) -> None:
        self._nodes, self._visits = arising.nodes, arising.visits

    def best(self, row: list[int]) -> Any:
        """The option that is taken at all these nodes, or else a rule, or else what would make one."""
        pick = {node: self._nodes[node].told.options[self._nodes[node].picked] for node in row}
        usual: dict[Any, Any] = dict.fromkeys(sorted(pick.values(), key=sort_key), 0)
        for node in row:
            usual[pick[node]] += self._visits[node]
        picks = sorted(usual, key=usual.__getitem__, reverse=True)
        if len(picks) == 1:
            return picks[0]
        taken = {(self._nodes[node].told.options, pick[node]) for node in row}
        if ranking := _ranking(picks, taken):
            return " if allowed, else ".join(map(printed, ranking))
        either = " or ".join(map(printed, picks))
        return (
            f"{either}: depends on the options"
            if len(dict(taken)) == len(taken)
            else self._by_the_past(pick, either)
        )

    def _by_the_past(self, pick: dict[int, Any], either: str) -> str:
        if self._nodes[next(iter(pick))].drawn is not None:
            drawn: Past = {node: {self._nodes[node].drawn} for node in pick}
            unruly = f"{either}: depends on the cards seen, so keep what matters of them in the state"
            return _rule("the number of cards drawn is", drawn, pick, either) or unruly
        for name, past in self._pasts.items():
            if rule := _rule(f"the previous {_named(name)} was", past, pick, either):
                return rule
        varying = [name for name, past in self._pasts.items() if len(set().union(*map(past.get, pick))) > 1]  # type: ignore[arg-type]
        names = " and ".join(map(_named, [name for name in varying if name is not OFFERED] or [OFFERED]))
        return f"{either}: depends on each earlier {names}, so add a list of those to knowing"

    @cached_property
    def _pasts(self) -> dict[Any, Past]:
        names = dict.fromkeys(
            name for node in self._nodes.values() if node.told for name in node.told.knowing
        )
        return {name: self._past(name) for name in [*names, CHOICE, OFFERED]}

    def _past(self, name: Any) -> Past:
        """The value that was last told under this name."""
        past: Past = defaultdict(set, {START: {ABSENT}})
        changed = {START: None}
        while changed:
            del changed[node := next(iter(changed))]
            told, picked, onward, *_ = self._nodes[node]
            facts = {**told.knowing, CHOICE: told.options[picked], OFFERED: told.options} if told else {}
            values = {facts[name]} if name in facts else past[node]
            for target in (target for target in onward if not values <= past[target]):
                past[target] |= values
                changed[target] = None
        return past


def _ranking(picks: list[Any], taken: set[tuple[Any, Any]]) -> list[Any] | None:
    """An order of the picks in which the first that is offered is always the one taken."""
    if not taken:
        return []
    for first in picks:
        if all(own == first for options, own in taken if first in options):
            others = [pick for pick in picks if pick != first]
            rest = _ranking(others, {(options, own) for options, own in taken if own != first})
            return None if rest is None else [first, *rest]
    return None


def _named(name: Any) -> str:
    return {CHOICE: "choice", OFFERED: "list of options"}.get(name) or printed(name, inner=True)


def _rule(subject: str, past: Past, pick: dict[int, Any], either: str) -> str | None:
    """None unless the value settles the option."""
    values: dict[Any, set[Any]] = defaultdict(set)
    for node, option in pick.items():
        values[option] |= past[node]
    if sum(map(len, values.values())) > len(set().union(*values.values())):
        return None
    *rarer, otherwise = sorted(values, key=lambda option: (len(values[option]), sort_key(option)))
    if sum(len(values[option]) for option in rarer) > MOST_LISTED:
        return f"{either}: depends on what {subject}, so add that to knowing"
    cases = [f"{printed(option)} if {subject} {_listed(values[option])}" for option in rarer]
    return f"{', '.join(cases)}, else {printed(otherwise)}"


def _listed(values: set[Any]) -> str:
    return " or ".join(map(printed, sorted(values, key=sort_key)))
