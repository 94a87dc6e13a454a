"""Whole games: their published values, and their distributions on short decks by the general engine."""

import pickle
import random
from fractions import Fraction

import casino
import numpy as np
import pytest
from casino import DECK, holds, paying_hand, three_card_rank

import cardprob as cp

SHORT = cp.Deck.standard("JQKA").without("Jc Qc Kc Jd Qd Kd Jh Qh")
WITH_DEUCES = cp.Deck.standard("2KA").without("2c 2d Kc Kd Ac")
JACKS_OR_BETTER = Fraction(19842315923796, 19933230517200)


@pytest.fixture(scope="module")
def video_poker():
    return cp.solve(casino.jacks_or_better)


@pytest.fixture(scope="module")
def three_card_poker():
    return cp.solve(casino.three_card_poker)


def test_jacks_or_better(video_poker):
    assert video_poker.mean() == JACKS_OR_BETTER
    assert video_poker[800] == Fraction(493512264, 19933230517200)
    options = video_poker.policy.options(hand="Ah Kh Qh Jh 2h")
    assert len(options.rows) == 32
    assert options.rows[:2] == (
        (("Jh", "Qh", "Kh", "Ah"), Fraction(800 + 7 * 6 + 3 * 4 + 12, 47)),
        (("2h", "Jh", "Qh", "Kh", "Ah"), 6),
    )


def test_three_card_poker(three_card_poker):
    assert three_card_poker.mean() == Fraction(-13733780, 407170400)
    best = {hand: three_card_poker.policy.options(hand=hand).rows[0][0] for hand in ["Qs 6h 4d", "Qs 6h 3d"]}
    assert best == {"Qs 6h 4d": "play", "Qs 6h 3d": "fold"}
    table = three_card_poker.policy.table()
    assert len(table.rows) == 1755
    assert sum(row[1] for row in table.rows) == 1


def test_a_simple_strategy(three_card_poker):
    def from_(lowest):
        return lambda decision: "play" if three_card_rank(decision.knowing["hand"]) >= lowest else "fold"

    assert cp.solve(casino.three_card_poker, policy=from_((0, 12, 6, 4))) == three_card_poker
    as_the_dealer = cp.solve(casino.three_card_poker, policy=from_((0, 12)))
    assert round(float(as_the_dealer.mean()), 4) == -0.0345


def test_the_policy_plays_and_is_kept(three_card_poker, tmp_path):
    policy = pickle.loads(pickle.dumps(three_card_poker.policy))
    sample = cp.simulate(casino.three_card_poker, policy=policy, trials=500, seed=1, workers=1)
    assert abs(sample[-1] / 500 - three_card_poker[-1]) < 0.08
    three_card_poker.save(tmp_path / "game.json")
    loaded = cp.load(tmp_path / "game.json")
    assert loaded == three_card_poker
    assert loaded.policy.options(hand="2c 2d 2h").rows[0][2] == "play"
    assert loaded.policy.table().rows == three_card_poker.policy.table().rows


@pytest.mark.parametrize(
    ("game", "mean"),
    [(casino.let_it_ride, "-37963/1082900"), (casino.twenty_one_plus_three, "-4059/125333")],
)
def test_table_games(game, mean):
    assert cp.solve(game, engine="scores").mean() == Fraction(mean)


@pytest.mark.parametrize(
    ("game", "deck"),
    [
        (casino.three_card_poker, SHORT),
        (casino.let_it_ride, SHORT),
        (casino.mississippi_stud, SHORT.without("Ac")),
        (casino.twenty_one_plus_three, 2 * SHORT),
    ],
)
def test_short_decks_against_the_general_engine(game, deck):
    assert cp.solve(game, deck=deck, engine="scores") == cp.solve(game, deck=deck, engine="diagrams")


@pytest.mark.parametrize("score", [paying_hand, casino.with_deuces, casino.paying_more_in_spades])
def test_draw_poker_with_wild_cards_or_a_favoured_suit(score):
    def exchange_two():
        pile = WITH_DEUCES.shuffled()
        hand = pile.hand(5)
        held = cp.choose([held for held in holds(hand) if len(held) > 2], knowing={"hand": hand})
        made = score(held, pile.hand(5 - len(held)))
        return casino.DEUCES.get(made, 0) if score is casino.with_deuces else made

    assert cp.solve(exchange_two, engine="scores") == cp.solve(exchange_two, engine="diagrams")


def test_poker_strength_is_a_score():
    def showdown(deck):
        board = deck.without("Ah Kh Qs Qd").shuffled().hand(5)
        mine, hers = cp.poker_strength("Ah Kh", board), cp.poker_strength("Qs Qd", board)
        return (mine > hers) - (mine < hers)

    assert cp.solve(showdown, deck=DECK, engine="scores")[1] == Fraction(393983, 856152)


PAYS = np.arange(13)


