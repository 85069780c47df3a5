"""Check a change, gather context, and draw the code graph from a terminal."""

import argparse
import sys
from pathlib import Path
from typing import Any

from backstay.common.files import decode
from backstay.sync import git
from backstay.sync.roots import git_root

from ...client import Client
from ...output import verbs
from ...output.progress import call_with_progress
from ...output.verbs import Verb, add_verbs
from . import pictures

VERBS = {
    "check": Verb("check_change", ()),
    "context": Verb("code_context", ()),
    "callers": Verb("codegraph_callers", ("symbol",)),
    "impact": Verb("codegraph_impact", ("symbol",)),
    "pin": Verb("pin_baseline", ("name",)),
}
_DEFAULT_PICTURE = Path("backstay-out/graph.html")


def register(commands: Any) -> None:
    add_verbs(commands, VERBS)
    commands.choices["check"].epilog = "--patch takes a file, or - for stdin. Exits 1 when failed, 2 when inconclusive."
    commands.choices["check"].set_defaults(run=check)
    commands.choices["context"].add_argument("words", nargs="*", metavar="TASK", help="omit it for a map")
    commands.choices["context"].set_defaults(run=context)
    parser = commands.add_parser("graph", help="draw the subsystems, or one symbol's surroundings")
    parser.add_argument("symbol", nargs="?", default="", help="omit it for the subsystems")
    parser.add_argument("--depth", type=int, default=2, help="steps around the symbol, 1-4")
    parser.add_argument("--format", choices=("html", "mermaid"), default="html")
    parser.add_argument("-o", "--output", type=Path, help=f"default: {_DEFAULT_PICTURE}, or stdout for Mermaid")
    parser.set_defaults(run=draw)


def check(options: argparse.Namespace) -> int:
    if options.patch:
        options.patch = decode(sys.stdin.buffer.read() if options.patch == "-" else Path(options.patch).read_bytes())
    return verbs.run(options)


def context(options: argparse.Namespace) -> int:
    options.task = options.task or " ".join(options.words)
    return verbs.run(options)


def draw(options: argparse.Namespace) -> None:
    diagram = call_with_progress(Client(), "graphify_picture", {"symbol": options.symbol, "depth": options.depth})
    text = pictures.as_html(diagram) if options.format == "html" else pictures.as_mermaid(diagram)
    if options.output is None and options.format == "mermaid":
        print(text)
        return
    file = (options.output or (git_root(Path.cwd()) or Path()) / _DEFAULT_PICTURE).resolve()
    is_new_folder = not file.parent.exists()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text + "\n", "utf-8")
    _ignore(file.parent if is_new_folder or options.output is None else file)
    print(file)


def _ignore(export: Path) -> None:
    """Keep an export out of git: its folder or, in a folder that holds other things too, the file alone."""
    root = git_root(export.parent)
    if root is None or git.ask(root, "check-ignore", "-q", "--no-index", "--", str(export)) is not None:
        return
    rules = root / ".gitignore"
    old = rules.read_bytes() if rules.exists() else b""
    newline = b"\r\n" if b"\r\n" in old else b"\n"
    name = "".join(f"\\{c}" if c in "*?[]\\ " else c for c in export.relative_to(root).as_posix())
    with rules.open("ab") as file:
        file.write(newline * (old[-1:] not in (b"", b"\n")) + f"/{name}{'/' * export.is_dir()}".encode() + newline)
