"""Closed forms, for problems with symbols. Importing these modules loads sympy."""
