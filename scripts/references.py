"""The generated pages of the manual: tools, settings and commands."""

import importlib
import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

ROOT = Path(__file__).resolve().parent.parent
Json = dict[str, Any]
# `backstay agency staff` is `backstay staff`, and so on.
_SAME_AS_AT_THE_TOP = {("backstay agency", name) for name in ("staff", "models", "board", "doctor")}


def describe_argument(name: str, schema: Json, required: bool) -> str:
    kind = " or ".join(f"`{choice}`" for choice in schema.get("enum", ())) or schema.get("type", "any")
    default = "required" if required else f"`{json.dumps(schema['default'])}`" if "default" in schema else ""
    return f"| `{name}` | {kind} | {default} | {schema.get('description', '')} |"


def tool_reference(tools: list[Json]) -> str:
    lines = ["# Tools", "", "Generated from the .proto files by `make generate`. Hosts list the tools marked ★."]
    for toolset in sorted({tool["toolset"] for tool in tools}):
        lines += ["", f"## {toolset}"]
        for tool in (tool for tool in tools if tool["toolset"] == toolset):
            schema = tool["input_schema"]
            star = " ★" if tool["listed"] else ""
            lines += ["", f"### `{tool['name']}`{star}", "", tool["description"]]
            if schema["properties"]:
                lines += ["", "| Argument | Type | Default | Meaning |", "|---|---|---|---|"]
                lines += [
                    describe_argument(n, s, n in schema.get("required", ())) for n, s in schema["properties"].items()
                ]
            scope = [tool["scope"]] if tool["scope"] else []
            facts = {"Returns": tool["output_schema"].get("properties"), "Also named": tool["aliases"], "Scope": scope}
            lines += ["", " ".join(f"{k}: {', '.join(f'`{n}`' for n in v)}." for k, v in facts.items() if v)]
    return "\n".join(lines).rstrip() + "\n"


def settings_reference() -> str:
    lines = ["# Settings", "", "Generated from each `settings.py` by `make generate`. All are environment variables."]
    for path in sorted(p for top in ("plugin", "gateway", "services") for p in (ROOT / top).rglob("settings.py")):
        module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts[1:]))
        for group in vars(module).values():
            if isinstance(group, type) and group.__module__ == module.__name__ and hasattr(group, "declared"):
                declared = group.declared.values()
                rows = [f"| `{name}` | {f'`{v}`' if v != '' else ''} | {text} |" for name, v, text in declared]
                if rows:
                    lines += [
                        "",
                        f"## {group.__doc__}".rstrip("."),
                        "",
                        "| Name | Default | Meaning |",
                        "|---|---|---|",
                    ]
                    lines += rows
    return "\n".join(lines) + "\n"


def command_reference() -> str:
    from backstay_cli.main import COMMANDS
    from backstay_cli.root import Root

    root = Root(COMMANDS)
    lines = ["# Commands", "", "Generated from the command line by `make generate`. Most commands also take `--json`."]
    for title, names in root.names_by_section().items():
        lines += ["", f"## {title}"]
        for name in names:
            lines += _described(f"backstay {name}", root.get_command(click.Context(root), name))
    return "\n".join(lines) + "\n"


def _described(words: str, command: click.Command | None) -> Iterator[str]:
    if not command or command.hidden:
        return
    context = click.Context(command)
    usage = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    yield from ("", f"### `{' '.join([words, *usage])}`")
    for paragraph in inspect.cleandoc(f"{inspect.cleandoc(command.help or '')}\n\n{command.epilog or ''}").split(
        "\n\n"
    ):
        # click marks a paragraph whose layout matters.
        yield from ("", f"```{paragraph[1:]}\n```" if paragraph.startswith("\b") else paragraph)
    records = [each.get_help_record(context) for each in command.params if isinstance(each, click.Option)]
    if flags := [record for record in records if record and record[0] != "--json"]:
        yield from ("", "| Flag | Meaning |", "|---|---|")
        for flag, meaning in flags:
            yield f"| `{flag.replace('|', ', ')}` | {meaning.replace('|', ', ')} |"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            if (words, name) not in _SAME_AS_AT_THE_TOP:
                yield from _described(f"{words} {name}", command.get_command(context, name))
