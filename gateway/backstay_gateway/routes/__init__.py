"""The HTTP routes: one router for each subject."""
