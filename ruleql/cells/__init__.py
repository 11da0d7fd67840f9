"""Distinct raw cells to clean answers. Each distinct cell is cleaned once, and only here."""
