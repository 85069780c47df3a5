"""Keeps the blobs and snapshots that clients send."""
