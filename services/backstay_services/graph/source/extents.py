"""The exact lines of a definition. The graph keeps one range for a name; its syntax tree has the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..facts import VALUES, last_name
from ..files import suffix_of
from ..graph import Graph
from ..languages import language_for
from ..values import Symbol

if TYPE_CHECKING:
    from tree_sitter import Node

# The grammars' names for nodes that list statements or members.
_CONTAINER = re.compile(
    r"module|program|source_file|translation_unit|compound_statement|object|object_type|interface_type"
    r"|\w*(block|body|body_declarations)|\w*(declaration|statement|spec|enumerator|variant)_list|preproc_(if|el)\w*"
)
_DECORATIONS = ("decorator", "attribute_item")
# Those that can have the name of another in their scope.
_REPEATABLE = re.compile(
    r"(function|class|method)_definition|(function|method|abstract_method)_signature"
    r"|(function|class|interface|type_alias)_declaration"
)
_NAMELESS_SCOPES = ("object", "object_type", "arguments", "arrow_function", "function_expression")
_ABOUT_THE_FILE = re.compile(r"\s*(#!|//!|#.*coding[:=])")
_MAY_FOLLOW = re.compile(rb"[\s;,]*((#|//).*|/\*.*\*/\s*)?")
# Where other languages have such a comment, a space follows its `#`.
_CONDITION = re.compile(r"\s*#(if|endif)(n?def)?\b")
_SHARED = "it shares its lines with other code"
_OVERLOAD = re.compile(r"\s*@(\w+\.)?overload\b")


@dataclass(frozen=True, order=True)
class Extent:
    # It starts with its comments, and its code starts with its decorators.
    start_line: int
    code_line: int
    end_line: int
    # Why these lines cannot be replaced as a whole; empty if they can.
    obstacle: str = ""


def extents(graph: Graph, symbol: Symbol, lines: list[str]) -> list[Extent]:
    """Several where a scope defines the name again, as with a getter and its setter."""
    known, language = graph[symbol], language_for(symbol.path)
    plain = Extent(known.line - known.lines_above, known.line, min(known.end_line, len(lines)))
    if not symbol.name:
        return [replace(plain, obstacle="it is a whole file")]
    if (root := language.syntax(suffix_of(symbol.path), "\n".join(lines))) is None:
        return [replace(plain, obstacle="its language is read too roughly to be sure where it ends")]
    file = _File(root, lines)
    node = _statement(file.first_on(known.line), known.end_line)
    if node.has_error:
        return [replace(plain, obstacle="it does not parse, so its end is not certain")]
    own = file.extent(node)
    if _last_line(node) != known.end_line or node == root or _is_container(node) or _holds_another(graph, symbol, own):
        return [replace(plain, obstacle=_SHARED)]
    others = [] if language.has_overloads else _namesakes(node, last_name(symbol.name))
    nodes = sorted({node, *others}, key=lambda each: each.start_byte)
    return _with_overloads_joined(file, nodes)


class _File:
    def __init__(self, root: "Node", lines: list[str]) -> None:
        self._root = root
        self.lines = lines
        # As the parser saw them. C's reader blanks out comments and some macros.
        row, column = root.start_point
        self._parsed = (b"\n" * row + b" " * column + (root.text or b"")).split(b"\n") + [b""] * len(lines)

    def first_on(self, line: int) -> "Node":
        text = self._parsed[line - 1]
        row, column = line - 1, len(text) - len(text.lstrip())
        return self._root.descendant_for_point_range((row, column), (row, column + 1)) or self._root

    def extent(self, node: "Node") -> Extent:
        start = code = node.start_point[0] + 1
        while start > 1 and (above := self._attached_at(start - 1)):
            start, is_decoration = above
            code = start if is_decoration else code
        end = _last_line(node)
        directives = [found[1] for line in self.lines[start - 1 : end] if (found := _CONDITION.match(line))]
        is_balanced = directives.count("if") == directives.count("endif")
        is_alone = self._starts_its_line(node) and _MAY_FOLLOW.fullmatch(self._after(node)) and is_balanced
        return Extent(start, code, end, "" if is_alone else _SHARED)

    def _attached_at(self, line: int) -> tuple[int, bool] | None:
        """Where the comment or decorator that ends on this line starts, and whether it is a decorator."""
        if not self.lines[line - 1].strip() or _ABOUT_THE_FILE.match(self.lines[line - 1]):
            return None
        if not self._parsed[line - 1].strip():
            return self._blanked_comment(line)
        for node in reversed([token := self.first_on(line), *_ancestors(token)]):
            if node.type in _DECORATIONS or node.type.endswith("comment"):
                is_alone = self._starts_its_line(node) and _MAY_FOLLOW.fullmatch(self._after(node))
                found = node.start_point[0] + 1, node.type in _DECORATIONS
                return found if is_alone and _last_line(node) == line else None
        return None

    def _blanked_comment(self, line: int) -> tuple[int, bool] | None:
        if self.lines[line - 1].rstrip().endswith("*/"):
            line = next((n for n in range(line, 0, -1) if "/*" in self.lines[n - 1]), line)
        is_comment = self.lines[line - 1].lstrip().startswith(("//", "/*")) and not self._parsed[line - 1].strip()
        return (line, False) if is_comment else None

    def _starts_its_line(self, node: "Node") -> bool:
        row, column = node.start_point
        return not self._parsed[row][:column].strip() and b"<script" not in self.lines[row].encode()[:column]

    def _after(self, node: "Node") -> bytes:
        row, column = node.end_point
        return self.lines[row].encode()[column:] if column else b""


def _ancestors(node: "Node") -> Iterator["Node"]:
    while parent := node.parent:
        yield (node := parent)


def _last_line(node: "Node") -> int:
    """Some nodes take in the line feed that ends them."""
    row, column = node.end_point
    return row + 1 if column else row


def _is_container(node: "Node") -> bool:
    is_group = node.type.endswith("_declaration") and any(child.type == "(" for child in node.children)
    return is_group or bool(_CONTAINER.fullmatch(node.type))


def _statement(node: "Node", end_line: int) -> "Node":
    """With what wraps it, such as `export`, decorators or a template's head."""
    while node.parent and not (_is_container(node.parent) and _last_line(node) >= end_line):
        node = node.parent
    return node


