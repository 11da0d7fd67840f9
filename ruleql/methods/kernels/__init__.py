"""Inner loops, compiled by numba. Importing these modules is slow, so only the statements that need them do."""
