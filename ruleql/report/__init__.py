"""A results file as text, a web page or exports. Nothing else is read."""
