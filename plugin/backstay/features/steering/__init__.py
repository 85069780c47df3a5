"""Anchoring and the planning advisor, which only a host can provide."""
