"""The mathematics, on arrays. No SQL and no files."""
