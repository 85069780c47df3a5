"""Python: the project's own mypy, pyright, ty, ruff and black, with ty and ruff as stand-ins."""
