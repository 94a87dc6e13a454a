"""Trials whose plays look alike to an engine that merges them, and yet go on differently."""

import random
from fractions import Fraction

import pytest

import cardprob as cp
from cardprob.engines.trials import choosing


def leader_is_first():
    first = (random.randint(1, 3), random.randint(1, 3))
    second = (random.randint(1, 3), random.randint(1, 3))
    leader = random.choice([first, second])
    return random.randint(1, 6) == 6 and leader is first


def second_member():
    left = {1, 2, 3}
    if random.randint(1, 100) == 100:
        left.add(left.pop())  # the same members, but the next pop starts further on
    random.randint(1, 6)
    return left.pop() == 2


@pytest.mark.parametrize(
    ("trial", "chance"), [(leader_is_first, Fraction(1, 12)), (second_member, Fraction(1, 100))]
)
def test_equal_values_that_play_tells_apart(trial, chance):
    assert cp.solve(trial)[True] == chance


def test_a_large_one_is_refused_with_its_line(monkeypatch):
    def any_face():
        return {random.randint(1, 6) for _ in range(12)}.pop()

    monkeypatch.setattr(choosing, "FIRST_TRY", 0.5)
    with pytest.raises(cp.TooLarge, match=r"line \d+, in any_face, has a pop from a set"):
        cp.solve(any_face)


def test_a_global_that_an_endless_trial_sets_is_part_of_its_state():
    def rounds_to_reach():
        global needed
        needed = random.randint(1, 6)
        rounds = 1
        while random.sample(range(1, 7), 2)[0] < needed:
            rounds += 1
        return rounds

    assert cp.solve(rounds_to_reach).mean() == Fraction(49, 20)
    assert "needed" not in globals()
