"""Shows the stack the user's files as they are at the moment of a call."""
