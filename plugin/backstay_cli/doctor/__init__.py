"""`doctor`: what works, and the fix for what does not."""

TIMEOUT_SECONDS = 20
