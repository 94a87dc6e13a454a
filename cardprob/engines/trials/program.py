"""What the runs of one solve have learnt of the trial, and which short cuts have not yet failed."""

from collections import Counter
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from cardprob.cards.deck import Deck
from cardprob.maths.lookups import Numbering
from cardprob.problems.surroundings import Surroundings
from cardprob.problems.trial import Trial
from cardprob.support.exactness import Exact

from .asides import Habits, Shelf
from .blind_deals import BlindDeals
from .checkpoints import Site
from .hazards import Hazard, hazards_in
from .stand_ins import unshuffled
from .templates import Template, template_of


class Loan(NamedTuple):
    """A list that outlives the trial, and that the trial shuffles in place."""

    name: str
    items: list[Any]
    original: list[Any]
    filler: Any  # what it is full of at the start of each run


class Program:
    """What the runs of one solve have learnt of the trial's code."""

    def __init__(self, trial: Trial, surroundings: Surroundings) -> None:
        self.trial, self.surroundings = trial.following(None), surroundings
        self.floats: dict[float, Exact] = {}
        self.counts = True  # a counter is kept as a tally
        self.counts_hands = True  # `sum` and its like ask for a hand, not for each card
        self.reshuffles = True  # face-down cards are shuffled again without being asked for
        self.remembered: tuple[int, ...] = (0, 1, 2, 4)  # read cards that stay in a list, tried in turn
        self.has_shuffles = False
        self.shelf = Shelf()
        self.borrowed: dict[int, Loan] = {}  # by the list's id
        self.asking: dict[CodeType, Template | None] = {}  # only these are recompiled, so the rest stay quick
        self.hot: set[Site] = set()  # the checkpoints that have come last before a question
        self.objects_frozen = 0  # since the work was last charged
        self.lessons = 0  # a run during which this grows is worth making again
        self.obstacles: Counter[str] = Counter()  # to merging
        self.decks: dict[int, tuple[Deck, Any]] = {}  # by id, each with its frozen form
        self._names: Numbering[Any] = Numbering()
        self._users: dict[int, bool] = {}

    def note_deck(self, deck: Deck, parts: tuple[Any, ...]) -> tuple[Deck, Any]:
        """A deck never changes, so short names can stand for its long frozen parts."""
        if len(self.decks) > 1000:  # a trial may make a new one in every run
            self.decks.clear()
        self.decks[id(deck)] = deck, tuple(map(self.name_for, parts))
        return self.decks[id(deck)]

    def is_users(self, function: FunctionType) -> bool:
        scope = id(function.__globals__)
        if scope not in self._users:
            self._users[scope] = self.surroundings.is_users(function)
        return self._users[scope]

    def note_asking(self, function: FunctionType) -> None:
        template = self.asking[function.__code__] = template_of(function, self._habits)
        self.lessons += 1
        if template is None:
            advice = "use a plain function, in a file or a notebook"
            self.obstacles[f"{function.__name__} has no source, or is a generator ({advice})"] += 1

    def name_for(self, frozen: Any) -> str:
        """A short name for a long value that never changes."""
        return f"cards {self._names[frozen]}"

    def borrow(self, items: list[Any]) -> None:
        name, _ = self.surroundings.reached[id(items)]
        self.surroundings.restore()
        self.surroundings.excuse(items)
        self.borrowed[id(items)] = Loan(name, items, list(items), unshuffled())

    def may_lie_face_down(self, cards: list[Any]) -> bool:
        for hazard in self._hazards:
            if any(map(hazard.affects, cards)):
                self.obstacles[f"its cards cannot lie face down, because {hazard.what}"] += 1
                return False
        self.has_shuffles = True
        return True

    @property
    def asks_as_written(self) -> bool:
        """Does the untouched function ask the same questions as the recompiled one?"""
        return not self.has_shuffles and len(self.shelf.values) == 1

    @cached_property
    def blind_deals(self) -> BlindDeals:
        return BlindDeals(self.surroundings)

    @cached_property
    def _habits(self) -> Habits:
        return Habits.of(self.surroundings)

    @cached_property
    def _hazards(self) -> list[Hazard]:
        return hazards_in(self.surroundings)
