"""Statements, functions and classes, each against CPython on every path."""

import pytest
from snippets import assert_faithful, cases, compiled, lines

import cardprob as cp

SETTING = """
from abc import ABC, abstractmethod
import operator as op

class Suit(Enum):
    RED = "r"
    BLACK = "b"
    def __str__(self):
        return self.value
    @property
    def other(self):
        return Suit.RED if self is Suit.BLACK else Suit.BLACK

class Rank(IntEnum):
    LOW = 0
    MID = 1
    HIGH = 2
    def points(self):
        return min(self + 1, 2)

@functools.total_ordering
class Size(Enum):
    S = 0
    M = 1
    L = 2
    def __lt__(self, other):
        return self.value > other.value

Pair = namedtuple("Pair", "rank suit", defaults=["x"])

class Tile(NamedTuple):
    rank: int
    suit: str = "x"
    def doubled(self):
        return 2 * self.rank

@dataclass(frozen=True, order=True)
class Frozen:
    rank: int
    suit: str = field(default="x", compare=False)

@dataclass
class Hand:
    cards: list = field(default_factory=list)
    bonus: dataclasses.InitVar[int] = 0
    total: int = field(init=False, default=0)
    def __post_init__(self, bonus):
        self.total += bonus

@dataclass(slots=True)
class Slotted:
    rank: int
    suit: str = "x"

@functools.total_ordering
class Card:
    WORTH = {0: 5, 1: 7}
    made = "by hand"
    def __init__(self, rank, suit="x"):
        self.rank, self.__suit = rank, suit
    def __eq__(self, other):
        return self.rank == other.rank if isinstance(other, Card) else NotImplemented
    def __lt__(self, other):
        return self.rank < other.rank
    def __hash__(self):
        return hash((self.rank, 1))
    def __repr__(self):
        return f"{self.rank}{self.__suit}"
    def __add__(self, other):
        return self.rank + other
    __radd__ = __add__
    def __int__(self):
        return self.rank
    @property
    def worth(self):
        return self.WORTH[self.rank]
    @worth.setter
    def worth(self, value):
        self.rank = value
    @staticmethod
    def best():
        return 2
    @classmethod
    def lowest(cls):
        return cls(0)
    @functools.cached_property
    def luck(self):
        return d(2)

class Joker(Card):
    def __init__(self):
        super().__init__(9, suit="j")
    @property
    def worth(self):
        return super().best() + 1

class Plain:
    def __init__(self, rank):
        self.rank = rank

class Pack:
    def __init__(self):
        self._cards = [1, 2, 3]
    def __len__(self):
        return len(self._cards)
    def __getitem__(self, place):
        return self._cards[place]
    def __setitem__(self, place, card):
        self._cards[place] = card

class Stack(list):
    def __init__(self, cards):
        super().__init__(cards)
        self.dealt = 0
    def deal(self):
        self.dealt += 1
        return self.pop()

class Countdown:
    def __init__(self, n):
        self.n = n
    def __iter__(self):
        return self
    def __next__(self):
        if not self.n:
            raise StopIteration
        self.n -= 1
        return self.n

class Player(ABC):
    @abstractmethod
    def move(self): ...
    def __call__(self, times):
        return self.move() * times
    def __getattr__(self, name):
        if name == "luck":
            return 7
        raise AttributeError(name)

class Bold(Player):
    def move(self):
        return d()

class Bust(Exception):
    pass

@functools.cache
def ways(n):
    return 1 if n < 2 else ways(n - 1) + ways(n - 2)

@functools.lru_cache(maxsize=None)
def full_deck():
    return [1, 2, 3]

def doubling(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return 2 * function(*arguments, **keywords)
    return wrapper

@doubling
def spin(a, /, b=1, *rest, c, e=5, **others):
    return a + b + sum(rest) + c + e + len(others)

def dealing(cards):
    cards = list(cards)
    random.shuffle(cards)
    while cards:
        yield cards.pop()

first, second = (lambda: 1), (lambda: lambda: 2)
CARDS = [Card(rank, suit) for rank in (0, 1) for suit in "xy"]
PLAIN = [Plain(0), Plain(1), Plain(1)]
TABLE = {"a": [1, 2], "b": {3}}
ARRAY = np.array([5, 6, 7])
RNG, OWN = np.random.default_rng(1), random.Random(2)
BY_RANK, COIN = op.attrgetter("rank"), functools.partial(random.choice, "HT")
"""

