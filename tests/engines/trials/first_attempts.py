"""What users write first. Each value was computed apart from this code. The benchmarks time them too."""

import random
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from pathlib import Path

import cardprob as cp

LIST = Path(__file__).with_name("twin.txt")


DECK = cp.Deck.standard()


def bj(c):
    return 11 if c.rank == "A" else 10 if c.rank in "TJQK" else int(c.rank)


def lucky_ladies(decks=6):
    shoe = (DECK * decks).shuffled()
    a, b = shoe.deal(2)
    dealer = shoe.deal(2)
    if bj(a) + bj(b) != 20:
        return "lose"
    if a == b == "Qh":
        return "QhQh+BJ" if sum(bj(c) for c in dealer) == 21 else "QhQh"
    return "matched" if a == b else "suited" if a.suit == b.suit else "any 20"


LANDS = {"Island", "Mountain", "Steam Vents", "Scalding Tarn"}


def opener():
    hand = cp.Deck.read(LIST).shuffled().deal(7)
    return sum(c in LANDS for c in hand)


TWIN = cp.Deck.read(LIST)


def combo_names(turn=4):
    lib = TWIN.shuffled()
    hand = list(lib.deal(7))
    for _ in range(turn - 1):
        hand.append(lib.draw())
    return (
        "Splinter Twin" in hand
        and ("Deceiver Exarch" in hand or "Pestermite" in hand)
        and sum(c in LANDS for c in hand) >= 4
    )


L1 = {"land": 24, "A": 4, "B": 6, "cantrip": 8, "tutor": 2, "other": 16}


def goldfish(deck=L1, turns=5):
    for mull in range(3):
        lib = cp.Deck(deck).shuffled()
        hand = list(lib.deal(7))
        if 2 <= hand.count("land") <= 5:
            break
    for _ in range(mull):
        hand.remove(next(c for c in ("other", "cantrip", "land", "tutor", "A", "B") if c in hand))
    lands = 0
    for turn in range(1, turns + 1):
        if turn > 1:
            hand.append(lib.draw())
        if "land" in hand:
            hand.remove("land")
            lands += 1
        if lands >= 4 and "A" in hand and "B" in hand:
            return turn
        mana = lands
        while mana >= 1 and "cantrip" in hand:
            hand.remove("cantrip")
            mana -= 1
            hand.append(lib.draw())
        if mana >= 2 and "tutor" in hand and not ("A" in hand and "B" in hand):
            want = "A" if "A" not in hand else "B"
            hand.remove("tutor")
            lib.remove(want)
            hand.append(want)
    return 0


def scry(turns=4):
    lib = cp.Deck({"land": 20, "opt": 8, "other": 32}).shuffled()
    hand = Counter(lib.deal(7))
    lands = 0
    for turn in range(1, turns + 1):
        if turn > 1:
            hand[lib.draw()] += 1
        if hand["land"]:
            hand["land"] -= 1
            lands += 1
        if lands and hand["opt"]:
            hand["opt"] -= 1
            if lib.peek() != "land":
                lib.put_on_bottom([lib.draw()])
            hand[lib.draw()] += 1
    return lands


FLIP = {0: 1, **{n: n for n in range(1, 13)}}


def flip7(stop=25):
    pile = cp.Deck(FLIP).shuffled()
    hand = set()
    while sum(hand) < stop:
        c = pile.draw()
        if c in hand:
            return 0
        hand.add(c)
        if len(hand) == 7:
            return sum(hand) + 15
    return sum(hand)


def flip7_game():
    total = rounds = 0
    while total < 200:
        total += flip7()
        rounds += 1
    return rounds


GEMS = [1, 2, 3, 4, 5, 5, 7, 7, 9, 11, 11, 13, 14, 15, 17]


HAZ = ["snake", "spider", "fire", "rocks", "mummy"]


def incan():
    pile = cp.Deck(Counter(GEMS + HAZ * 3)).shuffled()
    gems, seen = 0, set()
    while cp.choose(["go", "leave"], knowing={"gems": gems, "hazards": len(seen)}) == "go":
        c = pile.draw()
        if c in HAZ:
            if c in seen:
                return 0
            seen.add(c)
        else:
            gems += c
    return gems


MODS = cp.Deck({0: 6, 1: 5, -1: 5, 2: 1, -2: 1, "x2": 1, "miss": 1})


def dmg(c, base):
    return 0 if c == "miss" else 2 * base if c == "x2" else max(0, base + c)


def gloom(rounds=6, attacks=2, base=3):
    pile = MODS.shuffled()
    discard = []
    total = 0
    for _ in range(rounds):
        for a in range(attacks):
            cards = [pile.draw() for _ in range(2 if a == 0 else 1)]  # first attack has advantage
            discard += cards
            total += max(dmg(c, base) for c in cards)
        if "miss" in discard or "x2" in discard:
            pile.shuffle_in(discard)
            discard = []
    return total


def pandemic(epidemics=5, cards=45):
    rest = ["city"] * cards
    deck = []
    for i in range(epidemics):
        pile = rest[i::epidemics] + ["epidemic"]
        random.shuffle(pile)
        deck += pile
    turns = [i // 2 + 1 for i, c in enumerate(deck) if c == "epidemic"]
    return min(b - a for a, b in zip(turns, turns[1:]))


class Suit(Enum):
    CLUBS = "c"
    DIAMONDS = "d"
    HEARTS = "h"
    SPADES = "s"


class Rank(IntEnum):
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14


@dataclass(frozen=True)
class Card:
    rank: Rank
    suit: Suit

    @property
    def points(self):
        return 11 if self.rank == Rank.ACE else min(int(self.rank), 10)


class Deck:
    def __init__(self, decks=1, rng=None):
        self.rng = rng or random.Random()
        self.cards = [Card(r, s) for _ in range(decks) for s in Suit for r in Rank]
        self.rng.shuffle(self.cards)

    def draw(self):
        return self.cards.pop()

    def deal(self, n):
        return [self.draw() for _ in range(n)]


@dataclass
class Hand:
    cards: list = field(default_factory=list)

    def add(self, card):
        self.cards.append(card)

    @property
    def total(self):
        t = sum(c.points for c in self.cards)
        aces = sum(c.rank == Rank.ACE for c in self.cards)
        while t > 21 and aces:
            t -= 10
            aces -= 1
        return t


def dealer():
    d, h = Deck(), Hand()
    while h.total < 17:
        h.add(d.draw())
    return "bust" if h.total > 21 else h.total


ANSWERS = [
    (lucky_ladies, {}, "QhQh+BJ", "188/12909299"),
    (opener, {}, "mean", "14/5"),
    (combo_names, {}, True, "594863237/3427001253"),
    (goldfish, {}, 0, "9982381037644468803299283186019/21408883375589838661437654750000"),
    (scry, {}, "mean", "81239932127382038/23645997510059925"),
    (
        flip7_game,
        {},
        "mean",
        "15115801053544241863599858704565546309867009367386532711617203739464545406094608916161892866943/1306781331017534093102713641672088298608661107263539625905457701861954812483993600000000000000",
    ),
    (incan, {}, "mean", "20839072607/1201800600"),
    (gloom, {}, "mean", "4089221592607311/99972497125000"),
    (pandemic, {}, 1, "97/625"),
    (dealer, {}, "bust", "2039239971/7190920100"),
]
