"""Scoring a log of shuffles, one deal a line, in flat memory."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Any

from cardprob.formats.logs.bulk import BulkReader
from cardprob.formats.logs.layout import LogLayout, layout_of
from cardprob.formats.logs.pbn import is_pbn, pbn_orders
from cardprob.formats.text.headings import OPENING
from cardprob.formats.text.lines import at_line, is_blank, trimmed
from cardprob.problems.problem import REJECTED, Dealt, Outcome
from cardprob.problems.race import Race
from cardprob.results.sample import Sample
from cardprob.support.errors import BadValue, CardprobError
from cardprob.support.extras import is_pandas
from cardprob.support.job import Job

from .compiled_race import compiled

CHUNK = 2**19  # characters that are scored at once
LONGEST_LINE = 10**7  # characters


def sample_of_log(problem: Dealt, lines: Any, source: Any, job: Job) -> Sample:
    """The outcomes of some lines of text, or of orders."""
    if is_pandas(lines, "DataFrame"):  # which would iterate over its headings
        lines, source = lines.reset_index(drop=True).to_csv().splitlines(), "The DataFrame"
    counts = _outcomes(problem, iter(lines), str(source), job)
    if not counts:
        raise BadValue(f"{source} holds no deals. Write one deal a line.")
    counts.pop(REJECTED, None)
    return Sample(counts, problem.outcomes)


def _outcomes(problem: Dealt, lines: Iterator[Any], source: str, job: Job) -> Counter[Outcome]:
    first, opening = _opening(lines)
    texts = {number: line for number, line in enumerate(opening, first) if isinstance(line, str)}
    for number, line in texts.items():
        with at_line(source, number):
            _check_length(line)
    if is_pbn(texts.values()):
        scorer, numbered = (
            _LogScorer(problem, LogLayout(), source),
            enumerate(map(trimmed, chain(opening, lines)), first),
        )
        for number, order in pbn_orders(problem, numbered, source):
            scorer.score([order], number)
            job.report("Replaying", number, 0)
        return scorer.counts
    layout = layout_of(texts, problem, source)
    start = max(first, layout.header_line + 1)
    scorer = _LogScorer(problem, layout, source)
    for chunk in _chunks(chain(opening[start - first :], lines)):
        scorer.score(chunk, start)
        start += len(chunk)
        job.report("Replaying", start - 1, 0)
    return scorer.counts


def _opening(lines: Iterator[Any]) -> tuple[int, list[Any]]:
    """The number of the first line that holds something, and some lines from there on."""
    for number, line in enumerate(lines, 1):
        if not (isinstance(line, str) and is_blank(line)):
            return number, [line, *islice(lines, OPENING - 1)]
    return 1, []


def _chunks(lines: Iterator[Any]) -> Iterator[list[Any]]:
    """Lists of lines, which grow to about CHUNK characters."""
    size = 1
    while chunk := list(islice(lines, size)):
        yield chunk
        longest = max(len(line) if isinstance(line, str) else 100 for line in chunk[-4:])
        size = max(1, min(CHUNK // (longest + 16), 3 * size))


def _check_length(line: str) -> None:
    if len(line) > LONGEST_LINE:
        raise BadValue(f"This line is past the limit of {LONGEST_LINE:,} characters. Write one deal a line.")


class _LogScorer:
    def __init__(self, problem: Dealt, layout: LogLayout, source: str) -> None:
        self.problem, self.layout, self.source = problem, layout, source
        self.reader = BulkReader(problem.deck, problem.replace)
        self.race = compiled(problem) if isinstance(problem, Race) else None
        self.labels = list(problem.deck.counts)
        self.counts: Counter[Outcome] = Counter()

    def score(self, lines: list[Any], first: int) -> None:
        """All at once if they are plain. Otherwise in parts, down to the line that needs care."""
        if len(lines) == 1:
            with at_line(self.source, first):
                self._score_line(lines[0])
        elif (counts := self._score_all(lines)) is not None:
            self.counts.update(counts)
        else:
            step = len(lines) // 16 if len(lines) > 256 else 1
            for at in range(0, len(lines), step):
                self.score(lines[at : at + step], first + at)

    def _score_all(self, lines: list[Any]) -> Counter[Outcome] | None:
        try:
            text = "\n".join(lines)
        except TypeError:  # some are orders, and not text
            return None
        found = self.reader.read(self.layout.cards(text))
        if found is None:
            return None
        numbers, bounds = found
        if self.race:
            return self.race.score(numbers, bounds)
        cards = [self.labels[number] for number in numbers.tolist()]
        orders = (tuple(cards[a:b]) for a, b in pairwise(bounds.tolist()))
        try:
            return Counter(self.problem.score(order, whole=True) for order in orders)
        except CardprobError:
            return None

    def _score_line(self, line: str | Iterable[Any]) -> None:
        if isinstance(line, str):
            _check_length(line)
            line = self.layout.cards(trimmed(line))
            if is_blank(line):
                return
        order = self.problem.deck.order(line, self.problem.replace)
        self.counts[self.problem.score(order, whole=True)] += 1
