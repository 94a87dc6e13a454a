"""Decisions, in any form of problem: the best play, equilibria, and the policy that plays either."""
