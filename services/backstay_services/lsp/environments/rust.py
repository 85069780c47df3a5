"""Where the dependencies of a Rust project lie in the mirror."""

from .base import Placeholders

PLACEHOLDERS: Placeholders = {}
