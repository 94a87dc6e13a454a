"""Scoring a log of shuffles, one deal a line, in flat memory."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice, pairwise
from typing import Any

from cardprob.cards.card import pieces
from cardprob.checking.simulation.compiled_race import compiled
from cardprob.problems.problem import REJECTED, Dealt, Outcome
from cardprob.problems.race import Race
from cardprob.results.sample import Sample
from cardprob.support.errors import BadValue, CardprobError, Unknown
from cardprob.support.files import at_line
from cardprob.support.job import Job

from .bulk import BulkReader

CHUNK = 2**19  # characters
MOST_HEADINGS = 5
NUMBERINGS = {"", "id", "index", "n", "no", "number", "row", "deal", "game", "trial", "shuffle"}
NUMBER = re.compile(r'^[ "]*(\d+)"?[,;\t ]', re.MULTILINE)
COMMENT = re.compile(r"(^|\s)#(?![,;\t]).*", re.MULTILINE)
CARD_LIKE = re.compile(r"[cdhs]?[TJQKA][cdhs]?|([2-9]|10)[cdhs]?", re.IGNORECASE)


def replay(problem: Dealt, lines: Iterable[str], source: Any, job: Job) -> Sample:
    lines = iter(lines)
    opening = list(islice(lines, 16))
    log, lines, done, size = _Log(problem, source, opening), chain(opening, lines), 0, 1
    while chunk := list(islice(lines, size)):
        log.score(chunk, done + 1)
        done += len(chunk)
        size = max(1, min(CHUNK // (len(chunk[-1]) + 16), 2 * done))
        job.report("Replaying", done, 0)
    if not log.counts:
        raise BadValue(f"{source} holds no deals. Write one deal a line.")
    log.counts.pop(REJECTED, None)
    return Sample(log.counts, problem.outcomes)


class _Log:
    def __init__(self, problem: Dealt, source: Any, opening: list[Any]) -> None:
        self.problem, self.source, self.replace = problem, source, problem.replace
        self.reader = BulkReader(problem.deck, self.replace)
        self.race = compiled(problem) if isinstance(problem, Race) else None
        self.labels = list(problem.deck.counts)
        self.counts: Counter[Outcome] = Counter()
        self.headings, self.numbered, self.opening = 0, False, opening

    def score(self, lines: list[Any], first: int) -> None:
        """All at once if they are plain. Otherwise by halves, down to the line that needs care."""
        if len(lines) == 1:
            with at_line(self.source, first):
                self._score_line(lines[0])
        elif self.counts and (counts := self._score_all(lines)) is not None:
            self.counts.update(counts)
        else:
            step = len(lines) // 16 if len(lines) > 256 else 1
            for at in range(0, len(lines), step):
                self.score(lines[at : at + step], first + at)

    def _score_all(self, lines: list[Any]) -> Counter[Outcome] | None:
        if (
            not isinstance(lines[0], str)
            or (found := self.reader.read(self._cards("\n".join(lines)))) is None
        ):
            return None
        if self.race:
            return self.race.score(*found)
        cards = [self.labels[number] for number in found[0].tolist()]
        orders = (tuple(cards[a:b]) for a, b in pairwise(found[1].tolist()))
        try:
            return Counter(self.problem.score(order, whole=True) for order in orders)
        except CardprobError:
            return None

    def _cards(self, text: str) -> str:
        text = COMMENT.sub("", text) if "#" in text else text
        return NUMBER.sub("", text) if self.numbered else text

    def _score_line(self, line: Any) -> None:
        cards = self._cards(line.strip("\ufeff\x1a\r\n")) if isinstance(line, str) else line
        if isinstance(cards, str) and not cards.strip(' \t\xa0,;"'):
            return
        try:
            order = self.problem.deck.order(cards, self.replace)
        except Unknown:
            self.headings += 1
            if (
                self.counts
                or self.headings > MOST_HEADINGS
                or not isinstance(line, str)
                or self._has_cards(cards)
            ):
                raise
            self.numbered = _is_numbered(line, self.opening)
        else:
            self.counts[self.problem.score(order, whole=True)] += 1

    def _has_cards(self, line: str) -> bool:
        """A header has hardly any, so that a damaged first deal is refused and not skipped."""
        words, find = re.findall(r"[^\s,;\"]+", line), self.problem.deck.spelling.find
        if words == [str(i) for i in range(len(words))]:  # as pandas heads its columns
            return False
        packed = (
            pieces(max(words, key=len)) if max(map(len, words)) > 2 and line.strip().lower() != "data" else []
        )
        spaced = sum(bool(find(word) or CARD_LIKE.fullmatch(word)) for word in words)
        return 2 * spaced >= len(words) or 2 * sum(bool(find(piece)) for piece in packed) > len(packed)


def _is_numbered(header: str, opening: list[str]) -> bool:
    """Does the first column number the deals: by its name, or by a name of its own and counting up?"""
    names = re.split(r"[,;\t]", header) if re.search(r"[,;\t]", header) else header.split()
    stems = [re.sub(r"[^a-z]", "", name.lower()) for name in names[:2]]
    if len(names) < 2 or stems[0] == stems[1] != "" or re.fullmatch(r"\W*\d+\W*", names[0]):
        return False
    numbers = [int(found[1]) for line in opening if (found := NUMBER.match(line))]
    counts_up = len(numbers) > 1 and numbers[0] <= 1 and all(b == a + 1 for a, b in pairwise(numbers))
    return counts_up or (stems[0] in NUMBERINGS and bool(re.search(r"[,;\t]", header)))
