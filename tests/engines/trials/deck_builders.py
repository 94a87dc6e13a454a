"""Questions about real decklists, in a deck builder's words. The benchmarks time them too."""

from collections import Counter

from first_attempts import LANDS, TWIN

import cardprob as cp

CANTRIPS = ("Opt", "Serum Visions")
TUTORS = [f"Tutor {n}" for n in range(4)]
COMMANDER_LANDS = {"Forest", "Island", *(f"Land {n}" for n in range(17))}
COMMANDER = cp.Deck(
    dict.fromkeys(
        [*sorted(COMMANDER_LANDS), "Oracle", "Consult", *TUTORS, *(f"Spell {n}" for n in range(56))], 1
    )
    | {"Forest": 10, "Island": 10}
)


def sixty_cards(deck=TWIN, turns=5):
    for _ in range(3):
        library = deck.shuffled()
        hand = list(library.deal(7))
        if 2 <= sum(card in LANDS for card in hand) <= 5:
            break
    lands = 0
    for turn in range(1, turns + 1):
        if turn > 1:
            hand.append(library.draw())
        for card in hand:
            if card in LANDS:
                hand.remove(card)
                lands += 1
                break
        missing = [piece for piece in ("Splinter Twin", "Deceiver Exarch") if piece not in hand]
        if lands >= min(4, turns) and not missing:
            return turn
        mana = lands
        while mana and "Opt" in hand:
            hand.remove("Opt")
            mana -= 1
            hand.append(library.draw())
        if mana >= 2 and "Demonic Tutor" in hand and missing and missing[0] in library:
            hand.remove("Demonic Tutor")
            library.remove(missing[0])
            hand.append(missing[0])
    return 0


def ninety_nine_cards(deck=COMMANDER, turns=5):
    library = deck.shuffled()
    hand, lands = list(library.deal(7)), 0
    for turn in range(1, turns + 1):
        hand.append(library.draw())
        land = next((card for card in hand if card in COMMANDER_LANDS), None)
        if land:
            hand.remove(land)
            lands += 1
        if lands >= 3 and "Oracle" in hand and "Consult" in hand:
            return turn
        tutors = [card for card in hand if card in TUTORS]
        wanted = "Consult" if "Oracle" in hand else "Oracle"
        if tutors and lands >= 2 and wanted in library:
            hand.remove(tutors[0])
            library.remove(wanted)
            hand.append(wanted)
    return 0


def cantrips_in_a_loop(deck=TWIN, turns=3):
    library = deck.shuffled()
    hand, lands = list(library.deal(7)), 0
    for turn in range(1, turns + 1):
        hand.append(library.draw())
        for place, card in enumerate(hand):
            if card in LANDS:
                hand.pop(place)
                lands += 1
                break
        for card in hand:
            if card in CANTRIPS and lands:
                hand.remove(card)
                hand.append(library.draw())
                break
        if "Splinter Twin" in hand and lands >= 2:
            return turn
    return 0


def hand_as_counts(deck=TWIN, turns=4):
    library = deck.shuffled()
    hand = Counter(library.deal(7))
    for turn in range(1, turns + 1):
        hand[library.draw()] += 1
        if hand["Demonic Tutor"] and not hand["Splinter Twin"]:
            hand["Demonic Tutor"] -= 1
            library.remove("Splinter Twin")
            hand["Splinter Twin"] += 1
        if hand["Splinter Twin"] and sum(hand[land] for land in LANDS) >= 3:
            return turn
    return 0


def best_mulligans(deck=COMMANDER):
    for mulligans in range(3):
        library = deck.shuffled()
        hand = library.hand(7)
        lands = sum(card in COMMANDER_LANDS for card in hand)
        if mulligans == 2 or cp.choose(["keep", "mulligan"], knowing={"lands": lands}) == "keep":
            break
    seen = hand + library.deal(4 - mulligans)
    return any(card in TUTORS for card in seen) and sum(card in COMMANDER_LANDS for card in seen) >= 4


def prizes(deck=TWIN):
    """Six cards are set aside unseen, so that a search may fail."""
    while True:
        library = deck.shuffled()
        hand = list(library.deal(7))
        if any(card in LANDS for card in hand):
            break
    library.burn(6)
    for wanted in "Splinter Twin", "Deceiver Exarch":
        hand.append(library.draw())
        if wanted not in hand and "Demonic Tutor" in hand and wanted in library:
            library.remove(wanted)
            hand.append(wanted)
    return "Splinter Twin" in hand and "Deceiver Exarch" in hand


def one_scry(deck=TWIN):
    library = deck.shuffled()
    lands = sum(card in LANDS for card in library.deal(7))
    if cp.choose(["top", "bottom"], knowing={"lands": lands, "land": library.peek() in LANDS}) == "bottom":
        library.put_on_bottom(library.draw())
    return 3 <= lands + sum(card in LANDS for card in library.deal(3)) <= 5


def fetch_lands(deck=TWIN, turns=4):
    """The first land in hand is played, so the hand's order does matter."""
    library = deck.shuffled()
    hand, played = list(library.deal(7)), []
    for _ in range(turns):
        hand.append(library.draw())
        if lands := [card for card in hand if card in LANDS]:
            hand.remove(land := lands[0])
            if land == "Scalding Tarn" and "Steam Vents" in library:
                library.remove(land := "Steam Vents")
            played.append(land)
    return len(played) == turns and sum(land in ("Steam Vents", "Mountain") for land in played) >= 2


QUESTIONS = [
    fetch_lands,
    one_scry,
    sixty_cards,
    ninety_nine_cards,
    cantrips_in_a_loop,
    hand_as_counts,
    best_mulligans,
    prizes,
]
