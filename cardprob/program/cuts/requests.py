"""The operations that need a cut: a decision, and a change to a pile or a search of one."""

import operator
from collections.abc import Iterable
from typing import Any

from cardprob.display.numbers import sort_key
from cardprob.maths.diagrams.diagram import Diagram, apply, if_else, key_of, leaves_of
from cardprob.maths.diagrams.shapes import Urn
from cardprob.problems.decisions import TrialDecision, choose, decision_of
from cardprob.program.cells import Cell
from cardprob.program.flow import fail_if, known, spread
from cardprob.program.library.cards.piles import FaceDownPile
from cardprob.program.library.chance import RandomSource
from cardprob.program.library.copies import portrayed, real_copy
from cardprob.program.state import Keywords, now, refuse
from cardprob.program.values.base import Builtin, is_plain, kind_of, native
from cardprob.program.values.dice import urn_of
from cardprob.program.values.lists.forms import FEW_CARDS, Slots, is_countable
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import as_one_tuple, is_solid, pair, tuple_of, unpacked
from cardprob.program.values.lists.shuffled import SHORT_PILE, UNKNOWN, Shuffled
from cardprob.program.values.mappings.dicts import Dict
from cardprob.program.values.operations import collapsed, entries, in_any_order, item

from .edits import Edit
from .stops import Request

SEARCHES = ("remove", "count", "__contains__")
SIDES = set(map(key_of, [(False, None), (True, None), (False, 1), (False, 2)]))  # minimise, and player
PILE_PARAMETERS = {"shuffle_in": "cards", "remove": "card", "count": "card"}
ON_PILES = ("shuffle_in", *SEARCHES)


def needs_a_cut(function: Any, arguments: list[Any], keywords: Keywords) -> Any:
    """None; or a diagram, whose leaves must first be told apart; or a function that makes the `Request`."""
    if type(function := known(function)) is Diagram:
        origins = [getattr(leaf, "origin", None) for leaf in function.leaves]
        is_needed = any(leaf is choose for leaf in function.leaves) or any(
            own and own[1] in ON_PILES for own in origins
        )
        return function if is_needed else None
    if function is choose:
        return (lambda: Builtin(_decision).call(arguments, keywords)) if now.plan.decides else None
    if function is operator.contains and len(arguments) == 2:
        owner, name, arguments = known(arguments[0]), "__contains__", arguments[1:]
        if type(owner) is Diagram and FaceDownPile in map(type, owner.leaves):
            return owner
    elif type(function) is Builtin and function.origin:
        owner, name = function.origin
    else:
        return None
    if type(owner) is FaceDownPile and not arguments and set(keywords) == {PILE_PARAMETERS.get(name)}:
        arguments, keywords = list(keywords.values()), {}
    if keywords or len(arguments) != 1:
        return None
    if isinstance(owner, RandomSource) and name == "shuffle":
        return _reshuffle(known(arguments[0]))
    if type(owner) is FaceDownPile and name in ON_PILES:
        return _on_a_pile(owner, name, arguments[0])
    return _search(owner, name, arguments[0]) if type(owner) is List and name in SEARCHES else None


def _decision(options: Any, knowing: Any = None, *, minimise: Any = False, player: Any = None) -> Request:
    if any(issubclass(kind_of(leaf), set | frozenset) for leaf in leaves_of(options)):
        options = spread(options, _in_fixed_order)
    elif not all(issubclass(kind_of(leaf), Iterable) for leaf in leaves_of(options)):
        refuse("options that are no list")
    options = options if type(options) is tuple else tuple_of(entries(options))
    side = apply(lambda *both: both, collapsed(minimise), collapsed(player))
    told = portrayed(options), side, *_facts(knowing)
    is_usual = () not in leaves_of(told[0]) and told[2] is not None
    if not (is_usual and SIDES.issuperset(map(key_of, leaves_of(side)))):
        native(lambda *parts: decision_from(*parts) and None, *told)  # for its errors
    return Request(item, options, told)


def _facts(knowing: Any) -> list[Any]:
    """Its names and then each value, which are far fewer than the whole dicts. Or else None and the whole."""
    if type(knowing) is Dict and knowing.kind is dict and knowing.is_certain():
        names = tuple(name for _, name in knowing.parts("key", True))
        if is_plain(names):
            return [names, *(portrayed(value) for _, value in knowing.parts("value", True))]
    return [None, portrayed(knowing)]


def decision_from(options: Any, side: Any, names: tuple[Any, ...] | None, *facts: Any) -> TrialDecision:
    """The real decision, for one leaf of each of a request's `told`."""
    values = list(map(real_copy, facts))
    return decision_of(
        real_copy(options),
        values[0] if names is None else dict(zip(names, values, strict=True)),
        *map(real_copy, side),
    )


