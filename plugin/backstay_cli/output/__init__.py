"""How commands show replies and progress."""
