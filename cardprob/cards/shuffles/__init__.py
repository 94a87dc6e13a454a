"""Imperfect shuffles: their steps, and the orders that they give."""
