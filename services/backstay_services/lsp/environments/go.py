"""Where the dependencies of a Go project lie in the mirror."""

from .base import Placeholders

PLACEHOLDERS: Placeholders = {}
