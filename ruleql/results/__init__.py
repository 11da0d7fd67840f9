"""The results file: its tables, writing it safely, and reading it."""
