"""Exact values as text, tables and plots."""
