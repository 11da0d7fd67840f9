"""From a sample to rules and verdicts. Nothing here stores, hides or reports progress."""
