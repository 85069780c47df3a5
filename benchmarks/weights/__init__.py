"""Fits the weights by which search and `code_context` rank, to the commits of other repositories."""
