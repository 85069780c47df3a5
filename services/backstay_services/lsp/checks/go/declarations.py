"""Whether an edit of a Go file can matter to the packages that import it. Most edits cannot, and they cost the most."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from ...go_builds import written_constraint

_GO = Language(tree_sitter_go.language())
_FUNCTIONS = ("function_declaration", "method_declaration")
# Importers reach these only by name, so none can be using a new one. A method can arrive through an embedded field.
_NAMED = ("function_declaration", "type_declaration", "var_declaration", "const_declaration")
# vet learns from its body whether such a function wraps Printf, and then checks the calls of it.
_MAY_WRAP_PRINTF = re.compile(r"\.\.\.\s*(any\b|interface\s*\{\s*\})")


class _Declaration(NamedTuple):
    kind: str
    text: str


def can_affect_importers(old: str, new: str, is_local: Callable[[str], bool]) -> bool:
    """`is_local` tells an import of the repository's own, which could close a cycle through another's tests."""
    before, after = (Parser(_GO).parse(text.encode()).root_node for text in (old, new))
    if before.has_error or after.has_error or written_constraint(old) != written_constraint(new) or '"C"' in new:
        return True
    were, are = set(_declarations(before)), set(_declarations(after))
    for added in are - were:
        if added.kind not in (*_NAMED, "import_spec"):
            return True
        if added.kind == "import_spec" and is_local(re.split('["`]', added.text)[1]):
            return True
    return not were <= are


def _declarations(parent: Node) -> Iterator[_Declaration]:
    for node in parent.named_children:
        text, body = node.text or b"", node.child_by_field_name("body")
        if node.type in ("import_declaration", "import_spec_list"):
            yield from _declarations(node)
        elif node.type in _FUNCTIONS and body:
            header = text[: body.start_byte - node.start_byte].decode()
            yield _Declaration(node.type, text.decode() if _MAY_WRAP_PRINTF.search(header) else header)
        elif node.type != "comment" or text.startswith(b"//go:"):
            yield _Declaration(node.type, text.decode())
