"""Lays out our part of the status bar. It reads only what it is given, so drawing never waits."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

# A style class of prompt_toolkit, and a text.
Fragment = tuple[str, str]
_STRONG, _DIM, _GOOD, _BAD = (f"class:status-bar-{name}" for name in ("strong", "dim", "good", "bad"))
# Hermes's own layouts change at these widths.
_MEDIUM, _WIDE = 52, 76
_GAUGE = re.compile(r"\[[█░]+\]")
_ICONS = {"LSP": "🔧", "Effect": "⚡", "Graph": "🕸️", "Semble": "🔍", "Memory": "🧠", "Web": "🌐", "Team": "🤝"}
_ALWAYS_NAMED = ("LSP", "Effect", "Graph", "Semble")
_OTHER = "🧰"
_GROUPS = {
    "lsp": "LSP",
    **dict.fromkeys(("graphify", "codegraph", "cgc"), "Graph"),
    **dict.fromkeys(("tdai", "vault", "cross_memory"), "Memory"),
    **dict.fromkeys(("agency", "orch", "orchestra", "agents"), "Team"),
    "browser": "Web",
}


@dataclass
class Readings:
    uses: Counter[str] = field(default_factory=Counter)
    tokens_per_second: float = 0.0
    is_moa: bool = False
    # An entry for each reference model that is thinking.
    references: list[None] = field(default_factory=list)
    # The services that are down, or `stack`; None until it is known.
    down: list[str] | None = None
    tokens_saved: int = 0

    def count(self, toolset: str) -> None:
        # Replaced, not changed, as another thread may be drawing it.
        self.uses = self.uses + Counter([_GROUPS.get(toolset) or toolset.partition("_")[0].title()])


def extended(own: list[Fragment], readings: Readings, width: int, measure: Callable[[str], int]) -> list[Fragment]:
    """Hermes's fragments, and then the fullest form of ours that fits."""
    separator = (_DIM, "│ " if width >= _WIDE else "· ")
    # Hermes's own part can fill 80 columns. Its gauge says no more than the percentage beside it.
    gauge = next((at for at, (_, text) in enumerate(own) if _GAUGE.fullmatch(text)), len(own))
    for form in _forms(readings, width) if own else ():
        ours = [part for style, text in form if text for part in (separator, (style, f"{text} "))]
        for fragments in (own + ours, own[:gauge] + own[gauge + 2 :] + ours):
            # Terminals disagree on the width of some emoji, so a column is left over.
            if sum(measure(text) for _, text in fragments) < width:
                return fragments
    return own


def _forms(readings: Readings, width: int) -> Iterator[list[Fragment]]:
    """From the fullest to the shortest. A fault is the last thing to go."""
    uses, down = readings.uses, readings.down
    icons = {name: _ICONS.get(name, _OTHER) for name in (*_ALWAYS_NAMED, *uses)}
    role = _role(readings)
    speed = (_DIM, f"{readings.tokens_per_second:.1f} t/s" if readings.tokens_per_second else "")
    saved = _compact(readings.tokens_saved) if readings.tokens_saved > 0 else ""
    mark = (_BAD, "✗") if down else (_GOOD, "" if down is None else "●")
    health = (_GOOD, f"{mark[1]} {saved} saved".lstrip()) if saved else mark
    health = (_BAD, f"✗ {', '.join(down)} down") if down else health
    counts = (_STRONG, " ".join(f"{icons[name]}{uses[name]}" for name in icons if uses[name]))
    marks = (_STRONG, role[:1] + "".join(dict.fromkeys(icons[name] for name in icons if uses[name])))
    if width >= _WIDE:
        named = [(_STRONG if uses[name] else _DIM, f"{icon} {name}:{uses[name]}") for name, icon in icons.items()]
        yield [speed, (_STRONG, role), *named, health]
        yield [speed, (_STRONG, role), *(part for part in named if part[0] == _STRONG), health]
        yield [speed, (_STRONG, role), counts, health]
        yield [speed, (_STRONG, role[:1]), counts, mark]
        yield [speed, marks, mark]
    if width >= _MEDIUM:
        yield [(_STRONG, role), counts, health]
        yield [(_STRONG, role[:1]), counts, mark]
    yield [marks, mark]
    yield [mark]


def _role(readings: Readings) -> str:
    if readings.references:
        return "💭 REF"
    return "🎯 AGG" if readings.is_moa else ""


def _compact(number: int) -> str:
    if number >= 999_950:
        return f"{number / 1e6:.1f}M"
    return f"{number / 1e3:.1f}K" if number >= 1000 else str(number)
