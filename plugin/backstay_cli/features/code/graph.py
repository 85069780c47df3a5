"""`graph`: writes a picture of the code graph."""

from pathlib import Path

import click

from backstay.sync import git
from backstay.sync.roots import git_root

from ...output.options import open_client
from ...output.progress import call_with_progress
from . import pictures

_DEFAULT_PICTURE = Path("backstay-out/graph.html")


@click.command()
@click.argument("symbol", default="")
@click.option("--depth", default=2, help="Steps around the symbol, 1-4.")
@click.option("--format", "form", type=click.Choice(["html", "mermaid"]), default="html", help="Default: html.")
@click.option("-o", "--output", type=Path, metavar="FILE", help=f"Default: {_DEFAULT_PICTURE}, or stdout for Mermaid.")
def graph(symbol: str, depth: int, form: str, output: Path | None) -> None:
    """Draw the repository's subsystems, or the surroundings of one symbol."""
    diagram = call_with_progress(open_client(), "graphify_picture", {"symbol": symbol, "depth": depth})
    text = pictures.as_html(diagram) if form == "html" else pictures.as_mermaid(diagram)
    if output is None and form == "mermaid":
        print(text)
        return
    file = (output or (git_root(Path.cwd()) or Path()) / _DEFAULT_PICTURE).resolve()
    is_new_folder = not file.parent.exists()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text + "\n", "utf-8")
    _ignore(file.parent if is_new_folder or output is None else file)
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
    rule = f"/{name}/" if export.is_dir() else f"/{name}"
    with rules.open("ab") as file:
        if old and not old.endswith(b"\n"):
            file.write(newline)
        file.write(rule.encode() + newline)
