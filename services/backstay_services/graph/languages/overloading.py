"""What the languages with overloads share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..facts import (
    AS_FUNCTION,
    AS_TYPE,
    CALLABLE,
    FUNCTIONS,
    IMPLEMENTATION,
    INSTANCE,
    MANY,
    OUTSIDE,
    PARAMETER,
    SUPER,
    TYPES,
    UNKNOWN,
    last_name,
)
from ..values import Symbol, Value, Values, argument, definitions, instance, joined
from .language import NO_FIT, Language

if TYPE_CHECKING:
    from ..resolver import Resolver


def wanted(resolver: "Resolver", found: Values, request: str) -> Values:
    """Those of one name that a request means. A plain name is a variable rather than a function."""
    kinds = {value: resolver.kind(value) for value in found}
    found = tuple(value for value in found if kinds[value] != IMPLEMENTATION)
    if request.endswith(AS_TYPE):
        return tuple(value for value in found if kinds[value] in (*TYPES, "", "file"))
    is_called = AS_FUNCTION in request
    return tuple(value for value in found if (kinds[value] in FUNCTIONS) == is_called) or found


class Overloading(Language):
    is_typed = has_generics = has_overloads = True
    # The cost of an argument for a parameter of any type.
    cost_of_generic = 0.5

    def own_members(self, resolver: "Resolver", owner: Symbol, request: str) -> Values:
        return wanted(resolver, resolver.beside(owner, request), request)

    def constructors(self, resolver: "Resolver", made: Value, given: Sequence[Values]) -> Values:
        return self.own_members(resolver, made.symbol, last_name(made.symbol.name) + AS_FUNCTION)

    def overridden(self, resolver: "Resolver", method: Symbol, owner: Symbol) -> Values:
        own = resolver.definition(method)
        inherited = resolver.inherited(Value(SUPER, owner), last_name(method.name) + AS_FUNCTION)
        found = []
        for base in inherited if own else ():
            known = resolver.definition(base.symbol)
            if own and known and known.kind in FUNCTIONS and len(known.parameters) == len(own.parameters):
                pairs = zip(own.overload.split(", "), known.overload.split(", "), known.parameters, strict=False)
                if all(
                    last_name(ours) == last_name(theirs) or PARAMETER in "".join(chains)
                    for ours, theirs, chains in pairs
                ):
                    found.append(base.symbol)
        return definitions(found)

    def cost(self, resolver: "Resolver", given: Values, declared: Values) -> float:
        costs = (self._cost(resolver, value, parameter) for value in given for parameter in declared)
        return min(costs, default=0)

    def _cost(self, resolver: "Resolver", value: Value, parameter: Value) -> float:
        if resolver.kind(value) in TYPES:  # Rust's unit structs are their own values.
            value = instance(value)
        if UNKNOWN in (value.form, parameter.form) or (value[:2] == parameter[:2] and value.library_name != MANY):
            return 0
        if parameter.form == PARAMETER:
            bounds = tuple(each for each in resolver.bounded(parameter) if each.form != UNKNOWN)
            return self.cost(resolver, (value,), bounds) + 0.5 if bounds else self.cost_of_generic
        if value.form == PARAMETER:
            return self.cost(resolver, self.stand_ins(resolver.bounded(value)), (parameter,))
        if value.library_name == parameter.library_name == MANY:
            return self.cost_of_items(resolver, argument(value, 0), argument(parameter, 0))
        if value.form == INSTANCE:
            for distance, ancestor in enumerate(resolver.lineage(value.symbol)):
                if ancestor.symbol == parameter.symbol:
                    return 1 + distance / 100
        if resolver.kind(value) in FUNCTIONS:
            value = Value(OUTSIDE, Symbol("", CALLABLE))
        elif value.form not in (INSTANCE, OUTSIDE):
            return 0
        return self.cost_of_converting(resolver, value, parameter)

    def stand_ins(self, bounds: Values) -> Values:
        """What a value counts as, whose type is a parameter with these bounds."""
        return bounds

    def cost_of_items(self, resolver: "Resolver", given: Values, declared: Values) -> float:
        return self.cost(resolver, given, declared)

    def cost_of_converting(self, resolver: "Resolver", value: Value, parameter: Value) -> float:
        """For an instance or a library's value that is not of the parameter's class."""
        return NO_FIT if value.symbol.name else 0


def members_of(resolver: "Resolver", owners: Values, request: str) -> Values:
    """Only what the repository defines."""
    found = joined(resolver.member(owner, request) for owner in resolver.settle(owners) if owner.symbol.path)
    return tuple(value for value in found if value.symbol.path)


def result_of(resolver: "Resolver", value: Value, method: str) -> Values:
    """What a method of the repository returns for this receiver."""
    found = resolver.inherited(value, method + AS_FUNCTION)
    known = resolver.definition(found[0].symbol) if found else None
    return resolver.specialized(resolver.types(found[0].symbol.path, known.value), found[0]) if known else ()
