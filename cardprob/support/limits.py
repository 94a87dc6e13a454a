"""The limits on input. Each is far above real use, and is checked before anything of that size is built."""

from .errors import TooLarge

MOST_CARDS = 2**63 - 1  # in a deck: the most that `len` can give
MOST_LISTED = 10**7  # cards in an order that is shuffled or listed
MOST_DEALT = 10**6  # cards in all the hands of a deal, calls, or times that a pattern must occur
MOST_SHUFFLED = 1000  # cards, by an imperfect shuffle
MOST_OPTIONS = 10**6  # of one random call or decision in a trial, each of which takes a run of it
MOST_POSITIONS = 10**4  # in a word
MOST_TRIALS = 10**16  # past which binomial tails cannot be trusted
MOST_WORKERS = 4096
MOST_DIGITS = 1000  # in a number that is typed, or that is shown as a decimal
MOST_NESTING = 100  # of patterns within patterns, or of mixes within mixes


def within_limit(what: str, size: int, most: int) -> None:
    if size > most:
        raise TooLarge(f"{what} is past the limit of {most:,}.")
