"""Write every generated file: protobuf code, the tool catalog and its types, the references, dashboards and chart.

With --check, write nothing and fail if a committed file differs.
"""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import chart
import dashboards
import references
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor, MethodDescriptor
from grpc_tools import protoc
from signatures import Signatures

ROOT = Path(__file__).resolve().parent.parent
CODE = ROOT / "proto/backstay_proto/v1"
CATALOG = ROOT / "plugin/backstay/common/tools"
API = ROOT / "plugin/backstay/common/api.py"
DIALECTS = ROOT / "plugin/backstay/hooks/dialects"
CODEX_SERVERS = ROOT / "plugin/.codex-plugin/mcp.json"
JSON_TYPES = {
    FieldDescriptor.CPPTYPE_STRING: "string",
    FieldDescriptor.CPPTYPE_BOOL: "boolean",
    FieldDescriptor.CPPTYPE_DOUBLE: "number",
    FieldDescriptor.CPPTYPE_FLOAT: "number",
}
Json = dict[str, Any]


def compile_protos(out: Path) -> descriptor_pb2.FileDescriptorSet:
    includes = [f"-I{ROOT / 'proto'}", f"-I{files('grpc_tools') / '_proto'}"]
    outputs = [f"--python_out={out}", f"--pyi_out={out}", f"--descriptor_set_out={out / 'set'}"]
    sources = sorted(map(str, CODE.glob("*.proto")))
    if protoc.main(["protoc", *includes, *outputs, "--include_source_info", "--include_imports", *sources]):
        sys.exit("protoc failed")
    return descriptor_pb2.FileDescriptorSet.FromString((out / "set").read_bytes())


def read_comments(file: descriptor_pb2.FileDescriptorProto) -> Iterator[tuple[str, str]]:
    """Pair full names with their comments, which generated modules drop."""
    for location in file.source_code_info.location:
        if location.leading_comments:
            node: Any = file
            names = [file.package]
            for number, index in zip(location.path[::2], location.path[1::2], strict=False):
                node = getattr(node, node.DESCRIPTOR.fields_by_number[number].name)[index]
                names.append(node.name)
            yield ".".join(names), " ".join(location.leading_comments.split())


class Catalog:
    def __init__(self, descriptors: descriptor_pb2.FileDescriptorSet) -> None:
        self.pool = descriptor_pool.DescriptorPool()
        self.comments: dict[str, str] = {}
        self.file_names = [file.name for file in descriptors.file]
        for file in descriptors.file:
            self.pool.Add(file)
            self.comments.update(read_comments(file) if file.package.startswith("backstay") else ())

    def option(self, owner: MethodDescriptor | FieldDescriptor, name: str) -> Any:
        extension = self.pool.FindExtensionByName(f"backstay_proto.v1.{name}")
        options = message_factory.GetMessageClass(extension.containing_type)
        return options.FromString(owner.GetOptions().SerializeToString()).Extensions[extension]

    def enum_name(self, enum: str, number: int) -> str:
        name = self.pool.FindEnumTypeByName(f"backstay_proto.v1.{enum}").values_by_number[number].name
        return name.split("_", len(re.findall("[A-Z]", enum)))[-1].lower()

    def value_schema(self, field: FieldDescriptor) -> Json:
        if field.message_type is None:
            return {"type": JSON_TYPES.get(field.cpp_type, "integer")}
        if field.message_type.full_name == "google.protobuf.Struct":
            return {"type": "object"}
        if field.message_type.full_name == "google.protobuf.Value":
            return {}
        return self.schema(field.message_type)

    def field_schema(self, field: FieldDescriptor) -> Json:
        argument = self.option(field, "arg")
        if field.message_type and field.message_type.GetOptions().map_entry:
            values = self.value_schema(field.message_type.fields_by_name["value"])
            schema: Json = {"type": "object", "additionalProperties": values}
        else:
            schema = self.value_schema(field) | ({"enum": list(argument.choices)} if argument.choices else {})
            schema = {"type": "array", "items": schema} if field.is_repeated else schema
        if comment := self.comments.get(field.full_name):
            schema["description"] = comment
        if argument.default:
            schema["default"] = argument.default if schema["type"] == "string" else json.loads(argument.default)
        for bound, keyword in (("min", "minimum"), ("max", "maximum")):
            if argument.HasField(bound):
                schema[keyword] = getattr(argument, bound)
        return schema

    def schema(self, message: Descriptor) -> Json:
        if message.full_name == "google.protobuf.Struct":
            return {"type": "object"}
        fields = [f for f in message.fields if not (f.message_type and f.message_type.name == "Tree")]
        fields = [field for field in fields if not self.option(field, "arg").hidden]
        required = [field.name for field in fields if self.option(field, "arg").required]
        schema = {"type": "object", "properties": {field.name: self.field_schema(field) for field in fields}}
        return schema | ({"required": required} if required else {})

    def entry(self, method: MethodDescriptor) -> Json:
        tool = self.option(method, "tool")
        arguments = {field.name: self.option(field, "arg") for field in method.input_type.fields}
        return {
            "name": tool.name,
            "description": self.comments[method.full_name],
            "aliases": list(tool.aliases),
            **{key: getattr(tool, key) for key in ("toolset", "scope", "read_only", "listed")},
            **{key: getattr(tool, key) for key in ("needs_approval", "warms_up", "via_client")},
            "service": method.containing_service.name.removesuffix("Service").lower(),
            "method": method.name,
            "runs_on": self.enum_name("RunsOn", tool.runs_on) if tool.runs_on else "service",
            "needs": [self.enum_name("Need", need) for need in tool.needs],
            "roles": {name: self.enum_name("Role", arg.role) for name, arg in arguments.items() if arg.role},
            "argument_aliases": {alias: name for name, arg in arguments.items() for alias in arg.aliases},
            "hidden": {f.name: self.field_schema(f) for f in method.input_type.fields if arguments[f.name].hidden},
            "input_schema": self.schema(method.input_type),
            "output_schema": self.schema(method.output_type),
        }

    def methods(self) -> list[MethodDescriptor]:
        services = [s for name in self.file_names for s in self.pool.FindFileByName(name).services_by_name.values()]
        return [method for service in services for method in service.methods if self.option(method, "tool").name]

    def tools(self) -> list[Json]:
        return [self.entry(method) for method in self.methods()]

    def signatures(self) -> Signatures:
        signatures = Signatures(self.option)
        for method in self.methods():
            signatures.add(self.option(method, "tool").name, method.input_type, method.output_type)
        return signatures


