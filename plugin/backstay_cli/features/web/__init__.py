"""The web from a terminal."""
