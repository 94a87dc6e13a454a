"""cardprob's own decks, piles, distributions and scores, as a trial uses them."""
