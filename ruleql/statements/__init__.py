"""Runs a checked spec: one file for each statement, which stores what it finds."""
