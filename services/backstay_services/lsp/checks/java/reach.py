"""The Java files in which a change can cause an error."""

import functools
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from ..model import Change
from .layout import Layout, layout_of

_JAVA = Language(tree_sitter_java.language())
_COMMENTS = ("line_comment", "block_comment")
# The language calls these without naming them.
_CALLED_UNSEEN = ("close", "iterator")


@dataclass(frozen=True)
class _Outline:
    """What other files can see of one. Imported names are spelt out, so an import that only bodies use is no part."""

    # The members that only a file which names them can notice, each after its name.
    members: frozenset[tuple[str, tuple[str, ...]]]
    rest: tuple[str, ...]


@functools.lru_cache(256)
def _outline(text: str) -> _Outline | None:
    """None if it cannot be parsed."""
    root = Parser(_JAVA).parse(text.encode()).root_node
    if root.has_error:
        return None
    imports = [node for node in root.children if node.type == "import_declaration" and "*" not in _text(node)]
    qualified = {_text(node.named_children[-1]).rpartition(".")[2]: _text(node) for node in imports}
    members: set[tuple[str, tuple[str, ...]]] = set()

    def words_of(tops: list[Node]) -> Iterator[str]:
        stack = list(tops)
        while stack:
            node = stack.pop()
            if names := _names_of_member(node, has_lombok="lombok" in text):
                owner = (
                    _text(node.parent.parent.child_by_field_name("name")) if node.parent and node.parent.parent else ""
                )
                signature = (owner, *words_of(node.children))
                members.update((name, signature) for name in names)
            elif node.type in _COMMENTS:
                yield from re.findall("@deprecated", _text(node))
            elif not node.child_count:
                yield qualified.get(_text(node), _text(node))
            elif node.type not in ("block", "constructor_body"):
                stack += node.children

    rest = tuple(words_of([node for node in root.children if node not in imports]))
    return _Outline(frozenset(members), rest)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _has_modifier(node: Node, modifier: str) -> bool:
    return node.children[0].type == "modifiers" and any(each.type == modifier for each in node.children[0].children)


def _names_of_member(node: Node, *, has_lombok: bool) -> list[str]:
    """For a method of a class that is not abstract, or a private field from which nothing is generated."""
    owner = node.parent.parent if node.type in ("method_declaration", "field_declaration") and node.parent else None
    if not owner or owner.type != "class_declaration":
        return []
    if node.type == "method_declaration":
        return [] if _has_modifier(owner, "abstract") else [_text(node.child_by_field_name("name"))]
    declarators = node.children_by_field_name("declarator") if _has_modifier(node, "private") and not has_lombok else []
    return [_text(each.child_by_field_name("name")) for each in declarators]


def affected(change: Change) -> set[str]:
    return change.once("java files affected", lambda: _affected(change))


def _affected(change: Change) -> set[str]:
    old, new = layout_of(change.old), layout_of(change.new)
    found = {path for path in change.changed if path in new.sources}
    # The types of which anything may have changed; and those of which only some members have, with the members.
    reshaped: set[str] = set()
    owners: set[str] = set()
    members: set[str] = set()
    for path in (path for path in change.touched if path.endswith(".java")):
        types = {name for layout in (old, new) if path in layout.sources for name in layout.sources[path].types}
        is_edited = path in change.old and path in change.new
        before, after = (_outline(files.text(path)) if is_edited else None for files in (change.old, change.new))
        if not before or not after or before.rest != after.rest:
            reshaped |= types
        elif names := {name for name, _ in before.members ^ after.members}:
            if names.isdisjoint(_CALLED_UNSEEN):
                owners |= types
            else:
                reshaped |= types
            members |= names
    # A class that mentions none of the members can still owe a method to an interface, and inherit it.
    for path in _users(new, owners):
        source = new.sources[path]
        if any(map(source.mentions, members)) or (source.mentions("extends") and source.mentions("implements")):
            found.add(path)
    for path in change.touched:
        if re.search(r"(^|/)(module-info\.java|package-info\.java|lombok\.config)$", path):
            found.update(each for each in new.sources if each.startswith(posixpath.dirname(path)))
    return found | _users(new, reshaped)


def _users(layout: Layout, types: set[str]) -> set[str]:
    """At any distance, as a file can use a type that it never names: `order.customer().name()`."""
    found: set[str] = set()
    seen = set(types)
    while types:
        fresh = [
            path
            for path, source in layout.sources.items()
            if path not in found and not types.isdisjoint(source.words.split())
        ]
        found.update(fresh)
        types = {name for path in fresh for name in layout.sources[path].types} - seen
        seen |= types
    return found
