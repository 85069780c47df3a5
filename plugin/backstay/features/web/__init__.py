"""The web tools' part on the user's machine."""
