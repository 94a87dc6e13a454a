"""Random programs over all that the interpreter takes. `<name>` stands for any one line of that rule."""

import re

SETTING = """
@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = field(compare=False)

class Seat:
    def __init__(self):
        self.chips, self.held = 0, []
    @property
    def worth(self):
        return self.chips + len(self.held)
    def take(self, card):
        self.held.append(card)
        return card
    def __len__(self):
        return len(self.held)

CARDS = [Card(0, "x"), Card(1, "x"), Card(1, "y")]

def evens(items):
    for item in items:
        if item % 2 == 0:
            yield item
        elif item > 2:
            return

def first_over(items, bar):
    for place, item in enumerate(items):
        if item > bar:
            return place
    return -1
"""
START = """
a, b, c, p, q = d(2), 1, 0, d(2), d(2)
xs, ys, deck = [a, 2], [1], DECK[:]
table, tally, seen, text, row = {0: 1}, Counter(), set(), "", ()
seats = [Seat(), Seat()]
me, card, cursor, grid = seats[0], CARDS[0], iter([2, 0, 1]), np.array([0, 1, 2])
pile = cp.Deck({0: 2, 1: 1, 2: 1}).shuffled()
def bump():
    nonlocal c
    c = (c + 1) % 3
    return c
"""
DECKS = [[0, 1, 1, 2], [0, 1, 2]]
RULES = {
    "name": "a | b | c",
    "list": "xs | xs | ys | deck | deck | me.held",
    "roll": """d(2) | d(2) | d() | random.choice(<list>) | deck.pop() | deck.pop(0) | pile.draw()
        | (random.random() < 0.25) | <list>.pop(random.randrange(len(deck))) | deck.pop(d(len(deck)))
        | random.choices([0, 2], [1, <name> + 1])[0] | int(np.random.randint(2))""",
    "number": """<name> | <name> | 0 | 1 | 2 | <roll> | <roll> | bump() | <list>[<index>] | len(<items>)
        | sum(<stream>) | max(<stream>, default=0) | min(<items>, key=<key>, default=1) | <list>.count(<small>)
        | <list>.index(<small>) | (<number> + <number>) % 3 | (<number> if <test> else <number>)
        | (<number> and <number>) | 2 // <name> | table.get(<small>, 0) | table[<small>] | tally[<small>]
        | next(cursor, 0) | next(<generator>, 1) | me.worth | me.take(<small>) | card.rank | int(<test>)
        | first_over(<stream>, <small>) | (<name> := <small>) | len(seen) | len(pile) | text.count("ab")
        | int(grid[<small> % 3]) | int((grid > <small>).sum()) | len(tally) | <list>.pop() | len(set(<stream>))""",
    "small": "<name> | <name> | 0 | 1 | 2 | <roll>",
    "index": "0 | 0 | -1 | 1 | <name>",
    "key": "None | (lambda x: x % 2) | operator.neg | xs.count",
    "items": """<list> | <list> | <list>[<index>:] | <list>[:<index>] | <list>[::-1] | sorted(<stream>, key=<key>)
        | sorted(<stream>) | [<small>, <small>] | [x + 1 for x in <stream> if x != <name>] | xs + ys
        | list(<stream>) | random.sample(<list>, <name> % 3) | list(pile.deal(<name> % 2)) | list(row)""",
    "generator": "(x for x in <items> if x != <name>) | evens(<items>) | map(abs, <items>) | iter(<items>)",
    "stream": """<items> | <items> | <generator> | table | table.values() | tally.values() | seen | row
        | reversed(<list>) | range(<name> % 3) | (x + y for x, y in zip(<items>, <items>)) | set(<items>)""",
    "test": """p | p | p | q | not p | <number> | <small> == <small> | <number> < <number> | <small> in <items> | <small> in table
        | <small> not in seen | <list> | not <test> | <test> and <test> | <test> or <test> | xs is ys
        | <items> == <items> | xs < ys | any(x > <name> for x in <stream>) | all(<stream>) | "ab" in text
        | me is seats[0] | me | card < CARDS[1] | card == random.choice(CARDS) | seen <= {0, 1} | d(2)""",
    "simple": """<name> = <number> | <name> = <roll> | <name> += <small> | <list>.append(<number>)
        | <list>[<index>] = <number> | <list>[<index>] += <small> | <list>.remove(<small>) | xs = <items>
        | ys = xs | xs, ys = ys, xs | <list>.sort(key=<key>) | <list>.reverse() | <list>.extend(<items>)
        | <list>.insert(<index>, <small>) | del <list>[<index>] | del <list>[:<index>] | xs += <items>
        | random.shuffle(<list>) | random.shuffle(deck) | a = random.choice(deck); deck.remove(a)
        | table[<small>] = <small> | table.pop(<small>, None) | table[a] = table.get(a, 0) + 1
        | tally[<small>] += 1 | tally = Counter(<items>) | tally.update(<items>) | seen.add(<small>)
        | seen = set(<items>) | text += "ab"[<small> % 2] | row += (<small>,) | me = seats[<small> % 2]
        | me.chips += <small> | me.held = <list> | card = random.choice(CARDS) | a, b = <small>, <number>
        | card = max(card, random.choice(CARDS)) | np.random.shuffle(grid) | grid[<small> % 3] += 1
        | cursor = iter(<list>) | cp.given(<test> or d(2)) | pile.shuffle_in([<small> % 3]) | a, b = <items>
        | xs = [x for x in deck if x not in ys] | ys = random.sample(deck, 1) | cursor = <generator>
        | table.clear() | <list>.clear() | assert <test> | print(xs, <small>)""",
    "outcome": """a, b, c | xs, ys | deck[:1], len(deck), a | sorted(deck), a, b | table, tally, c | seen, text, row
        | [(seat.chips, seat.held) for seat in seats], card.suit | grid.tolist(), list(cursor), len(pile)
        | <number>, <items> | a, b, c, xs, ys, deck, table""",
}
OPTIONS = {name: [option.strip() for option in rule.split("|")] for name, rule in RULES.items()}


