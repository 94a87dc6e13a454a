"""The built-in games. Each is one file that uses only the public forms, to be read and copied.

A file's docstring opens with its question. It exports `problem`, whose arguments are the game's
parameters, and `TABLES`, whose functions are handed `solve` and the full parameters.
"""

from collections.abc import Callable
from typing import Any

from cardprob.results.result import Result

Solve = Callable[..., Result]
Parameters = dict[str, Any]

NAMES = ("race", "tysiac", "blackjack", "dealer", "cupcake", "cheat", "poker", "coin")