def by_a_mask(cards):
    pays = np.zeros(len(cards), int)
    pays[cards[:, 0] // 4 == cards[:, 1] // 4] = 5
    pays += np.full(len(cards), 2)
    return pays


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "function",
    [
        by_a_mask,
        lambda cards: np.array([3, 1, 4, 1])[cards[:, 0] % 4],
        lambda cards: np.take([3, 1, 4, 1], cards[:, 0] % 4),
        lambda cards: looked_up(cards) + 1,
    ],
)
def test_common_batched_scores_need_not_be_called_for_each_hand(function):
    score = cp.score(function, batched=True)
    hands = np.array([(low, high) for high in range(52) for low in range(high)])
    expected = dict(zip(*np.unique(function(hands), return_counts=True), strict=True))
    assert cp.solve(lambda: score(DECK.shuffled().hand(2))) == cp.Distribution(
        {int(k): int(n) for k, n in expected.items()}
    )
    assert cp.solve(lambda: score(DECK.shuffled().hand(3))).engine == "scores"


@cp.score(batched=True)
def looked_up(cards):
    return PAYS[cards[:, 0] // 4]


def test_a_plain_score_shows_progress():
    tasks = set()
    cp.solve(casino.three_card_poker, progress=lambda task, done, total: tasks.add(task))
    assert tasks >= {"Scoring every hand by three_card_rank", "Playing every hand"}


def reads_a_card(deck):
    pile = deck.shuffled()
    hand = pile.hand(5)
    held = cp.choose(holds(hand)[:6], knowing={"hand": hand})
    return paying_hand(held, pile.hand(5 - len(held))) + (hand[0].suit == "s")


def tosses_a_coin(deck):
    pile = deck.shuffled()
    hand = pile.hand(5)
    held = cp.choose(holds(hand)[:6], knowing={"hand": hand})
    return paying_hand(held, pile.hand(5 - len(held))) * random.choice([1, 2])


@pytest.mark.parametrize(
    ("game", "reason"), [(reads_a_card, "a card that is read"), (tosses_a_coin, "randomness other than")]
)
def test_a_trial_that_does_not_fit(game, reason):
    result = cp.solve(game, deck=SHORT)
    assert result.engine != "scores"
    assert result == cp.solve(game, deck=SHORT, engine="replay")
    with pytest.raises(cp.TooLarge, match=f"line .*, in {game.__name__}, has .*{reason}"):
        cp.solve(game, deck=DECK, max_memory="300MB")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda policy: policy.options(hand="Qs 6h"), "no decision is told"),
        (lambda policy: policy.options(cards="Qs 6h 4d"), r"under the names \['hand'\]"),
        (lambda policy: policy.options(hand="Qs Qs 4d"), "Qs"),
        (lambda policy: cp.score(3), "function"),
        (lambda policy: cp.score(len, batched="yes"), "True or False"),
        (lambda policy: paying_hand(["joker", "As"]), "Give a joker a number"),
    ],
)
def test_bad_input(three_card_poker, ask, message):
    with pytest.raises(cp.CardprobError, match=message):
        ask(three_card_poker.policy)


def test_poker_strength_by_another_name_with_a_decision():
    strength = cp.poker_strength

    def raise_or_fold():
        pile = cp.Deck.standard("JQKA").shuffled()
        mine = pile.hand(5)
        return cp.choose([0, 1], knowing={"hand": mine}) * (2 * (strength(mine) > strength(pile.hand(5))) - 1)

    assert cp.solve(raise_or_fold).engine == "scores"


def test_one_card_as_text():
    suits = cp.score(lambda cards: len({card.suit for card in cards}))
    assert suits("Kh", "Qh") == suits(["Kh", "Qh"]) == 1
    assert cp.solve(lambda: suits(DECK.shuffled().draw(), "Qh"), engine="scores")[1] == Fraction(1, 4)


def test_options_that_are_positions_get_a_row_for_every_hand():
    flush = cp.score(lambda cards: int(len({card.suit for card in cards}) == 1))

    def discard():
        pile = cp.Deck.standard("QKA").shuffled()
        hand = pile.hand(3)
        place = cp.choose(range(3), knowing={"hand": hand})
        return flush(hand[:place], hand[place + 1 :], pile.draw())

    tables = [cp.solve(discard, engine=engine).policy.table() for engine in ("scores", "replay")]
    assert set(tables[0].rows) == set(tables[1].rows)


def test_looking_up_a_later_decision():
    policy = cp.solve(casino.mississippi_stud, deck=cp.Deck.standard("QKA")).policy
    assert policy.options(cards="Ah As Ac Ad").rows[0] == (3, 10 * 40)
    with pytest.raises(cp.CardprobError, match="no decision"):
        policy.options(cards="Ah As Ac Ad Kd")


def test_a_hand_that_cannot_be_scored_but_is_never_dealt():
    def spelt_without_spaces():
        card = cp.Deck.standard("2345").shuffled().draw()
        return cp.choose([1, -1], knowing={}) * (cp.poker_strength("AhKhQhJh", card) > 0)

    assert cp.solve(spelt_without_spaces).mean() == 1
