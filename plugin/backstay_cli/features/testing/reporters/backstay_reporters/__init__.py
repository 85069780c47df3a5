"""Loaded into the project's own Python, so they import nothing of Backstay."""
