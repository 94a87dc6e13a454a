"""The decklists of one program each, which have a mark that they can be known by."""
