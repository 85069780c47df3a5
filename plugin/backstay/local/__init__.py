"""Tools that run on the user's machine. Each is a function of the client and the validated arguments."""
