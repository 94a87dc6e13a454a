"""The built-in games. Each is one file that uses only the public names, to be read and copied.

A file's docstring opens with its question. `problem` makes the problem, and its arguments are the game's
parameters, which are checked against their annotations. `TABLES` names its tables. Each is a function of
`solve` and the full parameters: `solve(**parameters)` solves this game, and `solve(problem)` any other.
"""

NAMES = ("race", "tysiac", "blackjack", "dealer", "cupcake", "cheat", "poker", "coin")
