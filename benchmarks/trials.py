"""Trials, beside the same games written with `step`. The trials themselves are those that the tests solve."""

import sys
from pathlib import Path

import cardprob as cp

sys.path.append(str(Path(__file__).parents[1] / "tests/engines/trials"))
sys.path.append(str(Path(__file__).parents[1] / "tests/engines/diagrams"))
sys.path.append(str(Path(__file__).parents[1] / "tests/engines/scores"))
sys.path.append(str(Path(__file__).parents[1] / "tests/engines/shuffles"))
import board_games
import by_hand
import casino
import decision_games
import deck_builders
import first_attempts
import hopeless
import plain_decks
import public_styles
import simulators
import two_players

TRIALS = {trial.__name__: trial for trial, _, _ in board_games.ANSWERS}
SIMULATORS = {simulator.__name__: simulator for simulator, *_ in simulators.ANSWERS}
WHOLE_DECKS = {simulator.__name__: simulator for simulator, *_ in plain_decks.ANSWERS + public_styles.ANSWERS}
FIRST_ATTEMPTS = {trial.__name__: trial for trial, *_ in first_attempts.ANSWERS}
DECKLISTS = {trial.__name__: trial for trial in deck_builders.QUESTIONS}
HOPELESS = {simulator.__name__: simulator for simulator in hopeless.SIMULATORS}
DECISIONS = {
    f"{trial.__name__}{', 3 copies' if 'copies' in parameters else ''}": cp.Trial(trial, **parameters)
    for trial, parameters, _ in decision_games.ANSWERS
}
TWO_PLAYERS = {
    ", ".join([trial.__name__, *(f"{n} {name}" for name, n in parameters.items())]): cp.Trial(
        trial, **parameters
    )
    for trial, parameters, *_ in two_players.ANSWERS
}
EIGHT_DECKS = cp.Trial(decision_games.blackjack, shoe=decision_games.SHOE * 8)


def baccarat_game():
    def step(state, value):
        cards, player, banker = state
        if cards % 2:
            banker = (banker + value) % 10
        else:
            player = (player + value) % 10
        if cards < 3 or (cards == 3 and player <= 5 and banker < 8):
            return cards + 1, player, banker
        if (cards == 3 and player < 8 and banker <= 5) or (
            cards == 4 and board_games.banker_draws(banker, value)
        ):
            return 5, player, banker
        return cp.End("tie" if player == banker else "player" if player > banker else "banker")

    shoe = (board_games.DECK * 8).by(lambda card: board_games.VALUES[card.rank] % 10)
    return cp.Game(shoe, (0, 0, 0), step)


GAMES = {"dealer": lambda: "dealer", "baccarat": baccarat_game}
CASINO = {  # each with its target
    casino.jacks_or_better: 15,
    casino.three_card_poker: 15,
    casino.let_it_ride: 15,
    casino.double_in_spades: None,
    casino.mississippi_stud: None,
    casino.caribbean_stud: None,
    casino.deuces_wild: 80,
    casino.joker_poker: 80,
}
RIFFLED = {
    by_hand.top_card_lands: 5,
    by_hand.reds_in_the_top_half: 60,
    by_hand.changes_of_colour: 60,
    by_hand.changes_one_by_one: 60,
}
