"""Rules at work on new objects: in a run, from stored results, and as a query for another database."""