def spelt(template, random, depth=3):
    def one(match):
        options = OPTIONS[match[1]]
        shallow = [option for option in options if not re.search("<(?!name|list|index)[a-z]+>", option)]
        return spelt(random.choice(options if depth > 0 else shallow or options), random, depth - 1)

    return re.sub("<([a-z]+)>", one, template)


def block(random, depth, in_loop=False):
    return [f"    {line}" for _ in range(random.randint(1, 3)) for line in statement(random, depth, in_loop)]


def statement(random, depth, in_loop):
    def head(template):
        return spelt(template, random, 2)

    def body(looping=in_loop):
        return block(random, depth - 1, looping)

    otherwise = ["else:", *body()] if depth and random.random() < 0.3 else []
    match random.choice(["simple"] * 6 + ["if", "if", "for", "while", "try", "match", "exit"] * bool(depth)):
        case "if":
            return [head("if <test>:"), *body(), *otherwise]
        case "for":
            limit = [f"    if (turns{depth} := turns{depth} + 1) > 3: break"]
            return [f"turns{depth} = 0", head("for <name> in <stream>:"), *limit, *body(True), *otherwise]
        case "while":
            test = head(f"while (turns{depth} := turns{depth} + 1) < 3 and (<test>):")
            return [f"turns{depth} = 0", test, *body(True), *otherwise]
        case "try":
            final = ["finally:", *block(random, 0)] if random.random() < 0.3 else []
            return ["try:", *body(), "except (LookupError, ValueError):", *body(), *otherwise, *final]
        case "match":
            cases = ["case [0, *_]:", *body(), head("case [_, <name>] if <test>:"), *body()]
            return [head("match <items>:"), *(f"    {line}" for line in cases)]
        case "exit":
            return [
                head(f"if <test>: {random.choice(['break', 'continue']) if in_loop else 'return <outcome>'}")
            ]
    return [head("<simple>")]


def program(random):
    """Most programs catch their errors, so that the chance of each is compared too."""
    lines = [*block(random, 2), *block(random, 1), spelt("    return <outcome>", random, 1)]
    caught = "Exception" if random.random() < 0.8 else "OverflowError"
    handler = [f"except {caught} as error:", "    return type(error).__name__, a, len(xs), len(deck)"]
    return "\n".join([f"DECK = {random.choice(DECKS)}", START.strip(), "try:", *lines, *handler])
