"""Samples that are held in memory."""
