"""Counting graphs, and the evaluator that counts them."""
