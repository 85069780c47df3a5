"""Diagnostics, navigation and edits from real language servers, run on mirrors of snapshots."""
