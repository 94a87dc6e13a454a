"""Random programs that deal from lists and piles, keep histories and count, in loops that can be cut."""

import re

SETTING = """
class Plain:
    def __init__(self, rank):
        self.rank = rank

@dataclass
class Box:
    score: int = 0
    last: object = None

OWN = [0, 1, 1, 2]
"""
START = """
deck = CARDS
random.shuffle(deck)
objects = [Plain(0), Plain(1), Plain(1)]
random.shuffle(objects)
pile = cp.Deck({0: 2, 1: 2, 2: 1}).shuffled()
hand, discard, past, held, box, seen, tally = [], [], [], [], Box(), set(), Counter()
a = b = n = i = 0
scores = [0, 0]
hole = None
"""
RULES = {
    "cards": "[0, 0, 1, 2] | [0, 1, 1, 2, 2] | [0, 1, 2]",
    "card": """(deck.pop() if deck else 0) | (deck.pop(0) if deck else 0) | (pile.draw() if pile else 0)
        | (deck[0] if deck else 0) | (deck[i] if i < len(deck) else 0) | (deck[-1] if deck else 1) | d(2)
        | (pile.peek() if pile else 0)""",
    "small": "a | b | 0 | 1 | <card>",
    "test": """a | b == 1 | d(2) | <card> > a | 1 in hand | <small> in deck | deck.count(1) > 1 | len(deck) > 2
        | past[-2:] == [0, 1] | len(past) < 2 | past and past[-1] | hole == 1 | a in seen | tally[1] | len(pile) > 3
        | <small> in pile | pile.count(<small>) > 1 | n % 2 | n % 3 == 1 | hand.count(0) | held and held[-1].rank         | box.last in held | cp.choose([0, 1], knowing={"a": a})""",
    "simple": """a = <card> | b = <card> | hole = <card> | hand.append(<card>) | hand.append(<card>) | past.append(<small>)
        | discard.append(<card>) | n += <small> | n = n + 1 | box.score += <small> | i += 1 | seen.add(<small>)
        | tally[<small>] += 1 | random.shuffle(deck) | deck += discard; discard = []; random.shuffle(deck)
        | deck.extend(hand); hand.clear(); random.shuffle(deck) | deck = deck + hand; hand = []; random.shuffle(deck)
        | deck, discard = discard, deck; random.shuffle(deck) | pile.shuffle_in(discard); discard = []
        | pile.shuffle_in([<small>, 3]) | pile.burn(min(1, len(pile))) | hand, deck = deck[:2], deck[2:]
        | hand = list(pile.deal(min(2, len(pile)))) | deck.append(<card>) | deck.insert(0, a) | del deck[:1]
        | 1 in deck and deck.remove(1); random.shuffle(deck) | a in deck and deck.remove(a) | 0 in hand and hand.remove(0)
        | objects and held.append(objects.pop()) | box.last = objects[0] if objects else None | hand.sort()
        | a = random.choice(deck or [0]); deck and deck.remove(a) | b = deck.pop(random.randrange(len(deck))) if deck else 0
        | random.shuffle(OWN); b = OWN[0] | hand = random.sample(deck, min(2, len(deck))) | cp.given(<test> or d(2))
        | deck = [card for card in deck if card != a] | pile = cp.Deck({0: 1, 1: 2}).shuffled()
        | pile.put_on_top([<small>, <card>]) | pile.put_on_bottom(hand); hand = [] | pile.put_on_bottom([<card>])
        | a in pile and pile.remove(a) | 2 in pile and pile.remove(2) | hand = list(pile.peek(min(2, len(pile))))
        | scores[a % 2] += <small> | n -= <small> | a = n % 2""",
    "loop": "for _ in range(2): | for _ in range(3): | for b in deck[:2]: | for i, a in enumerate(tuple(deck)[:3]):",
    "outcome": """n | n + a | a, n | box.score | len(past) | b, len(past) | sorted(hand) | hand, a | hole, b | <card>, <card>
        | sorted(deck), len(pile) | deck | past[-1:], n | seen, tally[0] | [own.rank for own in held] | sum(discard) + n
        | -n | a - 2 * n | scores[0] | scores[1] + a""",
}
OPTIONS = {name: [option.strip() for option in rule.split("|")] for name, rule in RULES.items()}


def spelt(template, random, options=OPTIONS):
    return re.sub(
        "<([a-z]+)>", lambda match: spelt(random.choice(options[match[1]]), random, options), template
    )


def block(random, depth):
    lines = []
    for _ in range(random.randint(1, 3)):
        head = random.choice(
            ["", "", "", "if <test>:", "<loop>", "if <test>: return <outcome>"][: 3 + 3 * bool(depth)]
        )
        lines.append(spelt(head or "<simple>", random))
        lines += (
            [f"    {line}" for line in block(random, depth - 1)] if head.endswith((":", "<loop>")) else []
        )
    return lines


def program(random):
    turn = [f"    {line}" for line in block(random, 1)]
    lines = [
        *block(random, 0),
        spelt("<loop>", random),
        *turn,
        *block(random, 1),
        spelt("return <outcome>", random),
    ]
    return START.replace("CARDS", spelt("<cards>", random)) + "\n".join(lines)


def unflattened(source):
    """A count that is returned as it is can be the counter."""
    returns = re.findall("return (.*)", source[source.index("def play") : source.index("def trial")])
    are_counts = all(
        re.fullmatch(r"([ab], )?(-?n|n \+ a|a - 2 \* n|box.score|scores.*|len\(past\))", value)
        for value in returns
    )
    return source.replace("flat(play())", "play()") if are_counts else source
