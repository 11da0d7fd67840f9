"""The report as one web page that needs nothing else. It reads the same without its script."""
