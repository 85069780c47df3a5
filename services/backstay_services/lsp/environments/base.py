"""What a module of this folder provides."""

from collections.abc import Callable, Mapping

from ..mirror import Mirror

# By name, what gives a placeholder's value for a project's folder: a string, or anything that JSON can hold.
Placeholders = Mapping[str, Callable[[Mirror, str], object]]
