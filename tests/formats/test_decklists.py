import time
from pathlib import Path

import pytest

import cardprob as cp

BURN = {"Lightning Bolt": 4, "Jace, the Mind Sculptor": 2, "Fire // Ice": 1, "Mountain": 53}
PLAIN = "4 Lightning Bolt\n2 Jace, the Mind Sculptor\n1 Fire // Ice\n53 Mountain\n"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "deck.txt").write_bytes(text.encode(encoding))
    return dict(cp.Deck.read(tmp_path / "deck.txt").counts)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n\r\n"),
        "4x Lightning Bolt\nJace, the Mind Sculptor x2\n1 x Fire // Ice\n50 Mountain\n3\tmountain",
        "About\nName Burn\n\nCompanion\n1 Lurrus (IKO) 226\n\nDeck\n4 Lightning Bolt (M10) 146\n"
        "2 Jace, the Mind Sculptor (WWK) 31 *F*\n1 Fire // Ice (MH2) 290\n"
        "53 Mountain (UNH) 139a\n\nSideboard\n3 Smash (M10) 1",
        "# mine\n// Spells\n"
        + PLAIN.replace("53", "\nLands (53)\n53").replace("Bolt", "Bolt  # good")
        + "SB: 2 Smash",
        PLAIN + "\n15 Smash\n",
        PLAIN + "Total: 60\n15 Sideboard\n15 Smash",
        "60 cards\nSpells: 7\n" + PLAIN.replace("53", "53 Lands\n53") + "Sideboard - 1\n1 Smash",
        "Commander\n1 Atraxa\n\n"
        + PLAIN.replace("Bolt", "Bolt (m10) 146 [Burn]")
        + "1x Opt [Maybeboard{noDeck}]",
        "Name,Count,Board\nLightning Bolt,4,main\nSmash,3,sideboard\n" + PLAIN.partition("\n")[2],
        PLAIN + "// Sideboard (2)\nLands:\n2 Island",
        PLAIN.replace("53 Mountain", "40 Mountain\n\n13 Mountain"),
        'name,count\nLightning Bolt,4\n"Jace, the Mind Sculptor",2\nFire // Ice,1\nMountain,53\n,\n',
        "4;Lightning Bolt\n2;Jace, the Mind Sculptor\n1;Fire // Ice\n53;Mountain",
        'Qty,Set,Card\n4,M10,Lightning Bolt\n2,WWK,"Jace, the Mind Sculptor"\n'
        "1,MH2,Fire // Ice\n53,UNH,Mountain",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_decklists(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == BURN


def test_names_that_look_like_something_else(tmp_path):
    text = "24 land\n4 Xenagos\n1 1996 World Champion\n2 Erase (Not the Urza's Legacy One)\n3 Dúnedain"
    assert list(read(tmp_path, text, "cp1252").items()) == [
        ("land", 24),
        ("Xenagos", 4),
        ("1996 World Champion", 1),
        ("Erase (Not the Urza's Legacy One)", 2),
        ("Dúnedain", 3),
    ]
    assert read(tmp_path, "land,24\nspell: 36") == {"land": 24, "spell": 36}


@pytest.mark.parametrize("line", ["Lightning Bolt", "four Bolt", "-1 Bolt", "2.5 Bolt", "4", "Bolt,", "3,4"])
def test_a_line_that_cannot_be_read(tmp_path, line):
    with pytest.raises(cp.CardprobError, match="line 3: "):
        read(tmp_path, f"4 Shock\n\n{line}\n")


FILES = Path(__file__).parents[1] / "data" / "decklists"
EMBERS = {"Ember Dart": 4, "Séla, the Kindler": 2, "Mountain": 20}
SPARKS = {
    "Sparkit AAA 12": 4,
    "Sparkit BBB 40": 3,
    "Voltail ex PR-SV 13": 3,
    "Gear 3.0 AAA 101 PH": 4,
    "Basic {L} Energy AAE 4": 46,
}
EXPORTS = {path.name: EMBERS for path in sorted(FILES.iterdir())} | {
    "duel.ydk": {"11110001": 3, "22220002": 1},
    "hearthstone.txt": {"Ember Dart": 2, "E.T.C., Band Manager": 1, "Séla, the Kindler": 1},
    "pokemon_live.txt": SPARKS,
    "pokemon_online.txt": SPARKS,
}
SAVINGS = {
    "as exported": lambda text: text,
    "on Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\x1a",
    "with blank lines around": lambda text: f"\n\n{text}\n\n",
    "with trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "from a web page": lambda text: text.replace(" ", "\xa0").replace("é", "e\u0301\u200b"),
    "from a terminal": lambda text: f"\x1b[32m{text}\x1b[0m",
}


def export(name):
    return (FILES / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", EXPORTS)
def test_exports_are_known_by_their_content(tmp_path, name, saving):
    assert list(read(tmp_path, SAVINGS[saving](export(name))).items()) == list(EXPORTS[name].items())


@pytest.mark.parametrize(
    "text, counts",
    [
        ("Lands: 24\nSpells: 36\nSideboard: 15", {"Lands": 24, "Spells": 36}),
        ("Pokémon: 12\nTrainer: 36\nEnergy: 12", {"Pokémon": 12, "Trainer": 36, "Energy": 12}),
        ("24 land\n10 ramp\n26 other", {"land": 24, "ramp": 10, "other": 26}),
        ("20 red\n10 green\n10 blue", {"red": 20, "green": 10, "blue": 10}),
        ("2000 red\n3000 blue", {"red": 2000, "blue": 3000}),
        ("20 land\n20 burn\nTotal: 40", {"land": 20, "burn": 20}),
        ("20x land\n20 burn\n1x Library", {"land": 20, "burn": 20, "Library": 1}),
        ("8x 2 drops\n2024x Worlds", {"2 drops": 8, "Worlds": 2024}),
        ("4 Bolt\n24 Lands\n20 Island\n4 Vents", {"Bolt": 4, "Island": 20, "Vents": 4}),
        ("4 CREATURES\n4 Elf\n2 INSTANTS and SORC.\n2 Opt", {"Elf": 4, "Opt": 2}),
        ("Creatures: 4\n4 Elf\n\n20 Forest", {"Elf": 4, "Forest": 20}),
        ("Spells (6)\nCreatures (4)\n4 Elf\nInstants (2)\n2 Opt", {"Elf": 4, "Opt": 2}),
        ("4 Elf\nTotal: 4\n\n2 Opt\nTotal: 2\nGrand total: 6", {"Elf": 4, "Opt": 2}),
        ("60 Island\n\n15 Opt\nTotal: 75", {"Island": 60}),
        ("60 Island\n\n// More\n\n15 Opt", {"Island": 60, "Opt": 15}),
        ("60 Island\n\n// Tokens\n1 Goblin", {"Island": 60}),
        ("// Commander\n1 King\n// Ramp\n1 Ring\n\n9 Island\nTotal: 11", {"Ring": 1, "Island": 9}),
        ("2 Opt (XLN) 65\n2 Opt (DOM) 60", {"Opt": 4}),
        ("2 Opt [XLN]\n2 Opt [DOM]\n9 Island [UNH]", {"Opt": 4, "Island": 9}),
        ("2 Opt (XLN)\n2 Opt (M21)", {"Opt": 4}),
        ("2 Strike [RED]\n1 Strike [RED]", {"Strike": 3}),
        ("4 Bolt\n\n56 other", {"Bolt": 4, "other": 56}),
        ("1 King *CMDR*\n3 Imp (Set1 #12) # good", {"Imp": 3}),
        ("3 Snatch (red)\n2 Snatch (blue)", {"Snatch (red)": 3, "Snatch (blue)": 2}),
        ("3 Snatch (red)\n1 Opt (xln) 65\n1 Elf\n1 Imp", {"Snatch (red)": 3, "Opt": 1, "Elf": 1, "Imp": 1}),
        (
            "1 Imp (DCG) (BT1-114)\n3 Imp (DCG) (BT1-021)",
            {"Imp (DCG) (BT1-114)": 1, "Imp (DCG) (BT1-021)": 3},
        ),
        ("1 Imp (114)\n3 Imp (21)\n1 Elf (10E)", {"Imp (114)": 1, "Imp (21)": 3, "Elf": 1}),
        ("1 Opt (PLST) XLN-65\n1 Opt (XLN) 65★ [Draw]\n1 Opt <promo> [DOM] (F)\n1 Opt [Foil]", {"Opt": 4}),
        ("3 Snatch - red\n2 Snatch [blue]", {"Snatch - red": 3, "Snatch": 2}),
        ("4 Bolt\n4 Opt\n\n52 other", {"Bolt": 4, "Opt": 4, "other": 52}),
        ("4x Bolt\n\n20 Mountain", {"Bolt": 4, "Mountain": 20}),
        ("4 Bolt\n1 Total War", {"Bolt": 4, "Total War": 1}),
        ("26 red cards\n\n26 black cards", {"red cards": 26, "black cards": 26}),
        ("3x Cash\n\n9x influence spent", {"Cash": 3, "influence spent": 9}),
        ("3x Cash\n\n9 card draw\nTotal: 12", {"Cash": 3, "card draw": 9}),
        ('"","cards","Freq"\n"1","Island",17\n"2","Opt",4', {"Island": 17, "Opt": 4}),
        ('"";"Var1";"Freq"\n"1";"10";1\n"2";"9";2\n"3";"A";3', {"10": 1, "9": 2, "A": 3}),
        ('"Var1","Freq"\n"Island",17', {"Island": 17}),
        ("card,n,freq\nIsland,17,0.8", {"Island": 17}),
        ("[Main]\n4 Opt\n[Sideboard]\n1 Imp", {"Opt": 4}),
        ("#main\n4 Opt\n# 2x (1) Imp", {"Opt": 4}),
        ("Pokémon (4)\n4 Kit AB 1\n\nEnergy (8)\n8 Fire Energy", {"Kit AB 1": 4, "Fire Energy": 8}),
        (
            "Pokémon : 1\n4 Kit AB 1\nDresseur : 1\n2 Orbe AB 2\nTotal de cartes : 6",
            {"Kit AB 1": 4, "Orbe AB 2": 2},
        ),
        (",count\nIsland,20\nOpt,4", {"Island": 20, "Opt": 4}),
        ("Name,Set,Number,Quantity\nOpt,XLN,65,4", {"Opt": 4}),
        ("#,Name,Qty\n1,Unit #1,4\n2,Unit #2,3", {"Unit #1": 4, "Unit #2": 3}),
        ("My deck\nsep=;\namount;card_name\n2E+01;Island\n4.0;Opt\n24;Total", {"Island": 20, "Opt": 4}),
        ('Quantity,Name,Category,Text\n4,Opt,Draw,"Scry 1.\n2 more"\n1,Imp,Maybeboard,', {"Opt": 4}),
        ("Count,Tradelist Count,Name,Section\n4,0,Opt,main\n1,0,Imp,sideboard", {"Opt": 4}),
        ("Name,Count,Sideboard\nOpt,3,1\nImp,2,2", {"Opt": 3, "Imp": 2}),
        ("| Card | Copies |\n|---|---|\n| Opt | 4 |", {"Opt": 4}),
        ("name,count\nOpt,4\n\nSideboard\ncount,name\n1,Imp", {"Opt": 4}),
    ],
)
def test_lines_with_one_reading(tmp_path, text, counts):
    assert list(read(tmp_path, text).items()) == list(counts.items())


def assert_refused(tmp_path, text, number, *advice):
    with pytest.raises(cp.CardprobError) as refusal:
        read(tmp_path, text)
    assert isinstance(refusal.value, ValueError)
    for part in (f"deck.txt, line {number}: ", *advice):
        assert part in str(refusal.value)


@pytest.mark.parametrize(
    "text, number, one_way, other_way",
    [
        ("Burn: 8\n4 Bolt\n4 Spike", 1, "'8x Burn'", "'// Burn'"),
        ("Burn: 2\n4 Bolt\n4 Spike", 1, "'2x Burn'", "'// Burn'"),
        ("8 Burn\n4 Bolt\n4 Spike\n\n20 Mountain", 1, "'8x Burn'", "'// Burn'"),
        ("4 Bolt\nBurn (8)\n8 Spike", 2, "'8x Burn'", "'//'"),
        ("24 Lands\n12 Ramp\n12 Draw\n12 Creatures", 1, "'24x Lands'", "'// Lands'"),
        ("20 lands\n20 ramp\n10 spells\n10 draw", 1, "'20x lands'", "'// lands'"),
        ("20 land\n20 burn", 1, "'20x land'", "'// land'"),
        ("4 Bolt\n24 Lands\n23 Mountain", 2, "'24x Lands'", "over 23 cards"),
        ("2024 Worlds\n4 Bolt", 1, "'2024x Worlds'", "a title"),
        ("60 Card Burn\n4 Bolt", 1, "'60x Card Burn'", "a title"),
        ("8 Rack\n\n4 Rack\n56 Swamp", 1, "'8x Rack'", "a title"),
        ("3x Cash\n\n9 influence spent (max 15)\n3 cards (min 3)", 3, "'9x influence", "a footer"),
        ("3x Cash\n20 agenda points", 2, "'20x agenda points'", "a footer"),
        ("3 Cash\n\n9 influence spent", 3, "'9x influence spent'", "a footer"),
        ("3x Cash\n---\n1500 Dust", 3, "'1500x Dust'", "a footer"),
        ("3 Cash\nPrice: 120", 2, "'120x Price'", "'// Price: 120'"),
        ("4 Shock\n4 Opt\n12 Island\n\n120 views\n", 5, "'120x views'", "'// 120 views'"),
        ("4 Shock\n\n42 tix\n\n3 colors", 3, "'42x tix'", "a footer"),
        ("2 Strike [RED]\n3 Strike [BLUE]", 2, "'Strike' on both", "'Strike - BLUE'"),
        ("2 Strike (RED)\n3 Strike (BLU)", 2, "'Strike' on both", "'Strike - BLU'"),
        ("2 [RED] Strike\n3 [BLU] Strike", 2, "'Strike' on both", "'Strike - BLU'"),
        ("3 cash\n3 cards (min 3)", 2, "'3x cards (min 3)'", "a footer"),
        ("Cash: 3\nTotal size: 3", 2, "'3x Total size'", "a footer"),
        ("3 Snatch [red]\n2 Snatch [blue]", 2, "'Snatch' on both", "'Snatch - blue'"),
        ("3 [red] Snatch\n2 [blue] Snatch", 2, "'Snatch' on both", "'Snatch - blue'"),
        ("3 Imp <Leader>\n2 Imp", 2, "'Imp' on both", "'Imp - Leader'"),
        ("3 Imp (DCG) BT1-114\n2 Imp (DCG) BT1-021", 2, "'Imp' on both", "'Imp - BT1-021'"),
        (",cost,Freq\nOpt,1,4", 2, "first two cells", "'name'"),
        ("2 drops: 8", 1, "'2x drops: 8'", "'8x 2 drops'"),
        ("4 Bolt, 4 Shock", 1, "a line of its own", "'4x Bolt, 4 Shock'"),
        ("7 Copper\n1 Library\n3 Estate", 2, "'1x Library'", "Correct"),
        ("4 Elf\n\n// Tokens\n4 Blossom\n\n// Lands\n60 Swamp", 3, "'// Token makers'", "'Sideboard'"),
        ("4 Elf\n10 Tokens\n10 Gems", 2, "'10x Tokens'", "'Sideboard'"),
        ("4 Elf\nSideboard\n2 Imp\n\nLands\n20 Swamp", 5, "'Deck'", "'Sideboard'"),
        ("Commander\n1 King\n9 Elf\n\n20 Forest", 1, "'Deck'", "'Sideboard'"),
        ("88 Forest\n\n12 Elf", 3, "'Deck'", "'Sideboard'"),
        ("Name,Set,Number\nOpt,XLN,65", 1, "call it 'count'", "add a column"),
        ("#,Name\n1,Opt\n2,Elf\n3,Imp", 1, "call it 'count'", "add a column"),
        ("Name,Count,Sideboard\nOpt,3,1", 1, "'Sideboarded'", "'Sideboard count'"),
        ("Name,Count,Category\nOpt,3,Tokens", 2, "'Token makers'", "'Sideboard'"),
        ("Version,2\nname,count\nOpt,4", 1, "below the header", "'//'"),
    ],
)
def test_lines_with_two_readings(tmp_path, text, number, one_way, other_way):
    assert_refused(tmp_path, text, number, one_way, other_way)


@pytest.mark.parametrize(
    "text, number, stated, found",
    [
        ("4 Opt\nTotal: 60", 2, 60, 4),
        ("60 cards\n4 Opt", 1, 60, 4),
        ("Deck (60)\n4 Opt", 1, 60, 4),
        ("// Lands (24)\n20 Island\nSpells\n4 Opt", 1, 24, 20),
        ("4 Opt\nSideboard (15)\n3 Imp", 2, 15, 3),
        ("4 Opt\nSideboard (15)", 2, 15, 0),
        ("name,count\nOpt,4\nTotal,5", 3, 5, 4),
        ("name,count\nOpt,4\n,5", 3, 5, 4),
        (export("pokemon_live.txt").replace("46", "45"), 12, 60, 59),
        (export("pokemon_live.txt").replace("mon: 3", "mon: 4"), 1, 4, 10),
        (export("pokemon_online.txt").replace("Cards - 4", "Cards - 5"), 9, 5, 4),
    ],
)
def test_a_total_that_does_not_match(tmp_path, text, number, stated, found):
    assert_refused(tmp_path, text, number, f"states {stated}, but the cards come to {found}.")


@pytest.mark.parametrize(
    "text, number, cause",
    [
        ("AAEBAQACAQIBAwAA", 1, "names no cards"),
        (export("hearthstone.txt") * 2, 24, "second deck"),
        (export("hearthstone.txt").replace("2x (1)", "2x"), 5, "Write a card as"),
        (export("duel.ydk") * 2, 12, "second deck"),
        ("#main\n123\nDark Mage", 3, "one passcode"),
        ("[metadata]\nName=A\n[Main]\n4 Opt\n[Binder]\n1 Imp", 5, "not known"),
        ("[metadata]\nName=A\n4 Opt", 3, "[Main]"),
        (export("mtgo.dek").replace("</Deck>\n", ""), 8, "XML is broken"),
        (export("mtgo.dek").replace('"true"', '"maybe"'), 7, "'true' or 'false'"),
        (export("mtgo.dek").replace('"20"', '"-2"'), 6, "whole number"),
        ('<!DOCTYPE Deck [<!ENTITY a "b">]>\n<Deck/>', 1, "DOCTYPE"),
        ('<?xml version="1.0"?>\n<cockatrice_deck/>', 2, "not an MTGO"),
        ('name,count\n"Opt,4\nImp,2\n', 2, "Close the quote"),
        ("count,name\n2,Jace, the Mind Sculptor", 2, "Put quotes"),
        ("name,count,set\n4 Opt,,XLN", 2, "whole number"),
        ("name,count,qty\nOpt,4,3", 2, "different counts"),
        ("name,count,board\nOpt,4,binder", 2, "not known"),
        ("4\tOpt\tXLN", 1, "Add a header"),
        ("Opt,XLN,4", 1, "Add a header"),
        ("1,000 Island", 1, "without separators"),
        ("4 Opt\n4 Elf\n4 O\0pt\n4 Imp\n4 Island\n", 3, "NUL"),
        pytest.param("9" * 5000 + " Opt", 1, "past the limit", id="a huge count"),
        (f"{2**62} Opt\n{2**62} Imp", 2, "past the limit"),
        pytest.param("4 " + "Opt " * 50_000, 1, "too long", id="a long line"),
    ],
)
def test_a_broken_file(tmp_path, text, number, cause):
    assert_refused(tmp_path, text, number, cause)


@pytest.mark.parametrize("piece", [" ", "1", " [a]", " (", "-", ": 1", " x", " (ab) 1"])
def test_a_long_line_is_quick(tmp_path, piece):
    start = time.process_time()
    assert_refused(tmp_path, "4 Shock\nOpt" + piece * (100_000 // len(piece)) + "!", 2)
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    "text",
    [
        "24 Swamp\n2 Duress (sideboard)",
        "24 Swamp (main)\n2 Duress (M10) 96 (SB)",
        "24 Swamp\n2 Duress [SB]",
        "Name,Count,Location\nSwamp,24,MD\nDuress,2,SB",
        "Name,Count,Zone\nSwamp,24,Main\nDuress,2,SB",
        "Name,Count,Set\nSwamp,24,SB",
        "Name,Count\nSwamp,24\nSum,24",
    ],
)
def test_sideboard_marks_and_sums(tmp_path, text):
    assert read(tmp_path, text) == {"Swamp": 24}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("24 Swamp\n2 Duress - sideboard", "in the deck or out"),
        ("24 Swamp\n1 Atraxa (Commander)", "in the deck or out"),
        ("Name,Count,Notes\nDuress,2,SB", "call the column 'Board'"),
        ("Swamp,23\nSum,24", "states 24"),
    ],
)
def test_doubtful_marks_and_sums(tmp_path, text, cause):
    assert_refused(tmp_path, text, 2, cause)