EXPRESSIONS = lines("""
d(2) and d(), d(2) or "x", d(2) and [] or [d(2)], not d(2)
0 < d() < 2, d(2) == d(2) != d(2), (log.append(1) or d(2)) < 1 < (log.append(2) or 2), log
(log.append("a") or 1) if d(2) else (log.append("b") or 2), log
[(y := x + d(2)) for x in (1, 2)], y
[(x, y) for x in some() if x for y in range(x) if y != d(2)]
x = 5;; [x for x in some()];; x
fs = [lambda: x for x in some()];; [f() for f in fs]
fs = [lambda x=x: x for x in some()];; [f() for f in fs]
n = 1;; g = (x * n for x in [1, 2]);; n = d();; list(g)
xs = [1];; g = (x for x in xs);; xs.append(d(2));; xs = [];; list(g)
x = random.choice([None, True, 1, "a"]);; x is None, x is True, x is not False
a, b = [1], [1];; random.choice([a, b]) is a
a, b = random.sample(["ab", "cd", "ef"], 2);; a is b, a is a
spin(d(), c=1), spin(1, *some(), c=d(2), z=0), spin(0, **{"b": d(2), "c": 0})
spin(d())
max(*some(), 0), first(), second()()
6 // d(), 1
random.choice([1, "a"]) + 1
random.choice([1, None]) < 2
random.choice([d, 3])()
random.choice(["a", 1]).upper()
nowhere if d(2) else 0
ways(d() + 20), full_deck()[d()], len(full_deck())
TABLE[random.choice("ab")], ARRAY[d()], RNG.integers(2), OWN.choice("ab"), COIN()
s = random.choice(list(Suit));; s.name, s.value, s.other is Suit.RED, str(s), f"{s}", s == Suit("r"), {s: 1}[s], len(Suit)
r = Rank(d());; r.points(), r + 1, r > Rank.MID, [1, 2, 3][r], Rank["LOW"] == r, sum([r, r]), max(r, Rank.MID)
Rank(d(4))
xs = [Size(d()), Size(d())];; sorted(xs), max(xs), xs[0] >= xs[1], xs[0] == xs[1], len(set(xs))
p = Pair(d(), suit=random.choice("ab"));; rank, suit = p;; p.rank, p[1], p == (1, "a"), p < Pair(1), {p: 1}.get((1, "a")), len(p)
t = random.choice([Tile(1), Tile(2, "y")]);; t.doubled(), t.suit, Tile(d()).doubled(), t._replace(rank=5).rank, str(t)
Pair()
a, b = random.sample([Frozen(1), Frozen(1, "y"), Frozen(2)], 2);; a == b, a < b, len({a, b}), repr(a), sorted([a, b])[0].suit
Frozen(d()) == Frozen(1), Frozen(d(2)) >= Frozen(1), Frozen(1) != 1, dataclasses.replace(Frozen(1), rank=d(2)).rank
f = Frozen(1);; f.rank = d();; 0
h = Hand(bonus=d());; h.cards.append(d(2));; h.total, Hand().cards, h == Hand([0]), repr(h)
{Hand(): d()}
s = Slotted(d());; s.rank += 1;; s.rank, s.suit, hasattr(s, "other")
s = Slotted(d());; s.other = 1;; 0
hand = random.sample(CARDS, 2);; sorted(hand), max(hand), min(hand, key=BY_RANK), hand[0] >= hand[1], hand[0] != hand[1]
hand = random.sample(CARDS, 3);; Counter(hand), hand.count(CARDS[0]), hand.index(hand[2]), sum(hand), int(hand[0]), len(set(hand))
c = Card(d());; c.worth
c = Card(d());; c.worth = 1;; c.worth, c.best(), Card.lowest().rank, c.made, c.luck == c.luck, c == 1, getattr(c, "x", 3)
c = random.choice([Joker(), Card(1)]);; c.worth, isinstance(c, Joker), type(c) is Card, c > Card(5), str(c)
c = Card(1);; c.made = "anew" if d(2) else c.made;; setattr(c, "x", 1) if d(2) else 0;; c.made, hasattr(c, "x"), Card.made
a, b = random.sample(PLAIN, 2);; a == b, a is PLAIN[0], a in PLAIN[:1], {a: 1}.get(PLAIN[1]), bool(a)
random.choice(PLAIN) < PLAIN[0]
random.choice(PLAIN).suit
ps = [Plain(0), Plain(0)];; p = random.choice(ps);; p.rank += 1;; random.choice(ps).rank += d(2);; [p.rank for p in ps]
ps = copy.deepcopy(PLAIN);; random.choice(ps).rank = 9;; [p.rank for p in ps + PLAIN]
p = Pack();; random.shuffle(p);; list(p), random.choice(p), 2 in p, bool(p), p[:2], list(reversed(p))
s = Stack([1, 2, 3]);; random.shuffle(s);; s.deal(), s.dealt, len(s), s[0], 1 in s, sum(s), isinstance(s, list)
list(Countdown(d())), sum(Countdown(3)), next(Countdown(d(2)), None)
Bold()(2), Bold().luck, hasattr(Bold(), "x")
g = dealing([1, 2, 3]);; next(g) if d(2) else 0, next(g), list(g)
""")

