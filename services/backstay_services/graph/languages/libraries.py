"""What the methods of a library's containers return, in terms of what the container holds."""

from collections.abc import Mapping

from ..facts import MANY, PARAMETER, TUPLE
from ..values import FOREIGN, LOST, Symbol, Value, Values, argument, function, library

# An item; the container itself; a list of its items, of its keys, of keys with values, of numbers with items.
ITEM, SAME, ITEMS, KEYS, ENTRIES, NUMBERED = "<item>", "<same>", "<items>", "<keys>", "<entries>", "<numbered>"
# What the function that it is given returns; a list of that; its first argument; a list of that.
RETURNED, MAPPED, ARGUMENT, ARGUMENTS = "<returned>", "<mapped>", "<argument>", "<arguments>"
# A list of its items, each with one of its argument's.
ZIPPED = "<zipped>"
# An instance of the class that is its first or second argument.
OF_CLASS = "<of class>"
# Its second type argument; nothing that is known.
SECOND, OTHER = "<second>", "<other>"
# By a method's name, one of the above or the name of a library's type.
Library = Mapping[str, str]
_FREE: Values = (Value(PARAMETER, Symbol("", "free")),)


def methods(names_by_result: Mapping[str, str]) -> Library:
    return {name: gives for gives, names in names_by_result.items() for name in names.split()}


def method_of(container: Value, items: Values, gives: str) -> Values:
    """The method as a value. A function that it is given gets the container's items."""
    if gives in (ARGUMENT, ARGUMENTS):
        return function(_FREE if gives == ARGUMENT else library(MANY, _FREE), _FREE)
    if gives == ZIPPED:
        return function(library(MANY, library(TUPLE, items, _FREE)), library(MANY, _FREE))
    if gives == OF_CLASS:
        return function(_FREE, *[library("Class", _FREE)] * 2)
    keys = argument(container, 0)
    results = {
        ITEM: items,
        SAME: (container,),
        ITEMS: library(MANY, items),
        KEYS: library(MANY, keys),
        ENTRIES: library(MANY, library(TUPLE, keys, items)),
        NUMBERED: library(MANY, library(TUPLE, FOREIGN, items)),
        RETURNED: _FREE,
        MAPPED: library(MANY, _FREE),
        SECOND: argument(container, 1),
        OTHER: LOST,
    }
    callback = function(_FREE, items, items)
    return function(results.get(gives) or library(gives), callback, callback)
