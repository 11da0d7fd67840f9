"""Errors and the command line's remarks in another language. The source says them in English alone."""
