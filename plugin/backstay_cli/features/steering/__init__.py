"""Hermes's settings for anchoring and the planning advisor."""
