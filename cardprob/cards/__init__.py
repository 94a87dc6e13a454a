"""Cards, decks, and the ways in which people write them down."""
