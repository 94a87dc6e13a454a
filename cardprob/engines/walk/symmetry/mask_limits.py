"""Finding what, in a rule or its helpers, could tell a mask from a label without asking the mask."""

import dis
import operator
from collections.abc import Iterable, Iterator
from itertools import pairwise
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck
from cardprob.outside.surroundings import Surroundings, codes_within

UNNOTICED = (id, type, hash, callable, dir, eval, exec, __import__, operator.is_, operator.is_not)
# Libraries whose other functions work on a value only through its methods. Any other may do anything.
PLAIN = {
    "abc",
    "bisect",
    "builtins",
    "cardprob",
    "collections",
    "dataclasses",
    "decimal",
    "enum",
    "fractions",
}
PLAIN |= {"functools", "heapq", "itertools", "math", "operator", "reprlib", "types", "typing"}


def can_see_past_masks(surroundings: Surroundings, labels: list[Label]) -> bool:
    # A handler can hide the TypeError that a mask causes. A pattern takes neither a mask nor text apart.
    unnoticed = {"PUSH_EXC_INFO"}
    if not all(isinstance(label, str) for label in labels):
        unnoticed |= {"MATCH_SEQUENCE", "MATCH_MAPPING"}
    for _, value in surroundings.reached.values():
        if any(value is function for function in UNNOTICED):
            return True
        if not surroundings.is_users(value):
            if _library_of(value) not in PLAIN:
                return True
        elif any(_uses(code, unnoticed) for code in _written_in(value)):
            return True
    return False


def can_pick_from_a_deck(surroundings: Surroundings) -> bool:
    """A deck gives the rule labels to single out, unless it has one name that stands only in `len(...)`."""
    reached = list(surroundings.reached.values())
    decks = [(name, value) for name, value in reached if isinstance(value, Deck)]
    if "Deck" in surroundings.mentioned or any(value is Deck for _, value in reached):
        return True
    if not decks:
        return False
    held = [item for holder in surroundings.holders for item in holder.read()]
    held += [item for _, value in reached if isinstance(value, tuple | frozenset) for item in value]
    codes = [code for _, value in reached if surroundings.is_users(value) for code in _written_in(value)]
    for name, deck in decks:
        uses = [is_counted for code in codes for is_counted in _counts(code, name)]
        if not (uses and all(uses)) or sum(item is deck for item in held) > 1:
            return True
    return False


def _counts(code: CodeType, name: str) -> Iterator[bool]:
    """For each use of the name, whether it is `len(name)` or `len(name.member)`."""
    steps = [step for step in dis.get_instructions(code) if step.opname not in ("PRECALL", "PUSH_NULL")]
    for place, step in enumerate(steps):
        if step.argval == name and step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            after = steps[place + 1 + (steps[place + 1].opname == "LOAD_ATTR")]
            yield steps[place - 1].argval == "len" and (after.opname, after.arg) == ("CALL", 1)


def _library_of(value: Any) -> str:
    if isinstance(value, ModuleType):
        name = value.__name__
    elif isinstance(value, FunctionType):
        name = value.__globals__.get("__name__", "")  # since a wrapper borrows its `__module__`
    elif isinstance(value, type | BuiltinFunctionType):
        name = value.__module__ or "builtins"
    elif type(value) is np.ndarray:
        name = "builtins"  # a table, which compares through `==` as a list does
    else:
        name = type(value).__module__
    return name.partition(".")[0].lstrip("_")


def _written_in(value: Any) -> Iterable[CodeType]:
    """The methods that `dataclass` makes are left out: they use `is` and `type` only on the instance."""
    if not isinstance(value, FunctionType) or value.__code__.co_qualname.startswith("__create_fn__"):
        return ()
    return codes_within(value.__code__)


def _uses(code: CodeType, unnoticed: set[str]) -> bool:
    """Does it have an unnoticed function or instruction, or an `is` that could be true of a label?"""
    if any(function.__name__ in code.co_names for function in UNNOTICED):
        return True
    for before, instruction in pairwise(dis.get_instructions(code)):
        if instruction.opname in unnoticed:
            return True
        if instruction.opname == "IS_OP" and (instruction.is_jump_target or not _is_no_label(before)):
            return True
    return False


def _is_no_label(load: dis.Instruction) -> bool:
    if load.opname == "LOAD_CONST":
        return load.argval is None or isinstance(load.argval, bool)
    return load.opname == "LOAD_COMMON_CONSTANT"
