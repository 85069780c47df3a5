"""Where the dependencies of a Java project lie in the mirror."""

from .base import Placeholders

PLACEHOLDERS: Placeholders = {}
