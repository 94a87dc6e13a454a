"""The best play of a traced trial. It works each decision out when it is asked, since there are millions."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import comb
from typing import Any

import numpy as np

from cardprob.cards.deck import Deck
from cardprob.display.table import Table
from cardprob.engines.decisions.best_play import cannot_choose
from cardprob.engines.decisions.policies.policy import only
from cardprob.engines.decisions.policies.tables import BEST, CHANCE, as_table
from cardprob.maths.arrays import Array
from cardprob.problems.decisions import Told, told_at
from cardprob.program.tracing import CardSlot
from cardprob.results.saved.policies import options_title
from cardprob.support.errors import BadValue, TooLarge

from .games import ScoredGame
from .phases import Phase, Turn, dealing
from .playing import RowPlayer, Rows, greatest, means_of
from .showing import decisions, matched, row_for
from .tree import Lookup, Stretch, slots_in

MOST_ROWS = 500_000  # of a table
BATCH = 20_000
MEAN = "mean"

Route = list[tuple[Phase, Turn, int | None]]  # to a decision, with the option taken at each earlier one


class ScoredPlay:
    name = "best play"

    def __init__(self, game: ScoredGame, deck: Deck) -> None:
        self.game, self.deck, self._player = game, deck, RowPlayer()
        self._memories: list[tuple[Phase | None, dict[CardSlot, Any]]] = [(game.phase, {})]
        self._picks: dict[tuple[Turn, bytes], int] = {}

    def means(self, turn: Turn, rows: Rows) -> tuple[Array, int]:
        return means_of(self._player.options(turn, rows))

    # Playing

    def _turn_at(self, memory: int, told: Told) -> tuple[Turn, dict[CardSlot, Any], Rows] | None:
        phase, earlier = self._memories[memory]
        for turn in phase.turns if phase else ():
            labels, choice = dict(earlier), turn.choice
            is_like = choice.knowing.keys() == told.knowing.keys() and matched(
                choice.options, told.options, labels
            )
            if is_like and (rows := self._row(phase, turn, told.knowing, labels)):
                return turn, labels, rows
        return None

    def _row(
        self, phase: Any, turn: Turn, knowing: Mapping[Any, Any], labels: dict[CardSlot, Any]
    ) -> Rows | None:
        """The cards of a play that comes to this decision, and is told this there."""
        facts = turn.choice.knowing
        if not all(
            fact.layers or matched(fact.leaves[0], knowing[name], labels) for name, fact in facts.items()
        ):
            return None
        rows = row_for(labels, self.game.cards) if turn.choice.told() <= labels.keys() else None
        return rows if rows and _comes_to(turn, phase, rows) else None

    def after(self, memory: int, told: Told, picked: int) -> int:
        found = self._turn_at(memory, told)
        self._memories.append((found[0].after[picked], found[1]) if found else (None, {}))
        return len(self._memories) - 1

    def weights(self, decision: Any) -> list[int]:
        told, memory_of = told_at(decision), getattr(decision, "memory_of", None)
        if (found := self._turn_at(memory_of(self) if memory_of else 0, told)) is None:
            raise cannot_choose(told, "never meets that after the same earlier decisions")
        return only(self._pick(found[0], found[2]), len(told.options))

    def _pick(self, turn: Turn, row: Rows) -> int:
        if (key := (turn, row.seen.tobytes())) not in self._picks:
            self._picks[key] = int(self.means(turn, row)[0].argmax())
        return self._picks[key]

    # Playing another trial

    def guide_for(self, tree: Stretch, deck: Deck) -> Any:
        """A `Picker`, if that trial has the same decisions and differs only in what it pays."""
        twins: dict[Any, Any] = dict(_twins(tree, self.game.phase))
        if deck != self.deck or None in twins.values():
            return None
        return lambda turn, rows: greatest(self.means(twins[turn.choice], rows)[0])

    # Tables

    def options(self, knowing: dict[str, Any]) -> Table:
        """A row for each option of one decision, from the best down."""
        paths = list(_paths(self.game.phase))
        for path in sorted(paths, key=len):
            if row := self._coming_along(path, knowing):
                turn = path[-1][1]
                means, scale = self.means(turn, row)
                options = map(_shown, next(decisions(turn.choice, row, self.game.cards)).options)
                cells = [[own, Fraction(int(n), scale)] for own, n in zip(options, means[0], strict=True)]
                cells.sort(key=lambda cell: -cell[1])
                return as_table(["option", MEAN], ["text", "number"], cells, options_title(knowing))
        names = dict.fromkeys(str(list(_latest_facts(path))) for path in paths)
        raise BadValue(
            f"Under the best play, no decision is told {knowing}. Give all the cards that the player is "
            f"told, and each only once, under the names {' or '.join(names)}."
        )

    def _coming_along(self, path: Route, asked: dict[str, Any]) -> Rows | None:
        """The cards that were asked about, if the best play of them follows this path."""
        facts, labels = _latest_facts(path), dict[CardSlot, Any]()
        if not asked.keys() <= facts.keys():
            return None
        held = {name: facts[name].leaves[0] for name in asked if any(slots_in(facts[name].leaves[0]))}
        if not all(matched(own, self._spelt(own, asked[name]), labels) for name, own in held.items()):
            return None
        row, told, shown = None, set[CardSlot](), dict[Any, Any]()
        for phase, turn, option in path:
            told |= turn.choice.told()
            row = (
                row_for({slot: labels[slot] for slot in told}, self.game.cards)
                if told <= labels.keys()
                else None
            )
            if not row or not _comes_to(turn, phase, row):
                return None
            if option is not None and option != self._pick(turn, row):
                return None
            shown |= next(decisions(turn.choice, row, self.game.cards)).knowing
        return row if all(shown[name] == asked[name] for name in asked.keys() - held.keys()) else None

    def _spelt(self, held: Any, value: Any) -> Any:
        """Cards may be given as text, and those of a sorted hand in any order."""
        if type(held) is CardSlot:
            return self.deck.order([value])[0]
        if not all(type(part) is CardSlot for part in held):
            return value
        cards = self.deck.order(value)
        return sorted(cards, key=self.deck.labels.index) if len(held[0].hand) > 1 else cards

    def table(self, title: str) -> Table:
        game = (
            self.game
            if self.game.has_rows_for_many()
            else ScoredGame([self.game.tree], self.game.cards, True)
        )
        hands, weights = game.first_hands()
        rows = len(hands) * _decisions_after(game.phase, len(game.cards) - hands.shape[1])
        if rows > MOST_ROWS:
            raise TooLarge(
                f"This policy's table could have {rows:,} rows, and the limit is {MOST_ROWS:,}. "
                "Look up one decision with policy.options(name=value)."
            )
        found: dict[Any, list[Any]] = {}
        deals = comb(len(game.cards), hands.shape[1])
        for where in np.array_split(np.arange(len(hands)), 1 + rows // BATCH):
            for key, chance, cells in self._arising(
                game.phase, game.rows(hands[where]), weights[where], deals
            ):
                found.setdefault(key, [0, cells])[0] += chance
        names = list(dict.fromkeys(name for key in found for name, _ in key[0]))
        options = list(dict.fromkeys(option for _, cells in found.values() for option in cells[1]))
        body = [
            [*map(dict(key[0]).get, names), chance, best, *map(means.get, options)]
            for key, (chance, (best, means)) in found.items()
        ]
        kinds = ["text"] * len(names) + ["probability", "text"] + ["number"] * len(options)
        alike = ", with a row for all the hands that differ only in their suits"
        title += alike if len(game.renamings) > 1 else ""
        return as_table([*names, CHANCE, BEST, *options], kinds, body, title)

    def _arising(
        self, phase: Phase, rows: Rows, weights: Array, deals: int
    ) -> Iterator[tuple[Any, Fraction, Any]]:
        """For each decision from here on: what is known, its chance, the best option and the means."""
        rows, weights, deals = _dealt(phase.blocks, rows, weights, deals)
        coming = _next_turn(phase, rows)
        for place, turn in enumerate(phase.turns):
            if (where := coming == place).any():
                yield from self._deciding(turn, *_dealt(turn.blocks, rows.take(where), weights[where], deals))

    def _deciding(
        self, turn: Turn, rows: Rows, weights: Array, deals: int
    ) -> Iterator[tuple[Any, Fraction, Any]]:
        (means, scale), holds_cards = self.means(turn, rows), any(slots_in(turn.choice.options))
        picks, path = means.argmax(axis=1), (*rows.taken, turn)
        told = [
            decisions(own.choice, rows, self.game.cards) for own in [*(own for own, _ in rows.taken), turn]
        ]
        for pick, mean, weight, *shown in zip(
            picks.tolist(), means.tolist(), weights.tolist(), *told, strict=True
        ):
            knowing = {name: _shown(value) for decision in shown for name, value in decision.knowing.items()}
            options = shown[-1].options
            values = [(MEAN, mean[pick])] if holds_cards else zip(map(_shown, options), mean, strict=True)
            cells = _shown(options[pick]), {option: Fraction(value, scale) for option, value in values}
            yield (tuple(knowing.items()), path), Fraction(weight, deals), cells
        for option, phase in enumerate(turn.after):
            if phase.turns and (where := picks == option).any():
                yield from self._arising(phase, rows.take(where).after(turn, option), weights[where], deals)


def _paths(phase: Phase) -> Iterator[Route]:
    for turn in phase.turns:
        yield [(phase, turn, None)]
        for option, later in enumerate(turn.after):
            yield from ([(phase, turn, option), *rest] for rest in _paths(later))


def _latest_facts(path: Route) -> dict[Any, Lookup]:
    return {name: fact for _, turn, _ in path for name, fact in turn.choice.knowing.items()}


def _shown(value: Any) -> Any:
    return tuple(map(_shown, value)) if type(value) is list else value


def _next_turn(phase: Phase, rows: Rows) -> Array:
    return np.array(phase.stretch.route.leaves)[rows.leaves(phase.stretch.route)]


def _comes_to(turn: Turn, phase: Phase, row: Rows) -> bool:
    return bool(_next_turn(phase, row)[0] == phase.turns.index(turn))


def _dealt(blocks: list[Any], rows: Rows, weights: Array, deals: int) -> tuple[Rows, Array, int]:
    for block in blocks:
        each = rows.ways_to_deal(block)
        rows, weights, deals = rows.dealt_on(block), np.repeat(weights, each), deals * each
    return rows, weights, deals


def _decisions_after(phase: Phase, cards: int) -> int:
    """The most that one row can lead to."""
    found = 0
    for turn in phase.turns:
        rows, left = dealing([*phase.blocks, *turn.blocks], cards)
        found = max(found, rows * (1 + max(_decisions_after(later, left) for later in turn.after)))
    return found


def _twins(stretch: Stretch, phase: Phase) -> Iterator[tuple[Any, Turn | None]]:
    """Each of its decisions, with the one of the phase's that is just like it, or None."""
    if not _are_alike(stretch.route, phase.stretch.route):
        yield stretch, None
        return
    for choice, turn in zip(stretch.choices, phase.turns, strict=True):
        facts, others = choice.knowing, turn.choice.knowing
        is_like = choice.options == turn.choice.options and facts.keys() == others.keys()
        is_like = is_like and all(_are_alike(facts[name], others[name]) for name in facts)
        yield choice, turn if is_like else None
        for later, own in zip(choice.after, turn.after, strict=True) if is_like else ():
            yield from _twins(later, own)


def _are_alike(first: Any, second: Any) -> bool:
    def plain(lookup: Any) -> Any:
        layers = [
            (own.slots, own.table.faces.tobytes()) if hasattr(own, "table") else own
            for own, _, _ in lookup.layers
        ]
        return (
            lookup.leaves,
            layers,
            [(columns.tobytes(), table.tobytes()) for _, columns, table in lookup.layers],
        )

    return bool(plain(first) == plain(second))
