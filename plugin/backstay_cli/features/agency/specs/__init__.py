"""Specs and issues, and their copies on GitHub."""
