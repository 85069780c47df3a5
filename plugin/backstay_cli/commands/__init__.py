"""Each module here adds its commands with `register(commands)`."""
