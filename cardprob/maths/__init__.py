"""Rationals, chains, linear programs, decision diagrams and graph search. Nothing here knows of cards."""
