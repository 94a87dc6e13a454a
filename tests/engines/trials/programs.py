"""Small random programs: branches, loops, lists that alias, helpers, closures, handlers and early exits."""

import linecache
import random
from itertools import count

from hypothesis import strategies as st

import cardprob as cp

SERIALS = count()
HEADER = """
DECK = cp.Deck({0: 2, 1: 1, 2: 2})

def roll():
    return random.randint(0, 1)

def until(pile, stop):
    total = 0
    while len(pile) > 2 and (card := pile.draw()) != stop:
        total += card
    return total

def push(items, pile):
    items.append(roll())
    if items[-1] and len(pile):
        items[0] = pile.draw()
    return len(items)

class Box:
    def __init__(self):
        self.__held = 0

    def shake(self):
        for _ in range(2):
            self.__held += roll()
        return self.__held

def trial():
    pile, box = DECK.shuffled(), Box()
    other = pile
    a = b = c = 0
    score = 1
    xs, ys, table = [0], [0], {0: 0}

    def bump():
        nonlocal c
        c = (c + roll()) % 3
        return c

    peek = lambda: a + c
"""
NUMBER = st.sampled_from("abc")
LIST = st.sampled_from(["xs", "ys"])
PILE = st.sampled_from(["pile", "other"])


def filled(template, *parts):
    return st.tuples(*parts).map(lambda values: template.format(*values))


RANDOM = st.one_of(
    st.sampled_from(["roll()", "random.choice([0, 2])", "(random.random() < 0.25)", "bump()", "box.shake()"]),
    st.sampled_from(
        ["sum(roll() for _ in range(2))", "any(roll() > a for _ in xs)", "max([roll(), roll()])"]
    ),
    filled("({0}.draw() if len({0}) else 1)", PILE),
    filled("sum({0}.deal(min(2, len({0}))))", PILE),
    filled("until({}, {})", PILE, NUMBER),
    filled("push({}, {})", LIST, PILE),
)
PLAIN = st.one_of(
    NUMBER,
    st.sampled_from(["1", "2", "True", "peek()", "table[0]", "(xs is ys)"]),
    filled("{}[-1]", LIST),
    filled("len({})", LIST),
)
VALUE = st.recursive(
    RANDOM | PLAIN,
    lambda inner: st.one_of(
        filled("(({} {} {}) % 3)", inner, st.sampled_from("+-*"), inner),
        filled("({} {} {})", inner, st.sampled_from(["and", "or", "<", "=="]), inner),
        filled("({} if {} else {})", inner, inner, inner),
        filled("({} := {})", NUMBER, inner),
        filled("min({}, {})", inner, inner),
    ),
    max_leaves=3,
)
SIMPLE = st.one_of(
    filled("{} = {}", NUMBER, VALUE),
    filled("{} = {}", NUMBER, RANDOM),
    filled("{} += {}", NUMBER | st.sampled_from(["score", "score", "table[0]", "xs[0]"]), VALUE),
    filled("{}.append({})", LIST, VALUE),
    filled("{}, {} = {}, {}", NUMBER, NUMBER, VALUE, PLAIN),
    st.sampled_from(
        ["ys = xs", "ys = list(xs)", "xs = [a]", "other = DECK.shuffled()", "pile, other = other, pile"]
    ),
    filled("{}.shuffle_in([{} % 4])", PILE, NUMBER),
    filled("{0}.burn(min(1, len({0})))", PILE),
    filled("cp.given({} or {})", VALUE, RANDOM),
)
EXITS = st.one_of(filled("return {}", VALUE), filled("return score + {}", PLAIN), filled("return {}", RANDOM))


def indented(lines):
    return ["    " + line for line in lines]


@st.composite
def blocks(draw, depth, in_loop=False):
    lines = []
    for _ in range(draw(st.integers(1, 3))):
        kinds = ["simple"] * 4 + ["if", "for", "while", "try", "match", "exit"] * bool(depth)
        kind = draw(st.sampled_from(kinds))
        if kind == "simple":
            lines.append(draw(SIMPLE))
        elif kind == "exit":
            jump = EXITS | st.sampled_from(["break", "continue"]) if in_loop else EXITS
            lines.append(f"if {draw(VALUE)}: {draw(jump)}")
        else:
            lines += draw(compound(kind, depth, in_loop))
    return lines


@st.composite
def compound(draw, kind, depth, in_loop):
    def block(looping=in_loop):
        return indented(draw(blocks(depth - 1, looping)))

    otherwise = ["else:", *block()] if draw(st.booleans()) else []
    if kind == "if":
        return [f"if {draw(VALUE)}:", *block(), *otherwise]
    if kind == "for":
        items = draw(st.sampled_from(["range(2)", "xs[:2]", "(a, 1)", "reversed(ys[-2:])", "list(table)"]))
        return [f"for {draw(NUMBER)} in {items}:", *block(True), *otherwise]
    if kind == "while":
        turns = f"turns{depth}"
        return [
            f"{turns} = 0",
            f"while ({turns} := {turns} + 1) < 3 and {draw(VALUE)}:",
            *block(True),
            *otherwise,
        ]
    if kind == "match":
        return [f"match {draw(VALUE)}:", *indented(["case 0:", *block(), f"case {draw(NUMBER)}:", *block()])]
    risky = draw(st.sampled_from(["b = 2 // {}", "a = pile.deal(3)[0] + {}"])).format(draw(VALUE))
    handler = draw(st.sampled_from(["except (ZeroDivisionError, IndexError):", "except:"]))
    final = ["finally:", *block()] if draw(st.booleans()) else []
    return ["try:", *block(), f"    {risky}", handler, *block(), *otherwise, *final]


@st.composite
def sources(draw):
    outcome = draw(
        st.sampled_from(["score", "score - a", "a, b", "c, tuple(xs)", "peek(), tuple(ys), table[0]"])
    )
    return HEADER + "\n".join(indented([*draw(blocks(2)), *draw(blocks(1)), f"return {outcome}"])) + "\n"


def compiled(source, readable=True):
    """The function `trial` of this source, which is kept where a notebook keeps a cell's."""
    name, scope = f"<program {next(SERIALS)}>", {"cp": cp, "random": random, "__name__": "program"}
    if readable:
        linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), scope)
    return scope["trial"]
