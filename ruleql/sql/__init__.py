"""SQL as text. Nothing here runs any."""
