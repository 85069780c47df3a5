"""The little of Java's library that is needed to follow a value through a container, and to choose an overload."""

import re

from ...facts import AS_TYPE, CALLABLE, MANY
from ...values import FOREIGN, Value, Values, argument, function, library
from ..language import NO_FIT
from ..libraries import (
    ARGUMENT,
    ARGUMENTS,
    ENTRIES,
    ITEM,
    ITEMS,
    KEYS,
    MAPPED,
    OF_CLASS,
    OTHER,
    RETURNED,
    SAME,
    methods,
)

# Of containers.
METHODS = methods(
    {
        ITEM: "get getFirst getLast getOrDefault remove removeFirst removeLast next previous nextElement peek "
        "peekFirst peekLast poll pollFirst pollLast pop take element first last set put orElse orElseGet orElseThrow "
        "computeIfAbsent join",
        SAME: "subList clone reversed",
        ITEMS: "values iterator listIterator descendingIterator stream parallelStream filter sorted distinct limit "
        "skip findFirst findAny min max toList toArray collect",
        KEYS: "keySet",
        ENTRIES: "entrySet",
        MAPPED: "map",
        RETURNED: "flatMap",
        OTHER: "forEach forEachRemaining ifPresent removeIf sort anyMatch allMatch noneMatch mapToInt mapToLong",
    }
)
_OF_ANYTHING = methods(
    {
        "String": "toString substring trim strip toLowerCase toUpperCase replace replaceAll replaceFirst concat "
        "repeat format name getName getSimpleName getMessage getProperty group readLine toHexString toPlainString "
        "toExternalForm",
        "int": "size length hashCode indexOf lastIndexOf compareTo ordinal intValue parseInt codePointAt",
        "long": "longValue parseLong currentTimeMillis nanoTime",
        "double": "doubleValue parseDouble",
        "float": "floatValue parseFloat",
        "char": "charAt",
        "boolean": "equals equalsIgnoreCase isEmpty contains containsKey startsWith endsWith matches hasNext "
        "isPresent booleanValue parseBoolean",
        "Class": "getClass",
        "Object": "getObject invoke newInstance",
        "CharSequence": "subSequence",
        "List": "emptyList",
        "Set": "emptySet",
        "Map": "emptyMap singletonMap",
        "InputStream": "getResourceAsStream getInputStream openStream",
        "Path": "toPath",
        "File": "toFile",
        MANY: "getBytes toCharArray toByteArray readAllBytes split",
        OF_CLASS: "mock assertThrows assertInstanceOf getAnnotation getBean readValue fromJson",
        ARGUMENT: "requireNonNull unmodifiableList unmodifiableSet unmodifiableMap unmodifiableCollection",
        ARGUMENTS: "asList singleton singletonList ofNullable",
    }
)
_OF_THEIR_OWN_CLASS = ("valueOf", "append", "compile", "forName", "getInstance", "now")
CALLING_METHODS = ("apply", "accept", "test", "get", "call", "compare")
_BOXES = {"Boolean": "boolean", "Character": "char", "Byte": "byte", "Short": "short", "Integer": "int"}
_BOXES |= {"Long": "long", "Float": "float", "Double": "double"}
PRIMITIVES = {primitive: box for box, primitive in _BOXES.items()}
_WIDENING = ("byte", "short", "char", "int", "long", "float", "double")
# By a type, a pattern for those that extend it. Most others end in the name of what they extend.
_HEIRS = {
    "Number": r"Byte|Short|Integer|Long|Float|Double|Big(Integer|Decimal)|Atomic(Integer|Long)",
    "CharSequence": r"String(Builder|Buffer)?|CharBuffer",
    "Appendable": r"String(Builder|Buffer)|\w*Writer|PrintStream",
    "Collection": r"\w*(List|Set|Queue|Deque)|Vector|Stack|\*",
    "Iterable": r"\w*(List|Set|Queue|Deque|Collection)|Vector|Stack|\*",
    "Map": r"Properties|Hashtable",
    "Throwable": r"\w*(Exception|Error)",
    "OutputStream": r"PrintStream",
}
_COST_OF_BOXING = 3
COST_AS_OBJECT = 7
# A library's type may extend any other that is not final.
COST_IF_UNSURE = 30
# No type argument has this position.
_NO_RESULT = -9
# By functional interface, the positions of the type arguments that are its result and its parameters.
_FUNCTIONAL = {
    "Function": (1, 0),
    "BiFunction": (2, 0, 1),
    "Consumer": (_NO_RESULT, 0),
    "BiConsumer": (_NO_RESULT, 0, 1),
    "Predicate": (_NO_RESULT, 0),
    "BiPredicate": (_NO_RESULT, 0, 1),
    "Supplier": (0,),
    "Callable": (0,),
    "UnaryOperator": (0, 0),
    "BinaryOperator": (0, 0, 0),
    "Comparator": (_NO_RESULT, 0, 0),
    "Runnable": (_NO_RESULT,),
}


def result_of(receiver: Value, method: str) -> str:
    name = receiver.library_name
    if name and method in _OF_THEIR_OWN_CLASS:
        return name
    if name.startswith("Big") and method in ("add", "subtract", "multiply", "divide", "negate", "abs"):
        return name
    if method == "of" and name in ("List", "Set", "Stream", "Optional"):
        return ARGUMENTS
    return (METHODS.get(method, "") if receiver.arguments else "") or _OF_ANYTHING.get(method, "")


def field(owner: Value, name: str, request: str) -> Values:
    """A class in a class, or a constant."""
    if request.endswith(AS_TYPE):
        return library(name)
    if owner.library_name in _BOXES:
        return library(owner.library_name if name in ("TRUE", "FALSE") else _BOXES[owner.library_name])
    if owner.library_name == "StandardCharsets":
        return library("Charset")
    return library(owner.library_name) if owner.library_name.startswith("Big") else FOREIGN


def as_function(value: Value) -> Values:
    positions = _FUNCTIONAL.get(value.library_name)
    return function(*(argument(value, position) for position in positions)) if positions else ()


def cost(given: str, declared: str) -> float:
    """By the names of two of the library's types; "" for one that is not known."""
    if given == declared or not given or not declared:
        return 0
    if given == "null":
        if declared in PRIMITIVES:
            return NO_FIT
        return COST_AS_OBJECT if declared == "Object" else 1
    if declared in PRIMITIVES:
        if given in _BOXES:
            return COST_AS_OBJECT + 1 + cost(_BOXES[given], declared)
        is_wider = {given, declared} <= {*_WIDENING} and _WIDENING.index(given) < _WIDENING.index(declared)
        return 1 + _WIDENING.index(declared) / 10 if is_wider and declared != "char" else NO_FIT
    if given in PRIMITIVES:
        return _COST_OF_BOXING + cost(PRIMITIVES[given], declared)
    if declared == "Object":
        return NO_FIT if given == CALLABLE else COST_AS_OBJECT
    if re.fullmatch(_HEIRS.get(declared, ""), given) or (given.endswith(declared) and declared not in _BOXES):
        return 2 if declared in ("Throwable", "Iterable") else 1
    is_final = {given, declared} & {*_BOXES, "String", MANY} or given == "Object"
    return NO_FIT if is_final else COST_IF_UNSURE
