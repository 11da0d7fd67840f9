"""The numbers of the answers that every feature has, whatever its values."""

MISSING, NOT_ASKED, UNKNOWN, EMPTY, FIRST = range(5)
"""From EMPTY on, an object has answered. From FIRST on, a single-valued feature's answers are its values."""
