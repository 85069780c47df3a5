"""What a name means in C and C++: by the classes and namespaces around it, and by what its file includes."""

import re
from typing import TYPE_CHECKING

from ...facts import (
    AS_FUNCTION,
    AS_TYPE,
    DECLARED,
    FILE_LOCAL,
    FUNCTIONS,
    INSTANCE,
    SCOPE,
    TYPES,
    Definition,
    container,
    inside,
    last_name,
    plain_name,
)
from ...files import is_test_code, suffix_of
from ...values import FOREIGN, LOST, Symbol, Value, Values, definitions, joined, library
from ..overloading import wanted

if TYPE_CHECKING:
    from ...resolver import Resolver

# Beside `facts.AS_FUNCTION`: a method of a receiver that is const, and a constructor.
AS_CONST, AS_CONSTRUCTOR = "(const", "(constructor"
# What follows the parameters in the `overload` of a const method.
CONST = "const this"
# The flags of a macro, and of a function that a macro such as `TEST` defines, whose real name is another.
MACRO, TEST = "macro", "test"
# Among a file's aliases: the words of its `using` declarations; and, before `b`, what `namespace b = a` stands for.
USING = "using "
INCLUDE = re.compile(r'^[ \t]*#\s*(?:include|import)\s*["<]([^">\s]+)', re.MULTILINE)
_LIBRARIES = ("std", "boost")
_Found = list[tuple[Symbol, Definition]]


def is_header(path: str) -> bool:
    return suffix_of(path) in ("h", "hh", "hpp", "hxx", "cuh")


def look_up(resolver: "Resolver", scope: Symbol, request: str) -> Values:
    """The scope is the namespaces and classes around the name, and the name may have qualifiers; all with dots."""
    written, _, wish = request.partition(AS_FUNCTION)
    name, qualifier = last_name(written), container(written)
    short_request = request.removeprefix(qualifier).removeprefix(".")
    if qualifier.partition(".")[0] in _LIBRARIES:
        found: Values = ()
    elif owners := _classes(resolver, scope, qualifier):
        return joined(resolver.member(owner, short_request) for owner in owners)
    elif qualifier or written.startswith("."):
        found = _at_top(resolver, scope, qualifier, short_request)
    else:
        found = _in_classes(resolver, scope, request) or _at_top(resolver, scope, "", request)
    if found:
        return found
    if request.endswith(AS_TYPE) or qualifier:
        if wish == AS_TYPE[1:] or name.endswith("string"):
            return library(name)
        return resolver.member(FOREIGN[0], short_request)
    return LOST


def _classes(resolver: "Resolver", scope: Symbol, written: str) -> Values:
    found = resolver.settle(resolver.member(Value(SCOPE, scope), written + AS_TYPE)) if written else ()
    return tuple(each for each in found if each.symbol.path or each.arguments)


def _in_classes(resolver: "Resolver", scope: Symbol, request: str) -> Values:
    """Among the members of the classes around, innermost first. After a colon, the scope names a class of this file."""
    space, is_here, place = scope.name.rpartition(":")
    while place:
        if is_here:
            owners = definitions([Symbol(scope.path, place)])
            if resolver.kind(owners[0]) not in TYPES:
                owners = _classes(resolver, Symbol(scope.path, space), place)
        else:
            owners = _classes(resolver, Symbol(scope.path, container(place)), last_name(place))
        for owner in owners:
            if owner.symbol.path and (found := resolver.inherited(Value(INSTANCE, owner.symbol), request)):
                return found
        place = container(place)
    return ()


def _at_top(resolver: "Resolver", scope: Symbol, qualifier: str, request: str) -> Values:
    """Outside any class."""
    found = [(symbol, known) for symbol, known in resolver.anywhere("", last_name(request)) if TEST not in known.flags]
    is_type = request.endswith(AS_TYPE)
    if is_type:
        found = [(symbol, known) for symbol, known in found if known.kind in TYPES]
    if qualifier:
        found = _in_namespace(found, next(iter(resolver.alias(scope.path, USING + qualifier)), qualifier))
    found = _visible(resolver, scope.path, found, is_type)
    if len(found) > 1 and not qualifier:
        found = _nearest(resolver, scope, found)
    values = definitions(symbol for symbol, _ in found)
    if is_type:  # A template comes before its specializations.
        return tuple(sorted(values, key=lambda each: (each.symbol.path != scope.path, "(" in each.symbol.name)))
    return wanted(resolver, values, request)


