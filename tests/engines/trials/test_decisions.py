import pickle
import random
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import pytest
from decision_games import ANSWERS, blackjack, monty_hall, pass_or_draw, secretary, told_right_or_wrong

import cardprob as cp
from cardprob.engines.walk import tails

ENGINES = pytest.mark.parametrize("engine", ["auto", "replay"])


def rows_of(result):
    table = result.policy.table()
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


@pytest.mark.parametrize(("trial", "parameters", "value"), ANSWERS)
def test_known_values(trial, parameters, value):
    assert cp.solve(trial, **parameters).mean() == Fraction(value)


@pytest.mark.parametrize("trial", [monty_hall, secretary, told_right_or_wrong, pass_or_draw])
def test_the_policy_plays_to_its_result(trial):
    result = cp.solve(trial)
    policy = pickle.loads(pickle.dumps(result.policy))
    assert cp.verify(result, cp.simulate(trial, 4000, seed=1, policy=policy), tolerance=0.07)
    assert cp.solve(trial, policy=lambda decision: policy(decision)) == result
    assert cp.Trial(trial).play(policy=policy) in result


@pytest.mark.parametrize("counts", [{1: 2, 6: 3, 9: 2, 10: 6}, {5: 4, 7: 3, 10: 5}])
def test_tails_and_variables_set_aside_change_nothing(counts, monkeypatch):
    monkeypatch.setattr(tails, "FEWEST", 0)
    merged, plain = (
        cp.solve(blackjack, shoe=cp.Deck(counts), engine=engine) for engine in ("auto", "replay")
    )
    assert merged == plain
    assert rows_of(merged) == rows_of(plain)


def test_the_table():
    third, half = Fraction(1, 3), Fraction(1, 2)
    table = cp.solve(monty_hall).policy.table()
    assert table.columns == ("opened", "chance", "best", 0, 1, 2)
    assert table.rows == (
        (None, 1, 0, 2 * third, 2 * third, 2 * third),
        (1, half, 2, third, None, 2 * third),
        (2, half, 1, third, 2 * third, None),
    )


@ENGINES
def test_a_row_that_depends_on_earlier_decisions_says_so(engine):
    _, right, wrong = rows_of(cp.solve(told_right_or_wrong, symbols=2, copies=2, engine=engine))
    assert right["best"].endswith("each earlier 'was right' and choice, so add a list of those to knowing")
    assert right["chance"] == 1
    assert wrong["chance"] < 1  # though it can arise three times in a play


def test_values_count_what_the_counter_already_holds():
    def trial():
        hidden, score = random.randint(0, 1), 0
        score += 10 * hidden
        cp.choose(["wait"], knowing={})
        score += cp.choose([0, 1], knowing={"hidden": hidden})
        return score

    assert [(row[0], row[1]) for row in rows_of(cp.solve(trial))[1:]] == [(0, 1), (10, 11)]


def test_a_counter_that_can_be_lost_bears_on_the_decision():
    def trial():
        score = 0
        for _ in range(4):
            roll = random.randint(0, 3)
            if not roll:
                return 0
            score += roll**2
            if cp.choose([False, True], knowing={"roll": roll}):
                break
        return score

    assert cp.solve(trial) == cp.solve(trial, engine="replay")


def test_the_options_tell_the_player_something():
    def trial():
        coin = random.randint(0, 1)
        return cp.choose([0, 1] if coin else [1, 0], knowing={}) == coin

    assert cp.solve(trial).mean() == 1


def test_the_line_of_a_call_tells_the_player_nothing():
    def trial():
        if random.randint(0, 1):
            return cp.choose([0, 1], knowing={})
        return 1 - cp.choose([0, 1], knowing={})

    assert cp.solve(trial).mean() == Fraction(1, 2)


@dataclass
class Offer:
    price: int


@ENGINES
def test_lists_sets_objects_and_face_down_cards_can_be_told(engine):
    def trial():
        deck = [1, 2, 3, 4]
        random.shuffle(deck)
        hand = deck[:1]
        known = {"hand": hand, "suits": {"a", "b"}, "offer": Offer(deck[1])}
        kept = cp.choose([Offer(deck[1]), Offer(0)], knowing=known)
        return kept.price or deck[2]

    assert cp.solve(trial, engine=engine).mean() == Fraction(19, 6)


def test_a_policy_carries_over_to_another_size():
    assert cp.solve(secretary, n=5, policy=cp.solve(secretary, n=6).policy).mean() == Fraction(13, 30)
    with pytest.raises(cp.CardprobError, match="never meets"):
        cp.solve(secretary, n=6, policy=cp.solve(secretary, n=3).policy)


def paid_rerolls(cost=1):
    total = 0
    while True:
        roll = random.randint(1, 6)
        if cp.choose(["roll", "keep"], knowing={"roll": roll}) == "keep":
            return total + roll
        total -= cost


