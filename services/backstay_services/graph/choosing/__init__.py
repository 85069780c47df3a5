"""Chooses the tests of a change: every one that can reach it, those likeliest to fail first."""