def _holds_another(graph: Graph, symbol: Symbol, extent: Extent) -> bool:
    """A body may define names that are not its members, as a method does its class's fields."""
    own, has_body = {symbol, *graph.members(symbol)}, graph[symbol].kind not in VALUES
    others = (graph[each] for each in graph.symbols([symbol.path]) if each not in own)
    return any(
        extent.code_line <= other.line <= extent.end_line
        and not (has_body and (other.line > graph[symbol].line or other.kind in VALUES))
        for other in others
    )


def _is_scope(node: "Node") -> bool:
    return node.type in _NAMELESS_SCOPES or node.child_by_field_name("name") is not None


def _namesakes(statement: "Node", name: str) -> list["Node"]:
    around = list(_ancestors(statement))
    waiting, found = list(next(filter(_is_scope, around), around[-1]).named_children) if around else [], []
    while waiting:
        node = waiting.pop()
        if not _is_scope(node):
            waiting += node.named_children
        elif (
            _REPEATABLE.fullmatch(node.type) and (own := node.child_by_field_name("name")) and own.text == name.encode()
        ):
            found.append(_statement(node, _last_line(node)))
    return found


def _with_overloads_joined(file: _File, nodes: list["Node"]) -> list[Extent]:
    """Signatures that stand directly above a body are one definition with it."""
    joined: list[Extent] = []
    follows_signature = False
    for node in nodes:
        extent = file.extent(node)
        if follows_signature and not "".join(file.lines[joined[-1].end_line : extent.start_line - 1]).strip():
            joined[-1] = replace(joined[-1], end_line=extent.end_line, obstacle=joined[-1].obstacle or extent.obstacle)
        else:
            joined.append(extent)
        is_signature = any(each.type.endswith("_signature") for each in (node, *node.named_children))
        follows_signature = is_signature or any(_OVERLOAD.match(line) for line in _decorators(node))
    return joined


def _decorators(node: "Node") -> list[str]:
    return [(child.text or b"").decode() for child in node.named_children if child.type == "decorator"]