def test_a_loop_whose_beliefs_repeat():
    result = cp.solve(paid_rerolls)
    assert (result.mean(), result[6], result[5]) == (4, Fraction(1, 6), Fraction(1, 4))
    assert [(row["chance"], row["best"]) for row in rows_of(result)][2:4] == [
        (Fraction(1, 4), "roll"),
        (Fraction(1, 3), "keep"),
    ]
    assert cp.solve(paid_rerolls, cost=0) == {6: 1}


def test_a_loop_with_an_opponent():
    def trial():
        while True:
            for opponent in (False, True):
                roll = random.randint(1, 4)
                if roll == 2 or cp.choose([True, False], knowing={"roll": roll}, minimise=opponent):
                    return roll

    # With x for the player's turn and y for the opponent's: 4x = 9 + y and 4y = 3 + 2x.
    assert cp.solve(trial).mean() == Fraction(39, 14)


def test_a_loop_of_chance_between_decisions():
    def trial():
        sides, rolls = cp.choose([3, 6, 2], knowing={}), 1
        while random.randint(1, sides) > 1:
            rolls += 1
        return rolls + cp.choose([0, 1], knowing={})

    result = cp.solve(trial)
    assert (result.mean(), result[2]) == (7, Fraction(1, 6))


def learns_for_ever():
    heads = random.choice([1, 2])
    toss = None
    while (guess := cp.choose([0, 1, 2], knowing={"toss": toss})) == 0:
        toss = random.randrange(3) < heads
    return guess == heads


def pig():
    total = 0
    while cp.choose(["roll", "hold"], knowing={"total": total}) == "roll":
        if (roll := random.randint(1, 6)) == 1:
            return 0
        total += roll
    return total


def both_can_pass():
    while True:
        for opponent in (False, True):
            if cp.choose([False, True], knowing={}, minimise=opponent):
                return int(opponent)


def calls_itself():
    if cp.choose([True, False], knowing={}):
        return 0
    return calls_itself() - 1


def no_way_out():
    while True:
        cp.choose([0, 1], knowing={})


def given_follows_the_play():
    roll = random.randint(1, 6)
    cp.given(roll > cp.choose([0, 5], knowing={}))
    return roll


@pytest.mark.parametrize(
    ("trial", "message"),
    [
        (lambda: cp.choose([], knowing={}), "at least one option"),
        (lambda: cp.choose(3, knowing={}), "list of options"),
        (lambda: cp.choose([1, 2]), "needs knowing"),
        (lambda: cp.choose([1, 2], knowing=[1]), "must be a dict"),
        (lambda: cp.choose([1], knowing={"pile": cp.Deck({1: 1}).shuffled()}), "cannot be told a Pile"),
        (lambda: cp.choose([1], knowing={"thing": object()}), "cannot be told"),
        (lambda: cp.choose(["win", "lose"], knowing={}), "must be a number, not 'win'"),
        (given_follows_the_play, "given holds depends on the choice"),
        (learns_for_ever, "beliefs do not repeat"),
        (pig, "keeps growing is total"),
        (both_can_pass, "for ever"),
        (calls_itself, "calls itself"),
        (no_way_out, "may never end"),
        (cp.Trial(paid_rerolls, cost=-1), "no best play"),
    ],
)
def test_refusals(trial, message):
    with pytest.raises(cp.CardprobError, match=message):
        cp.solve(trial)


def test_choose_needs_a_policy():
    for call in monty_hall, cp.Trial(monty_hall).play, lambda: cp.simulate(monty_hall, 10):
        with pytest.raises(cp.CardprobError, match="no policy"):
            call()
    for work in cp.solve, cp.simulate:
        with pytest.raises(cp.CardprobError, match="not an option"):
            work(monty_hall, policy=lambda decision: "left")


@ENGINES
def test_a_given_that_no_decision_affects(engine):
    def trial():
        first, second = random.randint(1, 3), random.randint(1, 3)
        guess = cp.choose([1, 2, 3], knowing={"first": first})
        cp.given(first + second >= 5)
        return guess == second

    result = cp.solve(trial, engine=engine)
    assert result.mean() == Fraction(2, 3)
    assert [(row["first"], row["chance"], row[3]) for row in rows_of(result)] == [
        (2, Fraction(1, 3), 1),
        (3, Fraction(2, 3), Fraction(1, 2)),
    ]


def test_an_error_behind_an_option_is_the_trials_own():
    def trial():
        hidden, total = random.randint(0, 2), 0
        for _ in range(2):
            total += cp.choose([0, 1], knowing={"total": total})
        return 1 // (total + hidden - 4)

    with pytest.raises(ZeroDivisionError) as caught:
        cp.solve(trial)
    assert "2, '(chose 1)', '(chose 1)'" in caught.value.__notes__[0]
    assert cp.solve(trial, policy=lambda decision: 0) == {-1: 1}


