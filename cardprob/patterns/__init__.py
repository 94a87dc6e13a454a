"""Words of consecutive cards, the goals that they make, and the automaton that finds them."""
