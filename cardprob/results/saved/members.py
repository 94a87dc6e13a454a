"""The members of enums, as a file gives them back: stand-ins that need nothing of the user's code."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, Flag
from functools import lru_cache
from typing import Any

from cardprob.support.errors import BadValue
from cardprob.support.mutation import kinds_within


@dataclass(frozen=True)
class FullName:
    enum: str
    name: Any  # or the value, of flags that have no name


class SavedMember(Enum):
    """It prints as the member did, and equals any member of that name in an enum of that name."""

    made_from: tuple[Any, ...]  # the arguments of `saved_member`

    def __eq__(self, other: object) -> bool:
        return full_name(self) == full_name(other) if isinstance(other, Enum) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = Enum.__hash__  # which is the name's

    def __str__(self) -> str:
        return self.made_from[3]

    def __repr__(self) -> str:
        _, enum, name, _, *value = self.made_from
        return f"<{enum}{'' if name is None else f'.{name}'}{f': {value[0]!r}' if value else ''}>"

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return saved_member, self.made_from


class _SavedFlag(SavedMember):
    def __bool__(self) -> bool:
        return bool(self.value)


class _SavedValue(SavedMember):
    """It also equals its value, but not a member of its enum that has since been given that value."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Enum) and full_name(other).enum == full_name(self).enum:
            return other.name == self.name and self.value == other.value
        return self.value == other

    def __hash__(self) -> int:
        return hash(self.value)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)


class _SavedInt(int, _SavedValue):
    __eq__, __ne__, __hash__ = _SavedValue.__eq__, _SavedValue.__ne__, _SavedValue.__hash__


class _SavedStr(str, _SavedValue):
    __eq__, __ne__, __hash__ = _SavedValue.__eq__, _SavedValue.__ne__, _SavedValue.__hash__


STAND_INS: dict[str, Any] = {"plain": SavedMember, "flag": _SavedFlag, "int": _SavedInt, "str": _SavedStr}


def sort_of(member: Enum) -> str:
    """Its key in STAND_INS."""
    if isinstance(member, int | str):
        return "int" if isinstance(member, int) else "str"
    return "flag" if isinstance(member, Flag | _SavedFlag) else "plain"


@lru_cache(maxsize=None, typed=True)
def saved_member(sort: str, enum: str, name: str | None, text: str, *value: Any) -> SavedMember:
    """One object for each member, as in an enum. It has a value if a file could hold that."""
    kind, base = STAND_INS[sort], {"int": int, "str": str}.get(sort, object)
    member: Any = base.__new__(kind, *(() if base is object else value))
    vars(member).update(_name_=name, made_from=(sort, enum, name, text, *value))
    if value:
        vars(member)["_value_"] = value[0]
    return member


def full_name(member: Enum) -> FullName:
    enum = member.made_from[1] if isinstance(member, SavedMember) else type(member).__qualname__
    return FullName(enum.rpartition("<locals>.")[2], member.value if member.name is None else member.name)


def has_saved_members(outcomes: Iterable[Any]) -> bool:
    return any(issubclass(kind, SavedMember) for kind in kinds_within(outcomes))


class MemberNames:
    """Finds an outcome that holds saved members, from one that holds the real members or their names."""

    def __init__(self, outcomes: Iterable[Any]) -> None:
        self._meanings: dict[Any, list[Any]] = defaultdict(list)
        for outcome in dict.fromkeys(outcomes):
            for spelling in {_spelled(outcome, full_name), _spelled(outcome, _short_name)}:
                self._meanings[spelling].append(outcome)

    def own(self, outcome: Any) -> Any:
        meanings = self._meanings.get(_spelled(outcome, full_name))
        if not meanings or outcome in meanings:
            return outcome
        if len(meanings) > 1:
            raise BadValue(f"{outcome!r} could be {meanings[0]!r} or {meanings[1]!r}. Use the member itself.")
        return meanings[0]


def _short_name(member: Enum) -> Any:
    return member.name or full_name(member)


def _spelled(outcome: Any, name_of: Callable[[Enum], Any]) -> Any:
    if isinstance(outcome, Enum):
        return name_of(outcome)
    if type(outcome) in (tuple, frozenset):
        return type(outcome)(_spelled(part, name_of) for part in outcome)
    return outcome
