"""Cuts against CPython on every path. Wherever play is cut, the answer is the same, or else it is refused."""

from random import Random
from unittest.mock import patch

import dealing
import goldfishing
import grammar
import pytest
import test_builtins
import test_language
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from pauses import first, with_pauses
from snippets import compiled, unchecked

import cardprob as cp
from cardprob.engines.trials import choosing

RANDOMS = st.integers(0, 10**9).map(Random)


class Refused(BaseException):
    pass


def refused(trial, job, obstacle):
    assert "the interpreter does not take the trial" not in obstacle, f"It has crashed: {obstacle}"
    raise Refused(obstacle)


def ending(trial, policy, **options):
    """The chances, or None if a play can raise: which error is met first is the engine's own affair."""
    try:
        with unchecked(), patch.object(choosing, "_by_replay", refused):
            return dict(cp.solve(trial, policy=policy, **options))
    except cp.TooLarge as error:
        raise Refused from error
    except AssertionError as error:
        if "crashed" in str(error):
            raise
    except Exception:
        pass
    return None


def assert_unchanged(trial, policy, oracle=None, engine="draw-order"):
    assert ending(oracle or trial, policy, engine="replay", max_memory="8MB") == ending(
        trial, policy, engine=engine
    )


FIXED = [*test_language.STATEMENTS, *test_builtins.SEQUENCES, *test_builtins.ITERATION, *test_builtins.TABLES]


@pytest.mark.slow
@pytest.mark.parametrize("part", range(4))
def test_the_language_with_a_cut_anywhere(part):
    programs, refusals = FIXED[part::4], 0
    for seed, program in enumerate(programs):
        try:
            assert_unchanged(compiled(program, test_language.SETTING, with_pauses(Random(seed))), first)
        except Refused:
            refusals += 1
    assert refusals < len(programs) / 4


@pytest.mark.parametrize(
    "program",
    [
        "seat = Box(); act = seat.up if d(2) else seat.down\npause()\nact(), seat.n",
        "table = {frozenset(some()): 1, (d(), Box): 2}\npause()\ntable.get(frozenset([0, 2])), len(table)",
        "table = {frozenset(some()): [], Box(): []}\npause()\ntable.get(frozenset([0, 2])), len(table)",
        "items = (ONE if d(2) else TWO).items()\npause()\nlist(items)",
    ],
)
def test_states_of_one_template_that_differ_in_what_is_no_number(program):
    setting = """
    class Box:
        n = 0
        def up(self): self.n += 1
        def down(self): self.n -= 1
    ONE, TWO = {1: 1}, {2: 2}
    """
    assert_unchanged(compiled(program, setting, with_pauses(Random(0), 0)), first)


@settings(max_examples=15)
@given(RANDOMS)
def test_any_program_with_a_cut_anywhere(random):
    try:
        assert_unchanged(compiled(grammar.program(random), grammar.SETTING, with_pauses(random, 0.04)), first)
    except Refused:
        reject()


def dealt_at_random(random):
    """Replay cannot shuffle a module's own deck, and so gets one of its own."""
    source = dealing.program(random)
    trial, oracle = (
        compiled(start + source, dealing.SETTING, dealing.unflattened) for start in ("", "OWN = [0, 1, 1, 2]")
    )
    with (
        patch("cardprob.program.cuts.requests.FEW_CARDS", 1),
        patch("cardprob.program.cuts.requests.SHORT_PILE", 0),
        patch("cardprob.program.values.lists.lists.SHORT_PILE", 0),
    ):
        assert_unchanged(trial, lambda decision: decision.options[decision.knowing["a"] == 1], oracle)


@pytest.mark.slow
@settings(max_examples=25)
@given(RANDOMS)
def test_dealing_with_every_loop_cut(random):
    try:
        dealt_at_random(random)
    except Refused:
        reject()


def goldfished(random):
    """Every hand is taken to be a large one, so that a cut forgets all that it can."""
    trial = compiled(goldfishing.program(random), goldfishing.SETTING)
    with (
        patch("cardprob.program.cuts.snapshot.MANY_HANDS", 1),
        patch("cardprob.program.values.lists.placeholders.FEW_LABELS", 1),
    ):
        engine = random.choice(["draw-order", "draw-order", "diagrams"])
        assert_unchanged(trial, lambda decision: decision.options[decision.knowing["a"] == 1], engine=engine)


@settings(max_examples=25)
@given(RANDOMS)
def test_hands_whose_order_and_names_are_forgotten(random):
    try:
        goldfished(random)
    except Refused:
        reject()
