"""Simulation, statistics and verdicts. Nothing here uses an engine, so each checks the other."""
