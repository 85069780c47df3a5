"""How well an argument of one of C++'s own types fits a parameter of another."""

import re

from ...facts import MANY
from ..language import NO_FIT

# The costs of a conversion among integers or among fractions, of any other that the language makes, and of one that a
# constructor or an operator makes. That to a base class is 1.
PROMOTION, STANDARD, USER_DEFINED = 1.5, 2, 8
_NUMBER = re.compile(r"(un)?signed.*|short.*|long.*|bool|char|float|double|u?int.*|s?size_t|ptrdiff_t|enum")
_FRACTIONS = ("float", "double")
_STRINGS = ("string", "string_view", "wstring")


def cost(given: str, declared: str) -> float:
    is_number = bool(_NUMBER.fullmatch(given))
    if declared == "bool":
        return STANDARD if is_number or given == MANY else NO_FIT
    if _NUMBER.fullmatch(declared):
        if not is_number:
            return NO_FIT
        return PROMOTION if (given in _FRACTIONS) == (declared in _FRACTIONS) else STANDARD
    if declared in ("istream", "ostream") and given.endswith("stream"):
        return 1
    if given == "nullptr_t":
        return 1 if declared == MANY else USER_DEFINED
    if declared in _STRINGS and given in (MANY, *_STRINGS):
        return USER_DEFINED - 1
    return NO_FIT if is_number or MANY in (given, declared) else USER_DEFINED
