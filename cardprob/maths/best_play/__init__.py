"""The best play in a graph of decisions, and equilibria by linear programs."""