def catalog_index(tools: list[Json]) -> str:
    keys = ("toolset", "listed", "aliases", "service", "runs_on", "warms_up")
    lines = [f'  "{tool["name"]}": {json.dumps({key: tool[key] for key in keys})}' for tool in tools]
    return "{\n" + ",\n".join(sorted(lines)) + "\n}\n"


def dialect_table() -> str:
    """Written out, so that the type checker holds each dialect to the protocol and a hook imports only its own."""
    lines = ['"""One module for each host that runs hooks. This table is generated by `make generate`."""', ""]
    lines += ["TYPE_CHECKING = False", "if TYPE_CHECKING:", "    from ..dialect import Dialect", "", ""]
    lines.append('def dialect_of(host: str) -> "Dialect":')
    hosts = sorted(path.stem for path in DIALECTS.glob("[a-z]*.py"))
    for host in hosts:
        lines += [f'    if host == "{host}":', f"        from . import {host}", "", f"        return {host}"]
    lines.append(f'    raise ValueError(f"{{host!r}} is not one of {", ".join(hosts)}")')
    return "\n".join(lines) + "\n"


def with_variables(manifest: Path) -> str:
    """The Codex plugin passes on the same settings as `backstay connect codex` does."""
    from backstay_cli.hosts.codex import PASSED_ON

    servers = json.loads(manifest.read_bytes())
    servers["mcpServers"]["backstay"]["env_vars"] = PASSED_ON
    return json.dumps(servers, indent=2) + "\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        catalog = Catalog(compile_protos(Path(folder)))
        wanted = {CODE / path.name: path.read_text("utf-8") for path in Path(folder).rglob("*_pb2.py*")}
    tools, signatures = catalog.tools(), catalog.signatures()
    wanted[API], wanted[API.with_suffix(".pyi")] = signatures.module(), signatures.stub()
    wanted[DIALECTS / "__init__.py"] = dialect_table()
    for tool in tools:
        wanted[CATALOG / f"{tool['name']}.json"] = json.dumps(tool, indent=2) + "\n"
    wanted[CATALOG.with_suffix(".json")] = catalog_index(tools)
    wanted[ROOT / "docs/reference/tools.md"] = references.tool_reference(tools)
    wanted[ROOT / "docs/reference/settings.md"] = references.settings_reference()
    wanted[ROOT / "docs/reference/benchmarks.svg"] = chart.draw(
        (ROOT / "docs/reference/benchmarks.md").read_text("utf-8")
    )
    wanted[ROOT / "docs/reference/commands.md"] = references.command_reference()
    wanted[CODEX_SERVERS] = with_variables(CODEX_SERVERS)
    for name in dashboards.DASHBOARDS:
        wanted[ROOT / f"deploy/grafana/dashboards/{name}.json"] = dashboards.as_json(name)

    stale = [path for path in (*CODE.glob("*_pb2.py*"), *CATALOG.glob("*.json")) if path not in wanted]
    changed = [path for path, text in wanted.items() if not path.exists() or path.read_text("utf-8") != text]
    if "--check" in sys.argv and (stale or changed):
        sys.exit(f"Run `make generate`; out of date: {', '.join(str(p.relative_to(ROOT)) for p in stale + changed)}")
    for path in stale:
        path.unlink()
    for path in changed:
        path.write_text(wanted[path], "utf-8")


if __name__ == "__main__":
    main()
