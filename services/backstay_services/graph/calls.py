"""What a call does: which overload it runs, what that returns, and what it passes to a function that it is given."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import generics
from .facts import CALLABLE, FUNCTIONS, INSTANCE, OUTSIDE, PARAMETER, TAKES_SELF, TYPES, UNKNOWN, VARIADIC
from .languages import language_for
from .values import FOREIGN, ITSELF, LOST, Value, Values, argument, function, instance, joined

if TYPE_CHECKING:
    from .resolver import Resolver

# The types of a call's arguments; None if they were not noted.
Arguments = Sequence[Values] | None
# An overload that takes any number of arguments is chosen last.
_COST_OF_GATHERING = 20


def chosen(resolver: "Resolver", callees: Values, given: Arguments) -> Values:
    """The overloads that fit best. If none fits, the call is broken or was misread, and so it may mean any."""
    if given is None or len(callees) < 2:
        return callees
    functions = [each for each in callees if resolver.kind(each) in FUNCTIONS]
    if len(functions) < 2:
        return callees
    fitting = [each for each in functions if _takes(resolver, each, len(given))]
    if len(fitting) > 1:
        costs = {each: _cost(resolver, each, given) for each in fitting}
        least = min(costs.values())
        fitting = [each for each in fitting if costs[each] == least]
    return resolver.language.preferred(resolver, tuple(fitting or functions))


def _takes(resolver: "Resolver", callee: Value, count: int) -> bool:
    known = resolver.definition(callee.symbol)
    return known is None or known.takes(count - _is_given_self(resolver, callee))


def _is_given_self(resolver: "Resolver", callee: Value) -> bool:
    """As in Rust's `Cart::total(&cart)`."""
    return resolver.has_flag(callee, TAKES_SELF) and any(each.form == ITSELF for each in callee.receiver)


def _cost(resolver: "Resolver", callee: Value, given: Sequence[Values]) -> float:
    language, declared = resolver.language, signature(resolver, callee)[0].arguments[1:]
    given, gathers = given[_is_given_self(resolver, callee) :], resolver.has_flag(callee, VARIADIC)
    total = 0.0
    if gathers and declared:
        is_passed_whole = len(given) == len(declared) and language.cost(resolver, given[-1], declared[-1]) < 1
        if not (is_passed_whole and any(value.arguments for value in given[-1])):
            items = joined(argument(each, 0) for each in declared[-1])
            declared, total = (*declared[:-1], *[items] * len(given)), _COST_OF_GATHERING
    return total + sum(language.cost(resolver, *pair) for pair in zip(given, declared, strict=False))


def signature(resolver: "Resolver", callee: Value) -> Values:
    """As a function that is a value, with what its receiver says of its types. Nothing, if it cannot be called."""
    if callee.library_name == CALLABLE:
        return (callee,)
    if callee.form == PARAMETER:
        return joined(signature(resolver, bound) for bound in argument(callee, 0))
    known = resolver.definition(callee.symbol) if callee.form == ITSELF else None
    # In TypeScript, an interface and a function may share a name, and so a definition.
    if known is None or not (known.kind in FUNCTIONS or known.parameters):
        return ()
    result, *parameters = (resolver.types(callee.symbol.path, each) for each in (known.value, *known.parameters))
    return resolver.specialized(function(result or LOST, *parameters), callee)


def result(resolver: "Resolver", callees: Values, given: Arguments) -> Values:
    return joined(_result(resolver, callee, given) for callee in chosen(resolver, callees, given))


def _result(resolver: "Resolver", callee: Value, given: Arguments) -> Values:
    kind = resolver.kind(callee)
    if kind in FUNCTIONS and (known := resolver.definition(callee.symbol)):
        declared = resolver.types(callee.symbol.path, known.value) or LOST
        if not generics.is_open(declared):
            return declared
    if found := signature(resolver, callee):
        passed = (given or ())[_is_given_self(resolver, callee) :]
        return joined(argument(_applied(resolver, each, (LOST, *passed)), 0) for each in found)
    if callee.form == INSTANCE:
        return language_for(callee.symbol.path).result_of_calling(resolver, callee)
    if callee.form == OUTSIDE:
        return (callee,)
    if callee.form:
        return LOST
    return (instance(callee),) if kind in (*TYPES, "namespace") else ()


def _applied(resolver: "Resolver", called: Value, known: Sequence[Values]) -> Value:
    """A function with its type parameters bound by what is known: first of its result, then of its arguments."""

    def seen_as(value: Value, wanted: Value) -> Values:
        if wanted.library_name == CALLABLE:
            return signature(resolver, value) or function(_result(resolver, value, None))
        if value.form == OUTSIDE:
            return (value,) if wanted.form == OUTSIDE else ()
        return tuple(each for each in resolver.ancestry(value) if each.symbol == wanted.symbol)

    bindings: generics.Bindings = {}
    for declared, values in zip(called.arguments, known, strict=False):
        generics.infer(declared, values, bindings, seen_as)
    arguments = (generics.substituted(each, bindings, resolver.member_type) for each in called.arguments)
    return called._replace(arguments=tuple(arguments)) if bindings else called


def passed_to_callback(
    resolver: "Resolver", callees: Values, position: int, parameter: int, known: Sequence[Values]
) -> Values:
    """What a parameter gets, of the function that is the argument at `position`. See `_applied` for `known`."""
    language = resolver.language
    called = (_applied(resolver, each, known) for callee in callees for each in signature(resolver, callee))
    declared = joined(argument(each, position + 1) for each in called)
    callbacks = joined(signature(resolver, each) or language.as_function(resolver, each) for each in declared)
    passed = joined(argument(each, parameter + 1) for each in callbacks)
    found = tuple(value for value in passed if value.form != UNKNOWN)
    return found or (FOREIGN if callees == FOREIGN and language.has_overloads else LOST)
