"""The main deck of a list with headings, once every total that it states has been checked."""

import re
from collections import Counter
from collections.abc import Callable

from cardprob.formats.text.lines import shown
from cardprob.support.errors import BadValue

from .doubts import check_footer, settled
from .headings import split_size, undecorated
from .items import ListEntry, ListHeading, ListItem, is_comment, size_of
from .sections import SECTION_KINDS, CardRun, entries_in, split_into_runs

BOARD_IN_NAME = re.compile(r"\b(sideboard|maybeboard)\b|[ (]sb\)?$|\((commander|companion)\)$", re.IGNORECASE)


def main_deck(items: list[ListItem]) -> list[ListEntry]:
    if not items:
        return []
    runs = split_into_runs(settled(items))
    entries = entries_in("main", runs)
    stated = {run.heading.size for run in runs if run.heading.kind in ("main", "total")}
    if entries and size_of(entries) not in stated:
        check_footer(entries, [run for run in runs if entries_in("main", [run])])
    _check_types(runs)
    _check_sections(runs)
    _check_totals(runs)
    _check_names(entries)
    return entries


def _check_names(entries: list[ListEntry]) -> None:
    """Refuse 'Duress - sideboard'. A label that only starts so, such as 'Sideboard slot', is a card."""
    for entry in entries:
        if BOARD_IN_NAME.search(entry.name, 1):
            raise entry.line.refusal(
                f"{shown(entry.name)} could be in the deck or out of it. "
                "Leave only the card's name, and put it under 'Sideboard' or 'Commander' if it is out."
            )


def _wrong_total(heading: ListHeading, found: int) -> BadValue:
    line = heading.line
    complaint = f"{shown(line.text)} states {heading.size}, but the cards come to {found}."
    if not _could_be_card(heading):
        return line.refusal(f"{complaint} Correct the list or the number.")
    name = split_size(undecorated(line))[0].lstrip("0123456789").strip(" ,;")
    card = shown(f"{heading.size}x {name}")
    return line.refusal(f"{complaint} Correct the list or the number. If this line is a card, write {card}.")


def _could_be_card(heading: ListHeading) -> bool:
    text = heading.line.text
    return text[:1].isdecimal() or (text[:1].isalpha() and text[-1:].isdecimal())


def _check_types(runs: list[CardRun]) -> None:
    for i, run in enumerate(runs):
        if run.heading.kind == "type" and run.heading.size is not None:
            sums = _running_sums(runs, i, _untagged_size)
            if run.heading.size not in sums + _running_sums(runs, i, size_of):
                raise _wrong_total(run.heading, sums[-1])


def _untagged_size(entries: list[ListEntry]) -> int:
    """The size without the lines that take themselves out of the deck, as 'SB:' does."""
    return size_of(entry for entry in entries if entry.zone == "main")


def _running_sums(runs: list[CardRun], start: int, size: Callable[[list[ListEntry]], int]) -> list[int]:
    """The cards under a type, up to each place where it might end."""
    sums = [size(runs[start].entries)]
    has_subheadings = False  # as when "Creatures (20)" comes straight after "Spells (36)"
    for i in range(start + 1, len(runs)):
        kind = runs[i].heading.kind
        has_subheadings |= kind == "type" and sums[-1] == 0
        is_next_type = kind == "type" and not has_subheadings
        if kind in SECTION_KINDS or is_next_type or sums[-1] == runs[start].heading.size:
            break
        sums.append(sums[-1] + size(runs[i].entries))
    return sums


def _section_sizes(runs: list[CardRun]) -> Counter[ListHeading]:
    sizes: Counter[ListHeading] = Counter()
    for run in runs:
        sizes[run.section] += size_of(run.entries)
    return sizes


def _check_sections(runs: list[CardRun]) -> None:
    sizes = _section_sizes(runs)
    deck, commanders = size_of(entries_in("main", runs)), size_of(entries_in("command", runs))
    for heading, found in sizes.items():
        allowed = (deck, deck + commanders) if heading.kind == "main" else (found,)
        if heading.size is None or heading.size in allowed:
            continue
        # After "24 lands" and "36 spells", "15 sideboard" needs no cards under it.
        if heading.kind in ("side", "command") and found == 0 and _could_be_card(heading):
            continue
        raise _wrong_total(heading, deck if heading.kind == "main" else found)


def _check_totals(runs: list[CardRun]) -> None:
    """A total may count the commanders, and the sideboard. One of several may count only the cards by it."""
    deck, commanders = size_of(entries_in("main", runs)), size_of(entries_in("command", runs))
    sizes = _section_sizes(runs)
    sideboard = next((size for section, size in sizes.items() if section.kind == "side"), 0)
    wholes = {deck, deck + commanders, deck + sideboard, deck + commanders + sideboard, sizes.total()}
    several = sum(run.heading.kind == "total" for run in runs) > 1
    above = since_total = 0
    for run in runs:
        if run.heading.kind == "total":
            allowed = set(wholes)
            if run.section.kind != "main":
                allowed.add(sizes[run.section])
            if several or is_comment(run.heading.line):
                allowed |= {above, since_total, size_of(run.entries)}
            if run.heading.size not in allowed:
                raise _wrong_total(run.heading, deck)
            since_total = 0
        above = size_of(run.entries) or above
        since_total += size_of(run.entries)
