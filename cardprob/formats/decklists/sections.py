"""Which cards of a list are in the deck, and which are in a sideboard or a command zone."""

from dataclasses import dataclass, field

from cardprob.formats.text.lines import shown
from cardprob.support.errors import BadValue

from .items import DeckZone, ListEntry, ListHeading, ListItem, is_comment, size_of

SECTION_KINDS = ("main", "side", "tokens", "command")
LIMITED_DECK = 40
CONSTRUCTED_DECK = 60
COMMANDER_DECKS = (99, 100)  # without the commander, and with
MOST_SIDEBOARD = 15
MOST_COMMANDERS = 3  # two partners and a companion


@dataclass
class CardRun:
    """The cards between one heading, comment or blank line and the next."""

    heading: ListHeading
    section: ListHeading  # the "Deck" or "Sideboard" that it is part of
    entries: list[ListEntry] = field(default_factory=list)

    def zone_of(self, entry: ListEntry) -> DeckZone:
        if self.section.kind == "main":
            return entry.zone
        return "command" if self.section.kind == "command" else "side"


def entries_in(zone: DeckZone, runs: list[CardRun]) -> list[ListEntry]:
    return [entry for run in runs for entry in run.entries if run.zone_of(entry) == zone]


def split_into_runs(items: list[ListItem]) -> list[CardRun]:
    deck = ListHeading(items[0].line, "main")
    runs = [CardRun(deck, deck)]
    section, has_cards = deck, False
    for item in items:
        if isinstance(item, ListEntry):
            runs[-1].entries.append(item)
            has_cards = True
            continue
        if item.kind in SECTION_KINDS:
            section, has_cards = item, False
        elif section.kind == "command" and _ends_commanders(item, section, has_cards):
            section = deck
        runs.append(CardRun(item, section))
    _check_commanders(runs)
    _check_left_out(runs)
    _mark_unheaded_sideboard(runs)
    return runs


def _ends_commanders(heading: ListHeading, section: ListHeading, has_cards: bool) -> bool:
    if heading.kind == "comment":
        return has_cards and is_comment(section.line)
    return heading.kind == "type" or (heading.kind == "blank" and has_cards)


def _check_commanders(runs: list[CardRun]) -> None:
    for run in runs:
        if run.section.kind == "command" and size_of(run.entries) > MOST_COMMANDERS:
            raise run.section.line.refusal(
                f"{shown(run.section.line.text)} has {size_of(run.entries)} cards under it. "
                "Write 'Deck' above those that are in the deck, and 'Sideboard' above any that are not."
            )


def _is_full(size: int) -> bool:
    return size == LIMITED_DECK or size >= CONSTRUCTED_DECK


def _check_left_out(runs: list[CardRun]) -> None:
    """Refuse cards that are under 'Tokens' or 'Sideboard' but may be meant for the deck."""
    is_full = _is_full(size_of(entries_in("main", runs)))
    after_sideboard = False
    has_own_cards = False  # a section with subheadings has none before the first of them
    group = runs[0].heading
    for run in runs:
        section = run.section
        if run.heading is section:
            has_own_cards = False
        if run.heading.kind not in ("blank", "total"):
            group = run.heading
        after_sideboard |= section.kind == "side"
        if not run.entries:
            continue
        has_own_cards |= group is section
        if section.kind == "tokens" and not after_sideboard:
            is_plain_heading = not is_comment(section.line) and not section.line.text[0].isdecimal()
            if group is not section or not (is_plain_heading or is_full):
                raise _tokens_in_doubt(section)
        elif section.kind == "side" and group.kind == "type" and has_own_cards and not is_full:
            raise group.line.refusal(
                f"{shown(group.line.text)} could be part of the deck or of the sideboard. "
                "Write 'Deck' or 'Sideboard' on the line above it."
            )


def _tokens_in_doubt(heading: ListHeading) -> BadValue:
    in_deck = f"{heading.size}x Tokens" if heading.line.text[0].isdecimal() else "// Token makers"
    return heading.line.refusal(
        f"{shown(heading.line.text)} could be part of the deck, or head tokens to leave out. For the first, "
        f"write {in_deck!r}. For the second, write 'Sideboard', and 'Deck' above any cards that follow."
    )


def _mark_unheaded_sideboard(runs: list[CardRun]) -> None:
    """Some programs mark the sideboard with nothing but a blank line after a full deck."""
    if entries_in("side", runs) or any(run.section.kind == "side" for run in runs):
        return
    blocks = _blocks(runs)
    if len(blocks) != 2 or _is_headed(blocks[1]):
        return
    first, second = (size_of(entries_in("main", block)) for block in blocks)
    if not _is_full(first) or second > MOST_SIDEBOARD:
        return
    line = entries_in("main", blocks[1])[0].line
    if first + second in COMMANDER_DECKS and second > MOST_COMMANDERS:
        raise line.refusal(
            f"The last {second} cards could be a sideboard, or complete a deck of {first + second}. "
            "Write 'Sideboard' or 'Deck' above them."
        )
    sideboard = ListHeading(line, "side")
    for run in blocks[1]:
        if run.section.kind == "main":
            run.section = sideboard


def _blocks(runs: list[CardRun]) -> list[list[CardRun]]:
    """The runs, split at each blank line that follows cards of the deck."""
    blocks: list[list[CardRun]] = []
    pending: list[CardRun] = []
    is_open = False
    for run in runs:
        is_open &= run.heading.kind != "blank"
        if is_open:
            blocks[-1].append(run)
            continue
        pending.append(run)
        if entries_in("main", [run]):
            blocks.append(pending)
            pending, is_open = [], True
    return blocks


def _is_headed(block: list[CardRun]) -> bool:
    """Whether a heading or a comment stands above any of its cards."""
    last = max(i for i, run in enumerate(block) if run.entries)
    headings = [run.heading for run in block[: last + 1] if run.heading.kind != "command"]
    return any(heading.kind not in ("blank", "total") or is_comment(heading.line) for heading in headings)