STATEMENTS = cases("""
    total = 0
    for x in some():
        if x == 1:
            continue
        if x == d():
            break
        total += x
    else:
        total += 10
    return total, x

    n = 0
    while n < 4:
        n += d(2) + 1
        if n == 3:
            break
    else:
        n = -n
    return n

    for i in range(2):
        for j in range(d()):
            if d(2):
                break
        else:
            log.append(i)
            continue
        if d(2):
            return "early", log
    return log

    if d(2):
        x = 1
    return x

    x = 1
    if d(2):
        del x
    try:
        return x
    except NameError:
        return "gone"

    def bump():
        nonlocal n
        n += d(2)
        return n
    n = 0
    return n + bump(), bump() + n

    def fall(n):
        return 0 if n == 0 else fall(n - 1 - (n > 1 and d(2))) + 1
    return fall(d(4))

    try:
        log.append(2 // d())
        log.append([1][d(2)])
    except ZeroDivisionError as error:
        log.append(str(error))
    except (KeyError, LookupError):
        log.append("index")
    else:
        log.append("else")
    finally:
        log.append("finally")
    return log

    def risky():
        try:
            if d(2):
                return "try"
            1 // d(2)
        finally:
            log.append("finally")
            if d(2):
                return "finally"
    try:
        return risky(), log
    except ArithmeticError:
        return "caught", log

    for i in range(3):
        try:
            if d(2):
                continue
            if d(2):
                break
        finally:
            log.append(i)
    return log

    try:
        try:
            raise Bust(d(), "x") if d(2) else ValueError
        except Bust as error:
            if error.args[0]:
                raise
            log.append("kept")
    except Exception as error:
        log.append(type(error).__name__)
    return log

    try:
        assert d(2), f"it was {d(2)}"
        {}[d(2)]
    except AssertionError as error:
        return str(error)
    except KeyError as error:
        return error.args

    cards = iter(range(d() + 1))
    try:
        return sum(next(cards) for _ in range(2))
    except StopIteration:
        return -1

    cards = iter(range(d() + 1))
    try:
        return [next(cards) for _ in range(2)]
    except StopIteration:
        return -1

    def inner():
        yield 1
        if d(2):
            return
        log.append("on")
        yield from some()
        raise Bust
    try:
        for x in inner():
            log.append(x)
            if x == 2 and d(2):
                break
    except Bust:
        log.append("bust")
    return log

    match random.choice([0, 1, None, "a", (1, 2), [3], {"k": 1}, 2.5]):
        case 0 | 1 as n if d(2):
            return "small", n
        case None:
            return "none"
        case (a, b):
            return a + b
        case [*rest]:
            return rest
        case {"k": value}:
            return value
        case str(text) | float(text):
            return text
    return "other"

    match some():
        case [0, *middle, 2]:
            return middle
        case [x, y] | [x, _, y]:
            return x, y
        case _:
            return None

    match random.choice([Frozen(1), Frozen(2, "y"), Tile(d(2)), Suit.RED]):
        case Frozen(1):
            return "one"
        case Frozen(suit=suit) | Tile(1, suit):
            return suit
        case Suit.RED:
            return "red"

    counts = {}
    for x in [d(), d(), d()]:
        if x in counts:
            counts[x] += 1
        else:
            counts[x] = 1
    for key in counts:
        counts[key] = counts.get(key, 0) * 2
    return counts

    xs = [0, 1, 2]
    i = d()
    xs[i], xs[0] = xs[0], xs[i]
    xs[log.append("key") or 1] = log.append("value")
    return xs, log

    xs = [d(2), 1, 1, 0]
    for x in xs:
        if x:
            xs.remove(x)
    return xs

    text, hand = "", ()
    for _ in range(7):
        if d(2):
            text += "H"
            hand += (1,)
        else:
            text = text + "T"
    return "HH" in text, text[-2:], hand

    hand = []
    for _ in range(3):
        hand = hand + [d(2)] if d(2) else hand
    return hand

    bonus, rank = d(2), 7
    class Inner(Plain):
        rank, ORDER = 0, "ab"
        def __init__(self, rank):
            super().__init__(rank + bonus)
            self.__hidden = d(2)
        def __lt__(self, other):
            return self.rank < other.rank
        @property
        def worth(self):
            return rank + self.__hidden
        @worth.setter
        def worth(self, value):
            self.rank = value
        @classmethod
        def low(cls):
            return cls(cls.rank)
    one, other = Inner(d()), Inner.low()
    other.worth = 2
    return one.worth, one < other, Inner.ORDER, isinstance(one, Plain)

    Point = namedtuple("Point", ["x", "y"])
    class Colour(Enum):
        RED = 1
        BLUE = 2
        def is_red(self):
            return self is Colour.RED
    @dataclass(frozen=True, order=True)
    class Chip:
        worth: int
        marks: tuple = field(default_factory=tuple, compare=False)
    class Spot(NamedTuple):
        x: int
        y: int = 3
    chips = random.sample([Chip(1), Chip(2), Chip(2)], 2)
    return Point(d(), 1).x, random.choice(list(Colour)).is_red(), max(chips).worth, len(set(chips)), Spot(d(2)).y

    deck, again = [1, 2, 3], d(2)
    if again:
        random.shuffle(deck)
    size = len(deck)
    if again:
        deck.append(9)
        deck[0] = 0
        return max(deck), min(deck), sum(deck)

    cards = [{"r": 1}, {"r": 1}, {"r": 2}]
    random.shuffle(cards)
    card = random.choice(cards)
    cards.remove(card)
    card["up"] = 1
    return "up" in random.choice(cards)

    days = np.random.randint(0, 13, 3)
    return (days[0] == days[1]) + (days[0] == days[2]), ~(days[1] != days[2])

    first, second = np.random.choice(13), np.random.default_rng().choice(13, 2).tolist()
    return first == second[0], second[0] == second[1]

    return np.random.choice([(1, 2), (3, 4)])

    class Cards:
        def __init__(self):
            self.left = d()
        def __next__(self):
            if not self.left:
                raise StopIteration
            self.left -= 1
            return self.left
    class Box:
        def __iter__(self):
            return Cards()
    return list(Box())

    def growing():
        row = []
        for _ in range(2):
            row.append(d(2))
            yield row
    items, more = iter([1, "a", d(2)]), iter([1, 2, 3, d(2)])
    try:
        sum(items)
    except TypeError:
        try:
            a, b = more
        except ValueError:
            return sum(growing(), []), list(items), list(more)

    return enumerate(random.choice([None, "a"])) and 0

    def stubborn():
        try:
            return 1
        finally:
            for _ in range(d(2)):
                try:
                    return 2
                finally:
                    break
    return stubborn()

    missing = object()
    return {0: 1}.get(d(2), missing) is missing

    import math as m
    from operator import neg
    n: int = d()
    return neg(m.factorial(n))

    def twice(function):
        return lambda: function() + function()
    @twice
    def coin():
        return d(2)
    return coin()
""")


