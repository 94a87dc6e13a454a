"""Importing what only an extra installs."""

import sys
from importlib import import_module
from typing import Any

from .errors import CardprobError


class MissingExtra(CardprobError, ImportError):
    """A feature needs a package that is not installed."""


def optional(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise MissingExtra(
            f"This needs {package}, from the extra cardprob[{extra}]. "
            f'Run: pip install {package} (or, in a clone, pip install ".[{extra}]").'
        ) from error


def is_pandas(value: Any, kind: str) -> bool:
    """Without importing pandas, which is loaded already if the value is one of its own."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))
