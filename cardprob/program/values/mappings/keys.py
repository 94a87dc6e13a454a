"""What stands for a value as a key, so that a real dict finds it just where Python would."""

from typing import Any

from cardprob.maths.diagrams.diagram import Diagram
from cardprob.program.flow import fail, purely
from cardprob.program.state import refuse
from cardprob.program.values.base import Copy, is_plain, native, view
from cardprob.program.values.operations import equal


def token_of(leaf: Any) -> Any:
    """For a leaf of a collapsed value."""
    if is_plain(leaf):
        if type(leaf) is not int and type(leaf) is not str:
            native(hash, leaf)
        return leaf
    if type(leaf) is Copy:
        if leaf.kind is not frozenset:
            fail(TypeError(f"unhashable type: '{leaf.kind.__name__}'"))
        return frozenset(map(token_of, leaf.items))
    return tuple(map(token_of, leaf)) if type(leaf) is tuple else view(leaf).token()


class Token:
    """For an object with a hash and an `==` of its own. Only the interpreter's own dicts ever hold one."""

    def __init__(self, owner: Any, hashed: Any) -> None:
        if type(hashed) is not int:
            refuse("an object with random fields as a key")
        self.owner, self._hashed = owner, hash(hashed)

    def __hash__(self) -> int:
        return self._hashed

    def __eq__(self, other: object) -> bool:
        with purely("__eq__"):
            is_equal = equal(self.owner, other.owner if type(other) is Token else other)
        return refuse("an object with random fields as a key") if type(is_equal) is Diagram else is_equal
