"""Long rationals, chains, linear systems and graph search. Nothing here knows of cards."""