def _in_namespace(found: _Found, qualifier: str) -> _Found:
    """Failing that, one around it may be inline, or a macro may have opened it."""
    exact = [each for each in found if f".{each[1].space}".endswith(f".{qualifier.lstrip('.')}")]
    inline = [each for each in found if last_name(qualifier) in each[1].space.split(".")]
    return exact or inline or [each for each in found if not each[1].space and "." not in qualifier]


def _visible(resolver: "Resolver", path: str, found: _Found, is_type: bool) -> _Found:
    if all(symbol.path == path for symbol, _ in found) or (is_type and len(found) == 1 and is_header(found[0][0].path)):
        return found
    included = resolver.included(path)
    if visible := [each for each in found if each[0].path in included]:
        return visible
    # A class may be only announced here, and a header may count on what is included before it.
    return [each for each in found if is_header(each[0].path)] if is_type or is_header(path) else []


def _nearest(resolver: "Resolver", scope: Symbol, found: _Found) -> _Found:
    """Those of the innermost namespace around that has any, and of those that the file is `using`. Failing these, an
    argument's namespace may have it, or a header may be `using` one.
    """
    around, used = f"{scope.name.replace(':', '.')}.", resolver.alias(scope.path, USING)
    spaces = [known.space for _, known in found if not known.space or around.startswith(f"{known.space}.")]
    innermost = max(spaces, default=None)
    near = [each for each in found if each[1].space == innermost or MACRO in each[1].flags]
    return near + [each for each in found if last_name(each[1].space) in used and each not in near] or found


def _qualified(symbol: Symbol, known: Definition) -> str:
    return "." + inside(known.space, plain_name(symbol.name))


def _twins(symbol: Symbol, known: Definition, others: _Found) -> _Found:
    """Those that have its full name. After `using namespace`, a definition may leave the start of that out."""
    own = _qualified(symbol, known)
    exact = [each for each in others if _qualified(*each) == own]
    return exact or [each for each in others if own.endswith(_qualified(*each)) and each[1].of]


def nested_elsewhere(resolver: "Resolver", owner: Symbol, name: str) -> Values:
    """A class in a class can be defined outside it."""
    found = resolver.anywhere(last_name(owner.name), name)
    return definitions(symbol for symbol, known in found if known.kind in TYPES and known.of)


def bodies(resolver: "Resolver", declaration: Symbol) -> list[Symbol]:
    known = resolver.definition(declaration)
    if known is None:
        return []

    def can_define_it(symbol: Symbol, other: Definition) -> bool:
        is_linked = symbol.path == declaration.path or FILE_LOCAL not in other.flags
        is_alike = (other.kind in FUNCTIONS) == (known.kind in FUNCTIONS)
        return is_linked and is_alike and DECLARED not in other.flags and MACRO not in other.flags

    name, owner = last_name(declaration.name), last_name(container(declaration.name))
    found = resolver.anywhere(owner, name)
    if known.space and not owner:  # As in `void shop::open() {}`.
        found = found + resolver.anywhere(last_name(known.space), name)
    found = _twins(declaration, known, [each for each in found if can_define_it(*each)])
    symbols = [symbol for symbol, other in found if other.overload == known.overload]
    symbols = symbols or _spelled_otherwise(resolver, declaration, known, found)
    # Each program, such as each test, can have its own.
    own = [each for each in symbols if each.path == resolver.path]
    return own or [each for each in symbols if not is_test_code(each.path)] or symbols


def _spelled_otherwise(resolver: "Resolver", declaration: Symbol, known: Definition, found: _Found) -> list[Symbol]:
    """An alias may stand for a parameter's type. C has no overloads, and may declare no parameters at all."""
    siblings = (
        resolver.definition(each.symbol) for each in resolver.defined(declaration.path, plain_name(declaration.name))
    )
    taken = {sibling.overload for sibling in siblings if sibling and DECLARED in sibling.flags}
    free = [(symbol, other) for symbol, other in found if other.overload not in taken]
    return [s for s, other in free if len(other.parameters) == len(known.parameters) or suffix_of(s.path) == "c"]
