"""What a chain evaluates to."""

from collections.abc import Iterable
from typing import NamedTuple

from .facts import CALLABLE, INSTANCE, OUTSIDE, UNKNOWN


class Symbol(NamedTuple):
    path: str
    # With its containers; "" for the file itself.
    name: str = ""


class Value(NamedTuple):
    """By `form`: a definition ITSELF, an INSTANCE of it or its SUPER; a SCOPE; a type PARAMETER; something UNKNOWN; or
    something OUTSIDE the repository, whose symbol has no path and, where it is known, the name of its type.
    """

    form: str
    symbol: Symbol = Symbol("")
    # Type arguments. A parameter has one: its bounds. A function that is a value has its result, then its parameters.
    arguments: tuple[tuple["Value", ...], ...] = ()
    # For a member, the one value that it was looked up on.
    receiver: tuple["Value", ...] = ()

    @property
    def library_name(self) -> str:
        return self.symbol.name if self.form == OUTSIDE else ""


# Alternatives.
Values = tuple[Value, ...]
ITSELF = ""
LOST: Values = (Value(UNKNOWN),)
FOREIGN: Values = (Value(OUTSIDE),)


def joined(groups: Iterable[Values]) -> Values:
    values: list[Value] = []
    for group in groups:
        values += group
    return tuple(values if len(values) < 2 else dict.fromkeys(values))


def definitions(symbols: Iterable[Symbol]) -> Values:
    return tuple([Value(ITSELF, symbol) for symbol in symbols])


def library(name: str, *arguments: Values) -> Values:
    return (Value(OUTSIDE, Symbol("", name), arguments),)


def function(result: Values, *parameters: Values) -> Values:
    return library(CALLABLE, result, *parameters)


def instance(value: Value) -> Value:
    return value if value.form == OUTSIDE else Value(INSTANCE, value.symbol, value.arguments)


def argument(value: Value, position: int) -> Values:
    return (value.arguments[position] if -len(value.arguments) <= position < len(value.arguments) else ()) or LOST
