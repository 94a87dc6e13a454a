"""What earlier attempts at a trial have taught the interpreter.

Short cuts are tried first. One that turns out not to apply is noted here, by its place in the code, and the
run starts again.
"""

import ast
from dataclasses import dataclass, field
from typing import Any, Protocol

from cardprob.cards.deck import Deck
from cardprob.problems.score import Score

FEW_KINDS = 10


class Tracing(Protocol):
    """What takes over these four in a run whose cards stay unread."""

    def shuffled(self, deck: Deck) -> Any: ...

    def scored(self, score: Score, hands: list[Any]) -> Any: ...

    def compared(self, name: str, left: Any, right: Any) -> Any: ...

    def choose(
        self, options: Any, knowing: Any = None, *, minimise: Any = False, player: Any = None
    ) -> Any: ...


@dataclass
class RunPlan:
    unrolls_loops: bool = False  # and so cuts only at decisions
    cuts_every_loop: bool = False
    trace: Tracing | None = None  # if the cards are to stay unread

    hides_faces: bool = True  # large dice show no faces, while rolls are only compared with each other
    passes_over: bool = True  # a card that is searched out stays in its pile, until a cut finds it there
    has_packets: bool = True  # a riffled pile keeps its packets, while it is only drawn from and stacked
    in_order: set[Any] = field(default_factory=set)  # lists, dicts and sets whose order is read
    picked_from: set[Any] = field(default_factory=set)  # lists that are dealt by picking and removing
    run_ahead: set[Any] = field(default_factory=set)  # generators that plays read at different speeds

    # Where play is cut
    is_cut: bool = False
    decides: bool = False
    seems_endless: bool = False
    refusal: Any = None  # of the first leg that was too large
    cut_to_save_work: bool = False  # some cut is only meant to save work, so an uncut run might do better
    cut_every: dict[ast.AST, int] = field(default_factory=dict)  # so many turns of a loop
    lowered: dict[ast.stmt, list[ast.stmt]] = field(default_factory=dict)  # each as single operations

    # What a cut keeps. A list that is in none of these is forgotten.
    random_lists: set[Any] = field(default_factory=set)  # any other is kept as it is
    reach: dict[Any, int] = field(default_factory=dict)  # so many of a list's last items are read
    length_cap: dict[Any, int] = field(default_factory=dict)  # its length is compared with less than this
    in_bags: set[Any] = field(default_factory=set)  # all its items are read, but not their order
    remembered: dict[Any, float] = field(default_factory=dict)  # a deck's cards that are read again
    keeps_face_down: bool = True  # a card that has been dealt, but that no play has looked at
    changing: set[type] = field(default_factory=set)  # classes whose objects are no constants
    distinct: set[type] = field(default_factory=set)  # classes whose equal objects are told apart

    # What a cut forgets of a large hand, for placeholders to stand for
    has_placeholders: bool = True
    alike: dict[Any, Any] = field(default_factory=dict)  # the class of each label, or None if it is alone
    crowded: set[Any] = field(default_factory=set)  # lists that can be very many things

    # Numbers that are only added to, by name
    added_to: set[Any] = field(default_factory=set)
    counter: Any = None  # the one that is returned. The others are never read, and are forgotten.
    not_counters: set[Any] = field(default_factory=set)
    rivals: list[Any] = field(default_factory=list)  # that are returned too, and might have been the counter
    moduli: dict[Any, int] = field(default_factory=dict)  # by which they are divided, as in `turn % 2`
    factors: dict[Any, int] = field(default_factory=dict)  # by which they are multiplied as they are returned
    has_counters: bool = True

    def has_few_kinds(self) -> bool:
        """Has a large hand come down to few kinds of card? Then more work is likely to be rewarded."""
        kinds = {id(alike) if alike else (label,) for label, alike in self.alike.items()}
        return len(kinds) < len(self.alike) and len(kinds) <= FEW_KINDS
