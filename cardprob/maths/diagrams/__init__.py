"""Reduced decision diagrams: random values, held as functions of the draws."""
