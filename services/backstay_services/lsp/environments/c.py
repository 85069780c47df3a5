"""Where the dependencies of a C and C++ project lie in the mirror."""

from .base import Placeholders

PLACEHOLDERS: Placeholders = {}
