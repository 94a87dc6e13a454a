"""Finding the cards in a log of whole orders: they are the words that nearly every line has."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from statistics import median_high, mode

from cardprob.formats.text.headings import MOST_HEADINGS, is_id_heading
from cardprob.formats.text.numbers import counts_up
from cardprob.support.errors import BadValue

from .order_words import Spellings, splitter, standard

NEVER_SORTED = 10  # cards, which a shuffle does not leave in order by chance

Words = list[str]


def logged_orders(
    lines: Iterator[tuple[int, str]], source: str, known_by: int
) -> Iterator[tuple[int, Words]]:
    """Each line's number and its cards, without titles, a header, or columns such as ids."""
    opening = list(islice(lines, known_by))
    if not opening:
        return
    split, spelled = splitter([line for _, line in opening]), Spellings().__getitem__
    rows = [list(map(spelled, split(line))) for _, line in opening]
    skipped = _headings(rows)
    before, after = _other_columns(rows[skipped:], source)
    for number, line in chain(opening[skipped:], lines):
        words = split(line)
        yield number, list(map(spelled, words[before : len(words) - after]))


def _usual(rows: list[Words]) -> Counter[str]:
    """Each word, as often as most lines have it."""
    counts = [Counter(row) for row in rows]
    common = [word for word, n in Counter(chain(*counts)).items() if 2 * n > len(rows)]
    return Counter({word: median_high(count[word] for count in counts) for word in common})


def _headings(rows: list[Words]) -> int:
    """How many lines stand above the orders. One that is mostly cards is an order, however damaged."""
    body = rows[min(MOST_HEADINGS, len(rows) // 2) :]
    usual = _usual(body)
    for at, (row, below) in enumerate(pairwise(rows[: MOST_HEADINGS + 1])):
        is_title = bool(usual) and 2 * sum(word in usual for word in row) <= len(row)
        if not (is_title or _numbers_columns(row, below)):
            return at
    return min(len(rows) - 1, MOST_HEADINGS)


def _numbers_columns(row: Words, below: Words) -> bool:
    """As pandas' header 0,1,2 does, perhaps beside that of an id."""
    numbers = row[1:] if row and not row[0].isdecimal() else row
    if numbers[:1] not in (["0"], ["1"]) or not counts_up(numbers) or below[-len(numbers) :] == numbers:
        return False
    is_unlike = len(below) == len(row) + 1 or (numbers != row and row[0] not in below)
    return len(numbers) >= NEVER_SORTED or is_unlike or not set(numbers) & set(below)


def _other_columns(rows: list[Words], source: str) -> tuple[int, int]:
    """How many words come before the cards, and how many after."""
    width = mode(map(len, rows))
    rows = [row for row in rows if len(row) == width]
    deck = _without_fixed_words(_usual(rows), rows, source)
    if (size := deck.total()) > width:
        return 0, 0
    fits = {at: sum(Counter(row[at : at + size]) == deck for row in rows) for at in range(width - size + 1)}
    start = max(fits, key=fits.__getitem__)
    others = [[row[at] for row in rows] for at in range(width) if not start <= at < start + size]
    if 2 * size < width or 2 * fits[start] <= len(rows) or any(_holds_cards(c, deck) for c in others):
        return 0, 0  # so that the first line which differs is refused
    return start, width - size - start


def _holds_cards(column: Words, deck: Counter[str]) -> bool:
    if all(word.isdecimal() for word in column):
        return all(word in deck for word in column) and not all(int(a) < int(b) for a, b in pairwise(column))
    return 2 * sum(bool(word in deck or (standard(word) and not word.isdecimal())) for word in column) > len(
        column
    )


def _without_fixed_words(deck: Counter[str], rows: list[Words], source: str) -> Counter[str]:
    """A word among cards that is always in one place would be reported as a card that never moves."""
    odd = [word for word in deck if not standard(word)]
    size, others = deck.total(), sum(deck[word] for word in odd)
    if size > NEVER_SORTED and size <= 3 * others < 2.25 * size and others >= 4 * len(odd):  # such as suits
        raise BadValue(
            f"{source}: {odd[0]!r} seems to be part of a card. Write each as one word, such as Ah."
        )
    for word in odd:
        if len(rows) < 2 or len({row.index(word) for row in rows if word in row}) > 1:
            continue
        if word.isalpha() and len(word) > 1 and is_id_heading(word):
            del deck[word]
        elif 2 * others <= size:  # otherwise the cards have names of their own
            raise BadValue(
                f"{source}: {word!r} has the same place in every line. "
                "If it is not a card, take that column out. If it is, the shuffle never moves it."
            )
    return deck