@pytest.mark.parametrize("program", [*EXPRESSIONS, *STATEMENTS])
def test_it_does_what_python_does(program):
    assert_faithful(program, SETTING)


# The interpreter could easily get each of these wrong.
DELICATE = cases("""
    once, skip, items = d(2), d(2), iter([7, 8])
    if once:
        items = (card for _, card in enumerate([1, 2, 3]))
    for card in items:
        log.append(card)
        if skip:
            next(items, 0)
    return log

    import pandas as pd
    lists = pd.Series([[1], [2]])
    lists[d(2)].append(0)
    return len(lists[0])

    import collections
    table = {"a": 0}
    chained = collections.ChainMap(table, {"b": 1})
    table["a"] = d(2)
    return chained["a"]

    table = {0: 0}
    pairs = enumerate(table)
    table[d(2)] = 1
    return list(pairs)

    queue = deque([1])
    items = reversed(queue) if d(2) else iter(queue)
    queue.append(2)
    return list(items)

    return list(map(next, [iter([1] * d(2)), iter([2])]))

    halves = map(lambda n: 1 // n, [d(2), 1])
    try:
        return list(halves)
    except ZeroDivisionError:
        return list(halves)

    items = iter([1, 2, 3, d(2)])
    pairs = zip(items, [0])
    return list(pairs), list(pairs), list(items)

    return sorted([None] * (1 + d(2)))

    words = np.array([random.choice(["2", "10"]), "3"])
    words[1] = "10"
    return words

    grid = np.arange(4).reshape(2, 2).T + d(2)
    grid.reshape(-1)[0] = 9
    return grid

    try:
        return [1].index(d(2))
    except ValueError as error:
        return str(error)

    deck = [1, 2]
    random.shuffle(deck)
    return 10 ** 10 ** (9 * (deck[0] == deck[1]))
""")


@pytest.mark.parametrize("program", DELICATE)
def test_it_is_right_or_refused(program):
    try:
        assert_faithful(program, SETTING)
    except cp.CardprobError as error:
        assert "cannot take this trial" in str(error) and error.__cause__ is None


def test_a_cache_that_takes_one_argument_for_another_is_refused():
    trial = compiled("name(1.0), name(True)", "@functools.cache\ndef name(n):\n    return repr(n)")
    with pytest.raises(cp.CardprobError, match="equal things that differ"):
        cp.solve(trial, engine="diagrams")
