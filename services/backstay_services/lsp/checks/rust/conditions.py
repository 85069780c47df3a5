"""Which `cfg` attributes stand over a line of Rust, and whether a build meets them."""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

_RUST = Language(tree_sitter_rust.language())
_CFG = re.compile(r"#?\s*!?\s*\[\s*cfg\s*\((.*)\)\s*\]", re.DOTALL)
_TOKEN = re.compile(r'\w+\s*=\s*"[^"]*"|\w+\s*\(|\w+|\)')
_OPERATORS: dict[str, Callable[[list[bool]], bool]] = {"all": all, "any": any, "not": lambda each: not any(each)}
_NOT_ITEMS = ("attribute_item", "line_comment", "block_comment")


@dataclass(frozen=True)
class Gate:
    # From 0.
    lines: range
    condition: str


@functools.lru_cache(256)
def gates_in(text: str) -> list[Gate]:
    if "cfg" not in text:
        return []
    found: list[Gate] = []
    waiting = [Parser(_RUST).parse(text.encode()).root_node]
    while waiting:
        node = waiting.pop()
        children = node.children
        found += _in_macro(children) if node.type == "token_tree" else _among(node, children)
        waiting += [child for child in children if child.child_count and b"cfg" in (child.text or b"")]
    return found


def _condition(node: Node) -> str | None:
    found = _CFG.fullmatch((node.text or b"").decode())
    return " ".join(found[1].split()) if found else None


def _among(parent: Node, children: list[Node]) -> Iterator[Gate]:
    for place, child in enumerate(children):
        if child.type.endswith("attribute_item") and (condition := _condition(child)) is not None:
            items = (each for each in children[place + 1 :] if each.is_named and each.type not in _NOT_ITEMS)
            # The grammar puts the attribute of a match's arm or of a field's value inside it.
            is_inside = child.type.startswith("inner") or parent.type in ("match_arm", "field_initializer")
            last = parent if is_inside else next(items, child)
            yield Gate(range(child.end_point.row + 1, last.end_point.row + 1) or _rows(child, last), condition)


def _in_macro(tokens: list[Node]) -> Iterator[Gate]:
    """An attribute there holds up to the next block or semicolon. In `cfg_if!`, so does its opposite after `else`."""
    earlier: list[str] = []
    for place, token in enumerate(tokens[:-1]):
        rest = tokens[place + 1 :]
        if token.text == b"else" and earlier:
            yield Gate(_rows(token, _end_of_item(rest))[1:], f"not(any({', '.join(earlier)}))")
        elif token.text == b"#" and (condition := _condition(rest[0])) is not None:
            is_branch = tokens[place - 1].text == b"if"
            earlier = [*(earlier if tokens[place - 2].text == b"else" else []), condition] if is_branch else []
            yield Gate(_rows(token, _end_of_item(rest))[1:], condition)


def _end_of_item(tokens: list[Node]) -> Node:
    return next((token for token in tokens if (token.text or b"").startswith((b"{", b";"))), tokens[-1])


def _rows(first: Node, last: Node) -> range:
    return range(first.start_point.row, last.end_point.row + 1)


def holds(condition: str, is_set: Callable[[str], bool]) -> bool:
    """`is_set` is asked about names such as `unix` and `feature="std"`."""
    operators: list[str] = []
    values: list[list[bool]] = [[]]
    for token in _TOKEN.findall(condition):
        if token.endswith("("):
            operators.append(token[:-1].strip())
            values.append([])
        elif token != ")":
            values[-1].append(token == "true" or is_set(re.sub(r"\s*=\s*", "=", token, count=1)))
        elif operators:
            operator, operands = operators.pop(), values.pop()
            values[-1].append(_OPERATORS.get(operator, all)(operands))
    return all(values[0])
