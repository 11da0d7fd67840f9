"""Spec text to checked model, and model back to text."""
