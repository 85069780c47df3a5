"""The verbs of `backstay agency`, which `hermes agency` and `/agency` share. Each module has `register(verbs)`."""