def _in_fixed_order(options: Any) -> Any:
    if not issubclass(kind_of(options), set | frozenset):
        return tuple_of(entries(options))
    row = [(present, collapsed(value)) for present, value in in_any_order(options)]
    if not all(is_plain(value) for _, value in row):
        refuse("a set of objects for options")
    return apply(lambda members: tuple(sorted(members, key=sort_key)), as_one_tuple(row))


def _nothing(subject: Any, answer: Any) -> None:
    pass


def _on_a_pile(pile: FaceDownPile, name: str, cards: Any) -> Any:
    """A count needs no cut if it is known what the pile held as the leg began."""
    pile.lay_out_packets()
    form = known(pile.middle.get())
    if type(form) is not Shuffled:
        return form if type(form) is Diagram else None
    if name == "shuffle_in":
        return lambda: Request(
            _unstack,
            pile,
            edit=Edit(pile.middle, pile.labels.shuffled_in(cards) + pile.stacked()),
            urn=form.urn,
        )
    if pile.can_pass_over() if name == "remove" else UNKNOWN not in form.urn.counts:
        return None

    def request() -> Request:
        most, removes = max(leaves_of(pile.length())) if name == "count" else 1, name == "remove"
        edit = Edit(
            pile.middle, pile.stacked(), pile.labels.sought(cards), most, removes, removes, may_fail=True
        )
        if removes:
            return Request(_removed_from_pile, pair(pile, cards), edit=edit, urn=form.urn)
        return Request(_count if name == "count" else _is_there, pile, edit=edit, urn=form.urn)

    return request


def _unstack(pile: Any, answer: Any) -> None:
    spread(pile, FaceDownPile.unstack)


def _removed_from_pile(subject: Any, answer: Any) -> None:
    """The cut has counted the top and bottom cards in with the rest, which they join only if it is found."""
    pile, card = unpacked(subject, 2)
    form, is_found = pile.middle.get(), apply(bool, answer)
    size = apply(operator.sub, form.length(), if_else(is_found, 1, pile.stacked_size()))
    pile.middle.set(Shuffled(form.urn, apply(lambda cards: max(cards, 0), size)))
    pile.check_found(card, is_found)
    pile.unstack()


def _reshuffle(cards: Any) -> Any:
    """Of a list whose cards are random, and are not all face down."""
    if type(cards) is Diagram:
        return cards
    if type(cards) is not List or type(cards.forms(glance=True)) is Shuffled:
        return None
    row = cards.unordered()
    values = [value for _, value in row]
    if len(row) <= FEW_CARDS or (is_solid(row) and Diagram not in map(type, values)):
        return None
    if type(cards.forms(glance=True)) is Diagram:
        return cards.forms(glance=True)
    urn = next(filter(None, map(_urn_behind, values)), None)
    cards.form.will_change()
    return lambda: Request(_nothing, edit=Edit(cards.form), urn=urn)


def _urn_behind(value: Any) -> Urn | None:
    return urn_of([now.face_down.get(value, (True, value))[1]]) if type(value) is Diagram else None


def _search(cards: List, name: str, card: Any) -> Any:
    form = cards.forms(glance=True)
    if type(form) is Diagram:
        return form if any(_urn_to_search(cards, leaf, name) for leaf in form.leaves) else None
    if not (is_countable(card) and (urn := _urn_to_search(cards, form, name))):
        return None
    most, removes = max(leaves_of(form.length())) if name == "count" else 1, name == "remove"
    edit = Edit(cards.form, None, card, most, removes, removes, cards.removal if removes else None)
    finish = {"remove": _removed, "count": _count, "__contains__": _is_there}[name]
    return lambda: Request(finish, cards, edit=edit, urn=urn)


def _urn_to_search(cards: List, form: Any, name: str) -> Urn | None:
    """If the list is part of a deck, with many cards face down."""
    if name == "remove" and cards.removal in now.plan.in_order:
        return None
    if type(form) is not Slots:
        return form.urn if cards.is_long_and_part_dealt(form) else None
    values = [Cell.get(cell) for _, cell in form.slots]
    urns = list(filter(None, map(_urn_behind, values)))
    is_a_deck = len(urns) > 2 * SHORT_PILE and cards.site not in now.plan.crowded
    is_simple = is_a_deck and all(map(is_countable, values))
    return urns[0] if is_simple and type(cards.form) is Cell and form.jumbled() is None else None


def _count(cards: Any, answer: Any) -> Any:
    return answer


def _is_there(cards: Any, answer: Any) -> Any:
    return apply(bool, answer)


def _removed(cards: List, answer: Any) -> None:
    """The first such card has gone, so the order of the others is no longer a fair one."""
    fail_if(apply(operator.not_, answer), cards.lacks("remove"))
    form = cards.forms()
    cards.replace(Shuffled(form.urn, apply(lambda size: max(size - 1, 0), form.length()), cards.removal))
