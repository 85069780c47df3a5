"""Takes the declarators and qualified names of C and C++ apart."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from ...readers.base import child_of, parts, text
from .names import CONST

_NOISE = re.compile(r"\b(?:const|volatile|struct|class|enum|union|typename|register|restrict)\b|\w*::|\s")
_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration")
_TEMPLATES = ("template_type", "template_function", "template_method")


@dataclass
class Declarator:
    name: Node | None = None
    # How many times it is a pointer or an array; for a function, its result is.
    depth: int = 0
    # What holds the parameters, if it is a function or a pointer to one.
    function: Node | None = None
    is_pointer_to_function: bool = False
    value: Node | None = None

    @property
    def is_function(self) -> bool:
        return self.function is not None and not self.is_pointer_to_function


def declarator(node: Node | None) -> Declarator:
    found = Declarator()
    while node and node.type.endswith("declarator") and node.type != "structured_binding_declarator":
        if node.type == "init_declarator":
            found.value = node.child_by_field_name("value")
        elif "function" in node.type:
            found.function, found.is_pointer_to_function = node, False
        elif "pointer" in node.type or "array" in node.type:
            found.is_pointer_to_function = found.function is not None
            found.depth += found.function is None
        inner = (each for each in parts(node) if each.type not in ("ms_call_modifier", "attribute_declaration"))
        has_unnamed_part = node.type in (
            "parenthesized_declarator",
            "reference_declarator",
            "attributed_declarator",
            "variadic_declarator",
        )
        node = next(inner, None) if has_unnamed_part else node.child_by_field_name("declarator")
    found.name = node
    if node and (last := segments(node)[-1]) and last.type == "operator_cast":
        found.function = declarator(last.child_by_field_name("declarator")).function
    return found


def segments(name: Node) -> list[Node | None]:
    """Of `a::b<T>::c`. A leading `::` gives None."""
    found: list[Node | None] = []
    while name.type in ("qualified_identifier", "dependent_name", "dependent_type") and parts(name):
        # After a macro that it took for the type, the grammar makes up a `::` between the real type and the name.
        if name.type == "qualified_identifier" and not any(each.is_missing for each in name.children):
            found.append(name.child_by_field_name("scope"))
        name = parts(name)[-1]
    return [*found, name]


def bare(segment: Node | None) -> Node | None:
    """Without its template arguments."""
    return segment.child_by_field_name("name") if segment and segment.type in _TEMPLATES else segment


def spelled(segment: Node | None) -> str:
    if segment and segment.type == "operator_cast":
        return f"operator {_NOISE.sub('', text(segment.child_by_field_name('type')))}".partition("(")[0]
    return "".join(text(bare(segment)).split()).partition("(")[0].replace(".", "")


def parameters(function: Node | None) -> list[Node]:
    listed = parts(function.child_by_field_name("parameters")) if function else []
    return [each for each in listed if each.type in _PARAMETERS and text(each) != "void"]


def gathers(function: Node | None) -> bool:
    return "..." in text(function.child_by_field_name("parameters")) if function else False


def label(function: Node | None) -> str:
    """The parameters' types, spelled so that a declaration and its definition agree."""
    types = []
    for each in parameters(function):
        written = each.child_by_field_name("declarator")
        marks = "*" * declarator(written).depth + "&" * text(written).partition("(")[0].count("&")
        is_const = marks and any(text(part) == "const" for part in each.children)
        words = (_NOISE.sub("", word) for word in re.split(r"(?<=\w)\s+(?=\w)", text(each.child_by_field_name("type"))))
        types.append(("const " if is_const else "") + " ".join(filter(None, words)) + marks)
    if text(child_of(function, "type_qualifier")) == "const":
        types.append(CONST)
    return ", ".join(types)
