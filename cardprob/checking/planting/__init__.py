"""Planting rare patterns in shuffles, to estimate a race or to audit its scoring."""
