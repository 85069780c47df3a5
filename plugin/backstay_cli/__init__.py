"""The `backstay` command: whatever on the user's machine needs a library or its own process."""
