"""Tools that run on the user's machine and need a library. Each is a function of the client and the arguments."""
