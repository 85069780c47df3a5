"""Setting hosts up."""
