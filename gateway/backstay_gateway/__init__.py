"""The HTTP gateway, and the commands that run a stack."""
