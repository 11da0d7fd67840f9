"""Writing specs: the first draft from a data file, and the refined one from its verdicts."""
