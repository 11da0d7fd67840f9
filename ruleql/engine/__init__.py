"""Runs a checked spec: one file for each statement, and the loading that they share."""
