"""A trial works wherever a problem does, and by itself."""

import copy
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import randint
from random import random as unit

import pytest

import cardprob as cp

DECK = cp.Deck({"a": 1, "b": 3})


def found(cards=1):
    own = random.Random(7)
    cp.given(randint(1, 4) > 1)
    return "a" in DECK.shuffled().deal(cards) and unit() < 0.9 and own.random() < 0.5


def test_by_itself_it_plays_one_game_that_random_seeds():
    def games():
        random.seed(1)
        return [cp.Deck.standard().shuffled().deal(5) for _ in range(3)]

    assert games() == games()
    assert len(set(games())) == 3
    assert {cp.Trial(lambda: (cp.given(unit() < 0.1), "kept")[1]).play() for _ in range(20)} == {"kept"}
    with pytest.raises(cp.CardprobError, match="does not meet its given"):
        cp.given(False)


def test_a_pile():
    pile = cp.Deck.standard("KA").by("rank").shuffled()
    pile.burn(8)
    pile.shuffle_in("Ah Ks")
    with pytest.raises(cp.CardprobError, match=r"put it in a list: \['joker'\]"):
        pile.shuffle_in("joker")
    pile.shuffle_in(["Ad", "joker"])
    assert (len(pile), pile.hand(4), bool(pile)) == (4, ("K", "A", "A", "joker"), False)
    with pytest.raises(IndexError, match="empty"):
        pile.draw()
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.deepcopy(pile)


def test_a_seed_gives_the_same_counts_however_spread():
    alone = cp.simulate(found, 12_000, seed=1, cards=2)
    with ThreadPoolExecutor(3) as threads:
        assert cp.simulate(found, 12_000, seed=1, executor=threads, cards=2) == alone
    assert (
        cp.simulate(found, 12_000, seed=1, workers=2, cards=2)
        == alone
        != cp.simulate(found, 12_000, 2, cards=2)
    )
    assert cp.verify(found, alone, tolerance=0.04, cards=2).verdict == "consistent"
    assert cp.verify(found, alone, cards=3).verdict == "inconsistent"


def test_mixed_saved_and_cached(tmp_path):
    result = cp.solve(cp.Mix([found, cp.Trial(found, cards=3)]))
    assert result[True] == Fraction(9, 40)
    result.save(tmp_path / "r.json")
    assert cp.load(tmp_path / "r.json") == result
    assert [cp.solve(found, cards=n, cache="mine")[True] * 80 for n in (1, 2, 1)] == [9, 18, 9]
    assert cp.solve(found, cards=2).description == "found(cards=2)"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cp.solve(found, card=2), "Did you mean 'cards'"),
        (lambda: cp.solve(lambda n: n), "missing a required argument: 'n'"),
        (lambda: cp.solve(found, engine="sweep"), "cannot take a Trial"),
        (lambda: cp.replay(found, ["a"]), "does not settle a Trial"),
        (lambda: cp.Trial(found).play("ab"), "takes no order"),
        (lambda: cp.Trial(3), "must be a function"),
    ],
)
def test_errors(attempt, message):
    with pytest.raises(cp.CardprobError, match=message):
        attempt()


GAME = """
import random
import cardprob as cp

def total(dice=1):
    cp.given(random.randint(1, 50) == 1)
    return sum(random.randint(1, 6) for _ in range(dice))

def seeded():
    return cp.Deal(cp.Deck({random.Random(1).randrange(1000): 1}), {"hand": 1}, sum)

def forgets_to_return():
    cp.Deck({"a": 1})
"""


def test_the_command_line(cli, tmp_path):
    file, counts = tmp_path / "my_game.py", tmp_path / "counts.csv"
    file.write_text(GAME)
    assert f"1/{6**12}" in cli("solve", f"{file}:total", "dice=12")[1]
    assert cli("simulate", f"{file}:total", "--trials", 900, "--seed", 1, "--output", counts)[0] == 0
    assert cli("verify", f"{file}:total", "--counts", counts, "--tolerance", 0.15)[0] == 0
    assert f"{random.Random(1).randrange(1000)}  1" in cli("solve", f"{file}:seeded")[1]
    assert "must give a problem" in cli("solve", f"{file}:forgets_to_return")[2]