def test_a_fixed_policy_needs_no_number_no_bound_and_no_constant_given():
    assert cp.solve(lambda: cp.choose("ab", knowing={}), policy=lambda d: d.options[1]) == {"b": 1}
    assert cp.solve(given_follows_the_play, policy=lambda d: 5) == {6: 1}
    result = cp.solve(pig, policy=lambda d: "roll" if d.knowing["total"] < 20 else "hold")
    assert round(float(result.mean()), 4) == 8.1418
    assert max(cp.solve(pig, policy=lambda d: "roll" if d.knowing["total"] < 100 else "hold")) == 105


@ENGINES
def test_a_random_policy(engine):
    assert cp.solve(monty_hall, policy=lambda d: random.choice(d.options), engine=engine).mean() == Fraction(
        1, 2
    )


def test_a_policy_with_a_memory_of_its_own_is_refused():
    asked = []
    with pytest.raises(cp.CardprobError, match="changes asked"):
        cp.solve(monty_hall, policy=lambda d: asked.append(1) or d.options[0])


def test_a_functions_own_parameter_called_policy():
    assert cp.solve(lambda policy: policy, policy=3) == {3: 1}
    assert cp.solve(lambda policy=1: policy, policy=None) == {None: 1}


def test_the_table_is_saved(tmp_path):
    result = cp.solve(pass_or_draw)
    result.save(tmp_path / "r.json")
    for path in tmp_path / "r.json", Path(__file__).parents[2] / "data/v3/pass_or_draw.json":
        loaded = cp.load(path)
        assert loaded == result
        assert loaded.policy.table().rows == result.policy.table().rows
        assert repr(loaded.policy.table()) == repr(result.policy.table())
    assert loaded.saved_text() == result.saved_text()
    with pytest.raises(cp.CardprobError, match="only a policy's table"):
        cp.simulate(pass_or_draw, 10, policy=loaded.policy)


def test_the_command_line_plays_the_best_policy(cli):
    game = f"{Path(__file__).with_name('decision_games.py')}:monty_hall"
    assert "2/3" in cli("solve", game)[1]
    assert "The best play" in cli("solve", game, "--table", "policy")[1]
    assert cli("simulate", game, "--trials", 100)[0] == 0


def test_the_table_shows_the_option_that_the_policy_takes_in_a_tie():
    def trial():
        number, is_higher = random.randint(1, 4), None
        for guesses in range(1, 6):
            guess = cp.choose(range(1, 5), knowing={"is higher": is_higher}, minimise=True)
            if guess == number:
                return guesses
            is_higher = number > guess
        return 100

    assert [row["best"] for row in rows_of(cp.solve(trial))] == [
        2,
        "3 if the previous 'is higher' was None, else 4",
        1,
    ]
    offered = cp.solve(lambda: cp.choose(random.sample(range(4), 2), knowing={}))
    assert rows_of(offered)[0]["best"] == "3 if allowed, else 2 if allowed, else 1"


@ENGINES
def test_equal_options_that_are_different_lists(engine):
    def trial():
        first, second = [random.randint(1, 2)], [1]
        cp.choose([first, second], knowing={}).append(1)
        return len(second)

    assert cp.solve(trial, engine=engine) == {2: 1}


@dataclass(unsafe_hash=True)
class Hand:
    total: int = 0


@dataclass
class Secret:
    side: int = field(repr=False)


@ENGINES
def test_an_object_is_known_whole_and_as_it_then_stood(engine):
    def trial():
        hand = Hand()
        while hand.total < 5 and cp.choose([False, True], knowing={"hand": hand}):
            hand.total += random.randint(1, 3)
        return hand.total if hand.total <= 5 else 0

    def guess():
        secret = Secret(random.randint(0, 1))
        return cp.choose([lambda: 0, lambda: 1], knowing={"secret": secret})() == secret.side

    assert cp.solve(trial, engine=engine).mean() == Fraction(32, 9)
    result = cp.solve(guess, engine=engine)
    assert (result.mean(), len(result.policy.table().columns)) == (1, 5)


def hidden_count_or_a_sure_thing():
    n = 0
    while random.random() < 0.5:
        n += 1
    return 1.5 if cp.choose([True, False], knowing={}) else n


def rerolls_at_a_price():
    roll = random.randint(1, 6)
    return roll if cp.choose([True, False], knowing={"roll": roll}) else rerolls_at_a_price() - 1


@pytest.mark.parametrize(
    ("trial", "message"),
    [(hidden_count_or_a_sure_thing, "keeps growing is n"), (rerolls_at_a_price, "as a loop")],
)
def test_endless_growth_beside_a_decision_is_seen_early(trial, message):
    with pytest.raises(cp.TooLarge, match=message):
        cp.solve(trial)
