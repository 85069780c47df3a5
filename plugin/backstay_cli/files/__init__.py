"""Changing files that belong to the user, without losing anything in them."""
