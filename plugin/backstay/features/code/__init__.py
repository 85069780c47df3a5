"""The code tools' part on the user's machine: baselines, and the check at the end of a turn."""
