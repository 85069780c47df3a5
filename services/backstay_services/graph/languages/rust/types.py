"""Reads Rust's paths, types and patterns."""

from tree_sitter import Node

from ...facts import AS_TYPE, INSTANCE, ITEM, MANY, MEMBER, SCOPE, TUPLE, Chains, either, parameter_key, then
from ...readers.base import ANYTHING, LIBRARY, Handler, child_of, library_type, parts, text
from ...readers.overloading import OverloadingReader
from . import cargo

_NAMES = ("identifier", "type_identifier", "crate", "super", "self", "metavariable")
_PATHS = ("scoped_identifier", "scoped_type_identifier")
_GENERICS = ("generic_type", "generic_type_with_turbofish")
_UNIONS = ("abstract_type", "dynamic_type", "bounded_type", "trait_bounds", "bracketed_type")
_INDIRECT = ("reference_type", "pointer_type", "type_binding", "higher_ranked_trait_bound")
# Bounds that give a value no methods of the repository.
_MARKERS = ("Send", "Sync", "Sized", "Unpin", "Copy", "Clone", "Debug", "fmt::Debug", "?Sized")


def item_key(name: str) -> str:
    """Among a scope's names, for what is no variable."""
    return f"item {name}"


def name_in(node: Node | None) -> str:
    return text(node).removeprefix("r#")


class TypeReader(OverloadingReader):
    def handlers(self) -> dict[str, Handler]:
        return dict.fromkeys(("type_identifier", "scoped_type_identifier", "generic_type"), self._type)

    # Paths

    def _first_name(self, name: str, wanted: str) -> Chains:
        if name == "self":
            return (SCOPE + self.scope.space,)
        if (local := self.lookup(item_key(name))) != (item_key(name),):
            return local
        if name.startswith("$"):
            return self._first_name(cargo.CRATE, wanted) if name == "$crate" else ANYTHING
        return then((SCOPE + self.scope.space,), MEMBER + name + wanted)

    def _path(self, node: Node | None, wanted: str = AS_TYPE, relation: str = "references") -> Chains:
        """What a path names. Without a relation, its last name is not noted as used."""
        if node is None:
            return (SCOPE + self.scope.space,)
        if node.type in _GENERICS:
            generic = self._path(node.child_by_field_name("type"), wanted, relation)
            return self.given(generic, self._type_arguments(node))
        if node.type in _PATHS:
            name = node.child_by_field_name("name") or node
            chains = then(self._path(node.child_by_field_name("path")), MEMBER + name_in(name) + wanted)
        elif node.type in _NAMES:
            name, chains = node, self._first_name(name_in(node), wanted)
        else:
            return self._type(node)
        # A module is imported, and not used.
        if relation and text(name) != "Self" and not (wanted == AS_TYPE and text(name).islower()):
            self.use(name, relation, chains)
        return chains

    # Types

    def _type_arguments(self, node: Node) -> list[Chains]:
        given = parts(node.child_by_field_name("type_arguments"))
        return [self._type(each) for each in given if each.type != "lifetime"]

    def _type(self, node: Node | None) -> Chains:
        """What has this type."""
        if node is None or node.type in ("lifetime", "never_type") or text(node) in _MARKERS:
            return ()
        if text(node) == "_":
            return ANYTHING
        if node.type in (*_NAMES, *_PATHS, *_GENERICS):
            return then(self._path(node), INSTANCE)
        if node.type in _UNIONS:
            return either([self._type(each) for each in parts(node)])
        if node.type in _INDIRECT:
            return self._type(node.child_by_field_name("type"))
        if node.type == "qualified_type":
            return either([self._type(each) for each in parts(node)][:1])
        if node.type == "array_type":
            self.field(node, "length")
            return then(self._type(node.child_by_field_name("element")), MANY)
        if node.type == "tuple_type":
            return self.given(library_type(TUPLE), [self._type(each) for each in parts(node)])
        if node.type == "function_type":
            parameters = [
                self._type(each.child_by_field_name("type") if each.type == "parameter" else each)
                for each in parts(node.child_by_field_name("parameters"))
            ]
            return self.function_value(self._type(node.child_by_field_name("return_type")), parameters)
        if node.type == "primitive_type":
            return library_type(text(node))
        self.visit(node)
        return LIBRARY if node.type == "unit_type" else ANYTHING

    def _bind_type_parameters(self, node: Node, owner: str, positions: list[str] | None = None) -> None:
        """`positions` has the arguments of an `impl`'s type, which say what each stands for in that type."""
        listed = [
            each for each in parts(node.child_by_field_name("type_parameters")) if each.type != "lifetime_parameter"
        ]
        names = [text(each.child_by_field_name("name")) for each in listed]
        order = [*(positions or ()), *names]
        keys = {name: parameter_key(owner, order.index(name)) for name in names}
        self.scope.names |= {item_key(name): self.type_parameter(key) for name, key in keys.items()}
        bounds: dict[str, Chains] = {}
        for each in (*listed, *parts(child_of(node, "where_clause"))):
            name = text(each.child_by_field_name("name") or each.child_by_field_name("left"))
            own = self._type(each.child_by_field_name("bounds")) or self._type(each.child_by_field_name("default_type"))
            bounds[name] = either([bounds.get(name, ()), own])
            if name in keys:
                self.scope.names[item_key(name)] = self.type_parameter(keys[name], bounds[name])
            elif name.isidentifier() and name != "Self" and (outer := self.lookup(item_key(name))) != (item_key(name),):
                self.scope.names[item_key(name)] = either([outer, bounds[name]])

    # Patterns

    def _bind(self, pattern: Node | None, value: Chains) -> None:
        if pattern is None:
            return
        if pattern.type in ("identifier", "self") and not text(pattern)[:1].isupper():
            self.scope.names[name_in(pattern)] = value or ANYTHING
        elif pattern.type in ("identifier", "scoped_identifier"):
            self._path(pattern, "")
        elif pattern.type == "tuple_pattern":
            self._bind_in_order(pattern.children, value)
        elif pattern.type == "tuple_struct_pattern":
            self._bind_variant(pattern, value)
        elif pattern.type == "struct_pattern":
            owner = self._path(pattern.child_by_field_name("type"), "")
            for each in parts(pattern)[1:]:
                if name := each.child_by_field_name("name"):
                    self.use(name, "references", held := then(owner, MEMBER + name_in(name)))
                    if inner := each.child_by_field_name("pattern"):
                        self._bind(inner, held)
                    else:
                        self.scope.names[name_in(name)] = held
        else:
            for each in parts(pattern):
                self._bind(each, then(value, ITEM) if pattern.type == "slice_pattern" else value)

    def _bind_variant(self, pattern: Node, value: Chains) -> None:
        variant = pattern.child_by_field_name("type")
        if text(variant) in ("Some", "Ok", "Err"):
            for each in parts(pattern)[1:]:
                self._bind(each, then(value, MEMBER + "1" if text(variant) == "Err" else ITEM))
        else:
            self._bind_in_order(pattern.children[1:], self._path(variant, ""))

    def _bind_in_order(self, pieces: list[Node], whole: Chains) -> None:
        position = 0
        for piece in pieces:
            if piece.type == ",":
                position += 1
            elif piece.type == "remaining_field_pattern":
                whole = ANYTHING
            elif piece.is_named:
                self._bind(piece, then(whole, f"{MEMBER}{position}"))
