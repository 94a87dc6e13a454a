"""Exact answers, as fractions, to card questions that are usually simulated."""

from .api.built_ins import problem
from .api.checks import audit, estimate, replay, simulate
from .api.solving import closed_form, solve, table
from .api.verdicts import assert_consistent, verify, verify_shuffle
from .cards.card import Card
from .cards.deck import Deck
from .cards.pile import Pile
from .cards.poker import poker_category, poker_strength
from .display.cells import Math
from .display.table import Table
from .engines.shuffles.shuffle import Shuffle
from .patterns.pattern import Pattern, all_of, any_of, seq
from .problems.count import Count
from .problems.deal import Deal
from .problems.decisions import choose
from .problems.folds import Fold
from .problems.game import Game
from .problems.matches import Matches
from .problems.mix import Mix
from .problems.moves import Add, Choose, End
from .problems.race import Race
from .problems.score import score
from .problems.trial import Trial, given
from .results.distribution import Distribution
from .results.result import Result
from .results.sample import Sample
from .results.saved.loading import load
from .support.errors import CardprobError, TooLarge

__version__ = "0.1.0"

__all__ = [
    "Add",
    "Card",
    "CardprobError",
    "Choose",
    "Count",
    "Deal",
    "Deck",
    "Distribution",
    "End",
    "Fold",
    "Game",
    "Matches",
    "Math",
    "Mix",
    "Pattern",
    "Pile",
    "Race",
    "Result",
    "Sample",
    "Shuffle",
    "Table",
    "TooLarge",
    "Trial",
    "all_of",
    "any_of",
    "assert_consistent",
    "audit",
    "choose",
    "closed_form",
    "estimate",
    "given",
    "load",
    "poker_category",
    "poker_strength",
    "problem",
    "replay",
    "score",
    "seq",
    "simulate",
    "solve",
    "table",
    "verify",
    "verify_shuffle",
]
