"""Reads every other language with graphify's extractors. They drop the details of imports."""

import re
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from backstay.common.catalog import Json

from ..facts import (
    DEFINED,
    IMPORT,
    INSTANCE,
    MEMBER,
    UNKNOWN,
    WORD,
    Chains,
    Definition,
    Facts,
    Import,
    container,
    inside,
    last_name,
    then,
)
from .base import checksum

_RELATIONS = {"inherits": "inherits", "implements": "inherits", "embeds": "inherits", "mixes_in": "inherits"}
_RELATIONS |= {"calls": "calls", "references": "references", "uses": "references", "instantiates": "calls"}
_TYPE_KEYWORD = re.compile(r"\b(class|struct|interface|trait|enum|record|object|module|defmodule|type|impl|protocol)\b")
_ANNOTATION = re.compile(r'\s*(?:@(?!interface)([\w.]+(?:\((?:"[^"\n]*"|[^()"]|\([^()]*\))*\))?)|#\[([^\]]*)\])')
_LONGEST_HEADER = 30


def _line(item: Json) -> int:
    return int(found.group()) if (found := re.search(r"\d+", str(item.get("source_location")))) else 1


def _extract(suffix: str, text: str) -> Json:
    try:
        from graphify.extract import _get_extractor
    except ImportError:
        return {"error": "graphify does not run on this version of Python"}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "source." + {"hh": "hpp", "hxx": "hpp", "sc": "scala"}.get(suffix, suffix))
        path.write_text(text, "utf-8", "replace")
        try:
            return dict(_get_extractor(path)(path))
        except Exception as error:  # Some forty extractors, each with its own ways to fail.
            return {"error": type(error).__name__}


class OtherReader:
    def __init__(self, facts: Facts, suffix: str, text: str, imports: Iterable[Import], space: str) -> None:
        self._facts = facts
        self._imports = imports
        self._space = space
        self._text = text
        self._lines = text.split("\n")
        self._found = _extract(suffix, text)
        self._nodes: dict[str, Json] = {node["id"]: node for node in self._found.get("nodes", ())}
        self._edges: list[Json] = self._found.get("edges", [])
        self._owners = {e["target"]: e["source"] for e in self._edges if e["relation"] == "method"}
        # By graphify's id.
        self._names: dict[str, str] = {}

    def read(self) -> None:
        if error := self._found.get("error"):
            self._facts.problem = f"not read: {str(error)[:120]}"
        elif self._found.get("parse_errors"):
            self._facts.problem = "partly read: does not parse"
        self._read_imports()
        for key, node in self._nodes.items():
            is_code = node.get("source_file") and node.get("file_type", "code") == "code"
            if is_code and not node["label"].startswith("source.") and self._label(key):
                self._define(key, node)
        for edge in self._edges:
            if (relation := _RELATIONS.get(edge["relation"])) and self._label(edge["target"]):
                own = self._names.get(edge["target"])
                self._use(edge["source"], edge, relation, (DEFINED + own if own else self._label(edge["target"]),))
        for call in self._found.get("raw_calls", ()):
            if words := WORD.findall(str(call.get("callee", ""))):
                self._use(call.get("caller_nid", ""), call, "calls", self._callee(call, words[-1]))

    def _label(self, key: str) -> str:
        label = self._nodes.get(key, {}).get("label", "")
        return ".".join(WORD.findall(re.split(r"[(<]", label)[0])[-2:])

    def _define(self, key: str, node: Json) -> None:
        name = self._names[key] = inside(last_name(self._label(self._owners.get(key, ""))), self._label(key))
        first = min(_line(node), len(self._lines))
        head, decorators = "\n".join(self._lines[first - 1 : first + _LONGEST_HEADER]), []
        if first > 1 and (above := _ANNOTATION.fullmatch(self._lines[first - 2])):
            decorators.append(above[1] or above[2])
        line = first
        while annotation := _ANNOTATION.match(head):
            decorators.append(" ".join((annotation[1] or annotation[2]).split()))
            rest = head[annotation.end() :].lstrip()
            line, head = line + head.count("\n") - rest.count("\n"), rest
        header = " ".join(re.split(r"[{;]|(?<![(,])\n(?!\s*\))", head)[0].split())
        end = self._end_of(line)
        body = "\n".join(self._lines[first - 1 : end])
        if node["label"].endswith(")") or (node.get("_callable") and not node.get("_callable_class")):
            kind, visible = "method" if "." in name else "function", header
        else:
            kind, visible = "class" if node.get("_callable_class") or _TYPE_KEYWORD.search(header) else "variable", body
        exported = bool(re.match(r"pub(lic)?\b", header))
        mark, whole = checksum(visible), zlib.crc32(body.encode(errors="replace"))
        definition = Definition(kind, line, end, header[:240], tuple(decorators), (), (), exported, mark, mark, whole)
        self._facts.definitions.setdefault(name, definition._replace(space=self._space))

    def _end_of(self, line: int) -> int:
        """graphify gives no ends. A definition ends where the indentation returns to its own."""

        def indent(number: int) -> int:
            return len(self._lines[number - 1]) - len(self._lines[number - 1].lstrip())

        end = line
        for number in range(line + 1, len(self._lines) + 1):
            text = self._lines[number - 1].strip()
            if text and indent(number) <= indent(line) and not re.match(r"[{)#]|(public|private|protected):", text):
                return number if indent(number) == indent(line) and re.match(r"}|end\b", text) else end
            end = number if text else end
        return end

    def _use(self, key: str, item: Json, relation: str, chains: Chains) -> None:
        owner = self._names.get(key, "")
        carrier = owner if relation != "calls" else ""
        self._facts.uses += [(owner, _line(item), relation, chain, carrier) for chain in chains]
        if relation == "inherits" and owner:
            known = self._facts.definitions[owner]
            self._facts.definitions[owner] = known._replace(bases=known.bases + chains)

    def _callee(self, call: Json, name: str) -> Chains:
        own_class = container(self._names.get(call.get("caller_nid", ""), ""))
        own = then((DEFINED + own_class,), INSTANCE) if own_class else ()
        receiver = last_name(str(call.get("receiver") or call.get("scope_qualifier") or "").replace("::", "."))
        if typed := WORD.findall(str(call.get("receiver_type") or "")):
            start = then((typed[-1],), INSTANCE)
        elif receiver in ("this", "self", "Self", "$this", "super"):
            start = own or (UNKNOWN,)
        elif WORD.fullmatch(receiver) and (receiver[0].isupper() or call.get("is_scoped_call")):
            start = (receiver,)
        elif call.get("is_member_call"):
            start = (UNKNOWN,)
        else:
            # In most languages a bare call may mean a method of the caller's own class.
            return (name, *then(own, MEMBER + name))
        return then(start, MEMBER + name)

    def _read_imports(self) -> None:
        for offset, key, module, member in self._imports:
            chains: Chains = (IMPORT + module,)
            if module != ".":
                self._facts.uses.append(("", self._text.count("\n", 0, offset) + 1, "imports", chains[0], ""))
            chains = then(chains, MEMBER + member) if member else chains
            self._facts.aliases[key] = self._facts.aliases.get(key, ()) + chains
