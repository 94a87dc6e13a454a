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
