"""Type parameters: finds what they stand for, and puts that in their place."""

import functools
from collections.abc import Callable, Mapping

from .facts import PARAMETER, SEPARATOR, UNKNOWN, parameter_key
from .values import LOST, Symbol, Value, Values, joined

# By `parameter_key`.
Bindings = dict[str, Values]
# The type of a member of these types.
Member = Callable[[Values, str], Values]
# Types such as zod's nest without end. What lies deeper, or comes later, is dropped.
_DEEPEST = 4
_MOST_ALTERNATIVES = 4


def is_open(values: Values) -> bool:
    """Whether a type parameter occurs in them."""
    return any(value.form == PARAMETER or any(map(is_open, value.arguments)) for value in values)


def bindings_of(value: Value) -> Bindings:
    known = enumerate(value.arguments)
    return {parameter_key(value.symbol.name, position): given for position, given in known if given != LOST}


def projected(parameter: Value, request: str, bounds: Values) -> Values:
    """A type in a type parameter, such as `T::Item` or `T["id"]`, stays open until the parameter is bound."""
    return (Value(PARAMETER, Symbol("", parameter.symbol.name + SEPARATOR + request), (bounds,)),)


def substituted(values: Values, bindings: Mapping[str, Values], member: Member, depth: int = 0) -> Values:
    if depth > _DEEPEST:
        return LOST
    groups = []
    for value in values:
        key, *requests = value.symbol.name.split(SEPARATOR)
        if value.form == PARAMETER and key in bindings:
            groups.append(substituted(functools.reduce(member, requests, bindings[key]), {}, member, depth))
        elif value.arguments:
            inner = (substituted(each[:_MOST_ALTERNATIVES], bindings, member, depth + 1) for each in value.arguments)
            groups.append((value._replace(arguments=tuple(inner)),))
        else:
            groups.append((value,))
    return joined(groups)


def infer(declared: Values, given: Values, bindings: Bindings, seen_as: Callable[[Value, Value], Values]) -> None:
    """Bind the parameters in a declared type from a value given for it. `seen_as` turns a value into that type."""
    given = tuple(value for value in given if value.form != UNKNOWN)
    for wanted in declared if given else ():
        if wanted.form == PARAMETER:
            bindings.setdefault(wanted.symbol.name, given)
        elif wanted.arguments:
            for value in joined(seen_as(each, wanted) for each in given):
                for inner_declared, inner_given in zip(wanted.arguments, value.arguments, strict=False):
                    infer(inner_declared, inner_given, bindings, seen_as)
