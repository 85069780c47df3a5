"""Python: the project's own mypy, pyright, ty and ruff, and ty as a stand-in wherever they do not look."""
