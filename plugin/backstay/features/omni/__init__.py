"""The distiller on the user's machine: its options, and the ways in which output reaches the service."""
