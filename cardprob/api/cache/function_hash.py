"""The hash of some functions, with all that they can reach, as cloudpickle writes them."""

import builtins
import dis
import hashlib
import io
import sys
import threading
from contextlib import ExitStack
from enum import Enum
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from cardprob.outside.surroundings import INSTALLED, codes_within, homes_of, is_users

# The libraries that learn of the world only in ways that a Watch sees. Any other might read the environment
# or the clock, or open a file from C, so a function that can reach one is not cached.
# fmt: off
WATCHABLE = {
    "__future__", "abc", "array", "bisect", "builtins", "cardprob", "cloudpickle", "cmath", "collections",
    "contextlib", "copy", "copyreg", "csv", "dataclasses", "enum", "fractions", "functools", "heapq", "io",
    "itertools", "json", "math", "numbers", "numpy", "operator", "random", "re", "reprlib", "scipy.special",
    "scipy.stats", "statistics", "string", "thread", "tomllib", "types", "typing", "xml.etree",
}
# fmt: on
OPAQUE_BUILTINS = {"eval", "exec", "globals", "__import__", "input"}  # what they reach is in no pickle
OPAQUE_ATTRIBUTES = {"__globals__", "f_globals", "__builtins__", "datetime64"}  # the last can read the clock
OWN_PICKLING = ("__reduce__", "__reduce_ex__", "__getstate__")
IMPORT_RECORDS = {"__builtins__", "__loader__", "__spec__", "__cached__"}

_registry_lock = threading.Lock()  # cloudpickle has one list of modules for the whole process


class _Unseen(Exception):
    """A function may depend on something that neither its pickle nor a Watch would show."""


def function_hash(functions: list[Any]) -> str | None:
    """None if the hash could miss a change that matters."""
    try:
        with _registry_lock, ExitStack() as registered:
            return _digest(functions, homes_of(functions), registered)
    except Exception:  # pickling runs the user's own code, and can fail in any way
        return None


def _digest(value: Any, homes: set[str], registered: ExitStack) -> str:
    import cloudpickle

    class ByValue(cloudpickle.Pickler):
        """cloudpickle writes what can be imported as just its name, which would hide an edit to it."""

        def persistent_id(self, part: Any) -> Any:
            if type(part) in (set, frozenset):  # whose order differs from run to run
                return type(part).__name__, sorted(_digest(item, homes, registered) for item in part)
            return None

        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, CodeType):
                part = part.replace(co_filename="", co_firstlineno=1)  # a notebook's cells move
                return self.dispatch_table[CodeType](part)
            module = _module_of(part)
            if not _is_own(module, homes):
                _require_watchable(module)
                if isinstance(part, BuiltinFunctionType) and _is_opaque(part):
                    raise _Unseen
            elif _file_of(module).endswith(tuple(EXTENSION_SUFFIXES)):
                raise _Unseen
            elif isinstance(part, ModuleType):
                return dict, (), {name: v for name, v in vars(part).items() if name not in IMPORT_RECORDS}
            elif isinstance(part, FunctionType):
                named.extend(_named_by(part))
            elif not isinstance(part, type):
                return _instance(part)
            if isinstance(part, FunctionType | type) and _is_own(str(part.__module__), homes):
                _send_by_value(part.__module__, registered)
            return super().reducer_override(part)

    data, named = io.BytesIO(), [value]
    pickler = ByValue(data)
    while named:
        pickler.dump(named.pop())
    return hashlib.sha256(data.getvalue()).hexdigest()


def _send_by_value(module: str, registered: ExitStack) -> None:
    import cloudpickle

    if module in sys.modules and module not in cloudpickle.list_registry_pickle_by_value():
        cloudpickle.register_pickle_by_value(sys.modules[module])
        registered.callback(cloudpickle.unregister_pickle_by_value, sys.modules[module])


def _module_of(part: Any) -> str:
    if isinstance(part, ModuleType):
        return part.__name__
    if isinstance(part, FunctionType):  # a decorator's wrapper claims the module of what it wraps
        return str(part.__globals__.get("__name__"))
    module = getattr(part, "__module__", None)
    return module if isinstance(module, str) else type(part).__module__


def _file_of(module: str) -> str:
    return getattr(sys.modules.get(module), "__file__", None) or ""


def _is_own(module: str, homes: set[str]) -> bool:
    """Is it the user's? A file of theirs may bear the name of a standard module, such as statistics.py."""
    if module.partition(".")[0] in sys.stdlib_module_names:
        return (file := _file_of(module)).endswith(".py") and not file.startswith(INSTALLED)
    return is_users(module, homes)


def _require_watchable(module: str) -> None:
    path = module.split(".")
    if WATCHABLE.isdisjoint({path[0], path[0].removeprefix("_"), ".".join(path[:2])}):
        raise _Unseen


def _is_opaque(function: BuiltinFunctionType) -> bool:
    return function.__self__ is builtins and function.__name__ in OPAQUE_BUILTINS


def _instance(part: Any) -> Any:
    """An object of the user's is written in the usual way, unless its class may leave some of it out."""
    if type(part).__module__ == "functools" and hasattr(part, "cache_info"):  # pickled by its name
        if part.cache_info().currsize:  # what it remembers was read before anyone watched
            raise _Unseen
        return dict, (), vars(part)
    if any(isinstance(getattr(type(part), name), FunctionType) for name in OWN_PICKLING) and not isinstance(
        part, Enum
    ):
        raise _Unseen
    return NotImplemented


def _named_by(function: FunctionType) -> list[Any]:
    """What a function reaches that is no part of its pickle: builtins, and the modules that it imports."""
    found: list[Any] = []
    for code in codes_within(function.__code__):
        if not OPAQUE_ATTRIBUTES.isdisjoint(code.co_names):
            raise _Unseen
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for at, step in enumerate(steps):
            name = step.argval
            if step.opname == "IMPORT_NAME":
                found.append(_imported(name, dots=steps[at - 2].argval))
            elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name not in function.__globals__:
                found.append(vars(builtins).get(name))
    return found


def _imported(name: str, dots: Any) -> ModuleType:
    """Only a library may be imported inside a function. A user's module could run unhashed code."""
    _require_watchable(name)
    if dots != 0 or _is_own(import_module(name).__name__, set()):
        raise _Unseen
    return sys.modules[name]
