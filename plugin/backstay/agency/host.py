"""What a host lends to the agency's tools."""

from collections.abc import Callable

# From a prompt to its model's answer. Only Hermes offers one.
ask_model: Callable[[str], str] | None = None
