"""Looking after a stack from a terminal."""
