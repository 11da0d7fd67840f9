"""A recipe as one query over raw columns: what `cells` does to a cell in Python, and then the rules."""
