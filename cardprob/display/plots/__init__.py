"""Plots. Floats appear here only as positions on the page."""
