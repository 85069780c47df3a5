"""The code tools from a terminal."""
