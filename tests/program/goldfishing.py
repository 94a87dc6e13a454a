"""Random programs that play a hand of named cards as deck builders do. Its order may matter, or not."""

import textwrap

from dealing import spelt

SETTING = """
LANDS = ("isle", "peak")
DECKS = [{"isle": 2, "peak": 1, "opt": 1, "twin": 1}, {"isle": 1, "peak": 1, "opt": 1, "bolt": 1, "twin": 1}]

def worth(card):
    return 2 if card == "twin" else card in LANDS
"""
START = """
library = cp.Deck(DECKS[<bit>]).shuffled()
opening = library.<deal>(2)
hand, table, counts, n, held = list(opening), [], Counter(<opening>), 0, None
"""
RULES = {
    "bit": "0 | 1",
    "deal": "deal | hand",
    "opening": "opening | ()",
    "name": "'isle' | 'opt' | 'twin' | 'twin' | 'placeholder'",
    "wanted": "c in LANDS | c in LANDS | c not in LANDS | c == <name> | worth(c) == 0 | c != held",
    "test": """n | n < 2 | <name> in hand | held in hand | held in LANDS | sum(<wanted> for c in hand) > 1
        | any(own in hand for own in LANDS) | <name> in library | len(hand) > 2 | hand.count(<name>) == 1
        | counts[<name>] | sum(counts[own] for own in LANDS) > 1 | <name> in counts | <name> in opening
        | library and library.peek() in LANDS | cp.choose([0, 1], knowing={"a": n})
        | len(set(hand)) < len(hand)""",
    "draw": "library and hand.append(library.draw())",
    "use": """n += 1 | table.append(c) | library.put_on_bottom([c]) | library.put_on_top(c)
        | library.shuffle_in([c]) | <draw> | 'twin' in library and library.remove('twin')
        | held = c | n += worth(c)""",
    "step": """<draw> | <draw> | library and counts.update([library.draw()]) | n += bool(<test>)
        | held = next((c for c in hand if <wanted>), None) | held = library.draw() if library else None
        | if held in hand: hand.remove(held) | if held: hand.append(held) | if <test>: return <outcome>
        | if <test>: <draw> | if <name> in library and <test>: library.shuffle_in(table); table = []
        | if hand: c = min(hand, key=worth); hand.remove(c); <use> | if hand: c = hand.pop(<bit> - 1); <use>
        | found = [c for c in hand if <wanted>]~if found: c = found[<bit> - 1]; hand.remove(c); <use>
        | for c in hand:~    if <wanted>: hand.remove(c); <use>; break
        | for c in hand:~    if <wanted>: <use>; n += (<test>) > 0; hand.remove(c); break
        | for c in list(hand):~    if <wanted> and n < 2: hand.remove(c); <use>
        | for i, c in enumerate(hand):~    if <wanted>: hand.pop(i); <use>; break
        | for c in LANDS:~    if c in hand: hand.remove(c); <use>; break
        | for c in LANDS:~    if counts[c]: counts[c] -= 1; n += 1; break
        | for c in opening: n += <wanted> | hand.sort(key=worth) | hand = [c for c in hand if <wanted>]
        | opening += library.deal(min(1, len(library))) | hand.insert(0, <name>)
        | if hand: hand[0] = <name>""",
    "outcome": """n | n | n, len(hand) | bool(<test>) | n, sum(<wanted> for c in hand)
        | sum(map(worth, table)) | sorted(hand) | hand[:1] | held | library.count(<name>)
        | opening[0] in LANDS | len(counts)""",
}
OPTIONS = {name: [option.strip() for option in rule.split("|")] for name, rule in RULES.items()}


def program(random):
    def steps(least, most):
        return "\n".join(["<step>"] * random.randint(least, most))

    turn = textwrap.indent(spelt(steps(1, 3), random, OPTIONS).replace("~", "\n"), "    ")
    loop = f"for turn in range({random.randint(2, 3)}):\n{turn}"
    whole = f"{START}{steps(0, 1)}\n{loop}\n{steps(0, 1)}\nreturn <outcome>"
    return spelt(whole, random, OPTIONS).replace("~", "\n")
