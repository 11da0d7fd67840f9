"""The command line: parse the arguments, call the API, show what comes back."""
