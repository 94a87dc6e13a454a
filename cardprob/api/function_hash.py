"""The hash of some functions, with all that they read, as cloudpickle writes them."""

import hashlib
import io
import os
import re
import sys
import threading
from contextlib import ExitStack
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

from cardprob.problems.surroundings import codes_within, homes_of, is_users

# Names by which code reads what no pickle holds.
UNSEEN = {
    "eval",
    "exec",
    "globals",
    "__import__",
    "import_module",
    "modules",
    "input",
    "environ",
    "getenv",
    "argv",
}
READING = re.compile(r"read(_\w+|lines?)?|loads?|\w*open|\w*(txt|fromfile|memmap)|connect|listdir|glob|stat")
OWN_PICKLING = ("__reduce__", "__reduce_ex__", "__getstate__")

_registry_lock = threading.Lock()  # cloudpickle has one list of modules for the whole process


class _Unseen(Exception):
    """A function may depend on something that its pickle leaves out."""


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
            if isinstance(part, os.PathLike):
                raise _Unseen
            if type(part) in (set, frozenset):  # whose order differs from run to run
                return type(part).__name__, sorted(_digest(item, homes, registered) for item in part)
            return None

        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, CodeType):
                part = part.replace(co_filename="", co_firstlineno=1)  # a notebook's cells move
                return self.dispatch_table[CodeType](part)
            module = part.__name__ if isinstance(part, ModuleType) else getattr(part, "__module__", None)
            if not isinstance(module, str) or not is_users(module, homes):
                return super().reducer_override(part)
            if not isinstance(part, FunctionType | type | ModuleType):
                return _instance(part)
            if isinstance(part, FunctionType):
                _refuse_unseen(part, homes)
            if module in sys.modules and module not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(sys.modules[module])
                registered.callback(cloudpickle.unregister_pickle_by_value, sys.modules[module])
            return super().reducer_override(part)

    data = io.BytesIO()
    ByValue(data).dump(value)
    return hashlib.sha256(data.getvalue()).hexdigest()


def _instance(part: Any) -> Any:
    """An object of the user's is written in the usual way, unless its class may leave some of it out."""
    if type(part).__module__ == "functools" and hasattr(part, "__wrapped__"):  # a cache, pickled by its name
        return tuple, ([part.__wrapped__],)
    if any(isinstance(getattr(type(part), name), FunctionType) for name in OWN_PICKLING) and not isinstance(
        part, Enum
    ):
        raise _Unseen
    return NotImplemented


def _refuse_unseen(function: FunctionType, homes: set[str]) -> None:
    """A module of the user's that is imported inside a function is no part of that function's pickle."""
    for code in codes_within(function.__code__):
        if any(isinstance(text, str) and os.path.isfile(text) for text in code.co_consts):
            raise _Unseen
        for name in code.co_names:
            imported_inside = name in sys.modules and name not in function.__globals__
            if name in UNSEEN or READING.fullmatch(name) or (imported_inside and is_users(name, homes)):
                raise _Unseen
