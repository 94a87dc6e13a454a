"""The patterns of `match`."""

import ast
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from cardprob.maths.diagrams.diagram import Condition, apply, either, negated
from cardprob.program.cells import one_of_two
from cardprob.program.state import refuse
from cardprob.program.values.base import kind_of
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import sliced
from cardprob.program.values.operations import (
    attribute,
    binary,
    call,
    contains,
    entries,
    identical,
    item,
    length,
    truth,
    truth_when,
)

from .expressions import evaluate
from .scopes import Scope

WHOLE = (bool, bytes, dict, float, frozenset, int, list, set, str, tuple)  # in `int(x)`, x is the subject

Bindings = list[tuple[str, Any]]


def fits(pattern: ast.pattern, subject: Any, scope: Scope, bindings: Bindings) -> Condition:
    """Names are bound only once the whole pattern fits, so they join `bindings`."""
    inner = partial(fits, scope=scope, bindings=bindings)
    match pattern:
        case ast.MatchValue(value):
            return truth(binary("eq", subject, evaluate(value, scope)))
        case ast.MatchSingleton(constant):
            return identical(subject, constant)
        case ast.MatchAs(part, name):
            bindings += [(name, subject)] if name else []
            return inner(part, subject) if part else True
        case ast.MatchOr(options):
            return _any_option(options, subject, scope, bindings)
        case ast.MatchSequence(parts):
            return truth_when(
                _is_a(subject, Sequence, but=(str, bytes, bytearray)),
                _sequence,
                parts,
                subject,
                inner,
                bindings,
            )
        case ast.MatchMapping(keys, parts, None):
            wanted = [evaluate(key, scope) for key in keys]
            checks: list[Any] = [partial(contains, subject, key) for key in wanted]
            checks += [
                lambda p=part, k=key: inner(p, item(subject, k))
                for key, part in zip(wanted, parts, strict=True)
            ]
            return _in_turn(_is_a(subject, Mapping), checks)
        case ast.MatchClass(kind, parts, names, named_parts):
            return _instance(
                evaluate(kind, scope), subject, parts, zip(names, named_parts, strict=True), inner
            )
    refuse(f"the pattern `{ast.unparse(pattern)}`")


def _in_turn(condition: Condition, checks: Iterable[Callable[[], Condition]]) -> Condition:
    for check in checks:
        condition = truth_when(condition, check)
    return condition


def _is_a(subject: Any, kind: type, but: tuple[type, ...] = ()) -> Condition:
    return apply(lambda leaf: issubclass(kind_of(leaf), kind) and not issubclass(kind_of(leaf), but), subject)


def _any_option(options: list[ast.pattern], subject: Any, scope: Scope, bindings: Bindings) -> Condition:
    found: Condition = False
    values: dict[str, Any] = {}
    for option in options:
        own: Bindings = []
        is_first = truth_when(negated(found), fits, option, subject, scope, own)
        values |= {name: one_of_two(is_first, value, values.get(name, value)) for name, value in own}
        found = either(found, is_first)
    bindings += values.items()
    return found


def _sequence(
    parts: list[ast.pattern], subject: Any, inner: Callable[..., Condition], bindings: Bindings
) -> Condition:
    star = next((i for i, part in enumerate(parts) if type(part) is ast.MatchStar), len(parts))
    has_star = star < len(parts)

    def check(place: int, part: Any) -> Condition:
        if place != star:
            return inner(part, item(subject, place if place < star else place - len(parts)))
        if part.name:
            bindings.append(
                (part.name, List(sliced(entries(subject), slice(star, star + 1 - len(parts) or None))))
            )
        return True

    is_long_enough = apply(operator.ge if has_star else operator.eq, length(subject), len(parts) - has_star)
    return _in_turn(is_long_enough, [partial(check, *each) for each in enumerate(parts)])


def _instance(
    kind: Any, subject: Any, parts: list[ast.pattern], named: Iterable[Any], inner: Callable[..., Condition]
) -> Condition:
    names = getattr(kind, "__match_args__", ())
    is_whole = isinstance(kind, type) and issubclass(kind, WHOLE) and not names
    if not isinstance(kind, type) or len(parts) > (1 if is_whole else len(names)):
        refuse("a class pattern that is not understood")
    fields = [*zip(names, parts, strict=False), *named]
    checks: list[Any] = [partial(inner, part, subject) for part in parts if is_whole]
    checks += [partial(call, hasattr, [subject, name]) for name, _ in fields]
    checks += [lambda n=name, p=part: inner(p, attribute(subject, n)) for name, part in fields]
    return _in_turn(call(isinstance, [subject, kind]), checks)
