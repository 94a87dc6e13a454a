"""What makes or decorates a class inside a trial. These call none of its methods."""

import abc
import collections
import dataclasses
import enum
import functools
from collections.abc import Callable
from typing import Any

from cardprob.maths.diagrams.diagram import Diagram
from cardprob.program.library.copies import thawed
from cardprob.program.library.models import model_of
from cardprob.program.state import now, refuse
from cardprob.program.syntax.class_statements import run_class
from cardprob.program.values.base import Builtin, Callee, Value, native
from cardprob.program.values.operations import collapsed

model_of(abc.abstractmethod)(lambda function, /: refuse("an abstract method in a class inside it"))
model_of(enum.auto)(lambda: enum.auto())
for _wrapper in property, staticmethod, classmethod:
    model_of(_wrapper)(_wrapper)


def _real(value: Any) -> Any:
    if type(value := collapsed(value)) is Diagram:
        refuse("a class that is made from random values")
    return value if isinstance(value, Callee | type) else thawed(value)


@model_of(collections.namedtuple)
def namedtuple(*arguments: Any, **keywords: Any) -> Any:
    options: Any = {"module": "__main__"} | {name: _real(value) for name, value in keywords.items()}
    return native(lambda: collections.namedtuple(*map(_real, arguments), **options))


@model_of(dataclasses.field)
def field(**keywords: Any) -> Any:
    return native(lambda: dataclasses.field(**{name: _real(value) for name, value in keywords.items()}))


def _decorated(decorator: Callable[..., Any], kind: Any = None, /, **keywords: Any) -> Any:
    if kind is None:
        return Builtin(functools.partial(_decorated, decorator, **keywords))
    if isinstance(kind, Value) or kind not in now.memo.get(run_class, ()):
        refuse("a change to a class that outlives it")
    made = native(lambda: decorator(kind, **{name: _real(value) for name, value in keywords.items()}))
    now.memo[run_class].append(made)
    return made


for _decorator in dataclasses.dataclass, functools.total_ordering:
    model_of(_decorator)(functools.partial(_decorated, _decorator))
