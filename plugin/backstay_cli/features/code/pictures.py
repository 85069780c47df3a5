"""Draws a diagram of the code graph as Mermaid, or as one HTML file that needs no script and no network."""

import html
import math
from collections import Counter

from backstay.common.catalog import Json

_BOX_WIDTH, _BOX_HEIGHT = 250, 46
_COLUMN, _ROW = 330, 60
# In a picture of subsystems, fainter links show only for the box under the pointer.
_STRONG_LINKS_PER_NODE = 2
_STYLE = """
:root { color-scheme: light dark; --ink: #1c2430; --soft: #667085; --box: #f4f6fa; --accent: #2563eb; --page: #fff }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6eaf0; --soft: #98a2b3; --box: #1f2733; --accent: #7aa7ff; --page: #12161d }
}
body { font: 15px system-ui, sans-serif; margin: 2rem; color: var(--ink); background: var(--page) }
h1 { font-size: 1.3rem; margin: 0 } p { color: var(--soft) }
svg { max-width: 100%; height: auto }
rect { fill: var(--box); stroke: var(--soft) } .centre rect, g:hover rect { stroke: var(--accent); stroke-width: 2 }
text { fill: var(--ink); font-size: 14px; font-weight: 600 }
text.place { fill: var(--soft); font-size: 11px; font-weight: 400 }
.link { fill: none; stroke: var(--soft); opacity: .55; marker-end: url(#arrow) } .faint { opacity: 0 }
marker path { fill: var(--soft) }
"""
Point = tuple[float, float]


def _labels(node: Json) -> tuple[str, str]:
    if "community_id" not in node:
        return node["name"], f"{node['file_path']}:{node['line']}"
    folder, _, leaders = node["name"].removesuffix(")").rpartition(" (")
    size = f"{node['files']} files"
    return leaders, f"{size}, most in {folder}" if folder else size


def as_mermaid(diagram: Json) -> str:
    def plain(text: str) -> str:
        return "".join(c if c.isalnum() or c in " .,:/_-" else f"#{ord(c)};" for c in text)

    nodes = [f'  n{n}["{"<br>".join(map(plain, _labels(node)))}"]' for n, node in enumerate(diagram["nodes"])]
    return "\n".join(
        ["flowchart LR", *nodes, *(f"  n{each['source']} --> n{each['target']}" for each in _strong(diagram))]
    )


def _strong(diagram: Json) -> list[Json]:
    """Links come heaviest first."""
    if any("depth" in node for node in diagram["nodes"]):
        return list(diagram["links"])
    drawn: Counter[int] = Counter()
    strong = []
    for link in diagram["links"]:
        drawn[link["source"]] += 1
        if drawn[link["source"]] <= _STRONG_LINKS_PER_NODE:
            strong.append(link)
    return strong


def _layout(nodes: list[Json]) -> list[Point]:
    """Centres of boxes: in columns by depth around a symbol, and subsystems on a ring."""
    if any("depth" not in node for node in nodes):
        radius, turn = max(170, 24 * len(nodes)), 2 * math.pi / len(nodes)
        return [
            (1.9 * radius * math.sin((n + 0.5) * turn), -radius * math.cos((n + 0.5) * turn)) for n in range(len(nodes))
        ]
    heights, placed, points = Counter(node["depth"] for node in nodes), Counter[int](), []
    for node in nodes:
        depth = node["depth"]
        points.append((depth * _COLUMN, (placed[depth] - heights[depth] / 2) * _ROW))
        placed[depth] += 1
    return points


def _curve(start: Point, end: Point, in_columns: bool) -> str:
    (x, y), (to_x, to_y) = start, end
    if in_columns:
        x, to_x = x + _BOX_WIDTH / 2, to_x - _BOX_WIDTH / 2
        return f"M{x:.0f} {y:.0f}C{x + 45:.0f} {y:.0f} {to_x - 45:.0f} {to_y:.0f} {to_x:.0f} {to_y:.0f}"
    # It bends towards the ring's centre, and ends at the edge of the box.
    bend_x, bend_y = (x + to_x) / 4, (y + to_y) / 4
    share = 1 / max(abs(bend_x - to_x) / (_BOX_WIDTH / 2), abs(bend_y - to_y) / (_BOX_HEIGHT / 2), 1)
    to_x, to_y = to_x + (bend_x - to_x) * share, to_y + (bend_y - to_y) * share
    return f"M{x:.0f} {y:.0f}Q{bend_x:.0f} {bend_y:.0f} {to_x:.0f} {to_y:.0f}"


def _shortened(text: str, head: int, tail: int) -> str:
    return text if len(text) <= head + tail + 1 else f"{text[:head]}…{text[-tail:]}"


def _box(number: int, node: Json, centre: Point) -> str:
    name, place = _labels(node)
    tip = html.escape("\n".join(filter(None, [name, place, node.get("signature")])))
    name, place = html.escape(_shortened(name, 14, 11)), html.escape(_shortened(place, 10, 28))
    return (
        f'<g id="n{number}" class="{"centre" if node.get("depth") == 0 else ""}" '
        f'transform="translate({centre[0] - _BOX_WIDTH / 2:.0f} {centre[1] - _BOX_HEIGHT / 2:.0f})">'
        f'<title>{tip}</title><rect width="{_BOX_WIDTH}" height="{_BOX_HEIGHT}" rx="8"/>'
        f'<text x="10" y="19">{name}</text><text class="place" x="10" y="36">{place}</text></g>'
    )


def as_html(diagram: Json) -> str:
    nodes, strong = diagram["nodes"], _strong(diagram)
    points, in_columns = _layout(nodes), all("depth" in node for node in nodes)
    links = [
        f'<path class="link n{link["source"]} n{link["target"]}{"" if link in strong else " faint"}" '
        f'stroke-width="{1 + math.log10(link["weight"]):.1f}" '
        f'd="{_curve(points[link["source"]], points[link["target"]], in_columns)}"/>'
        for link in diagram["links"]
    ]
    xs, ys = zip(*points or [(0, 0)], strict=True)
    width, height = max(xs) - min(xs) + _BOX_WIDTH + 8, max(ys) - min(ys) + _BOX_HEIGHT + 8
    frame = f"{min(xs) - _BOX_WIDTH / 2 - 4:.0f} {min(ys) - _BOX_HEIGHT / 2 - 4:.0f} {width:.0f} {height:.0f}"
    hover = "".join(f"svg:has(#n{n}:hover) .n{n} {{ stroke: var(--accent); opacity: 1 }}" for n in range(len(nodes)))
    legend = (
        "Arrows point at what is used. Point at a box to see all of its links." if nodes else "No file uses another."
    )
    title = html.escape(diagram["title"])
    return "\n".join(
        [
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>',
            f"<style>{_STYLE}{hover}</style>",
            f"<h1>{title}</h1><p>{legend} {html.escape(diagram.get('note', ''))}</p>",
            f'<svg viewBox="{frame}" width="{width:.0f}" role="img" aria-label="{title}">',
            '<marker id="arrow" markerUnits="userSpaceOnUse" markerWidth="10" markerHeight="10" refX="9" refY="5" '
            'orient="auto"><path d="M0 0 10 5 0 10z"/></marker>',
            *links,
            *(_box(number, node, points[number]) for number, node in enumerate(nodes)),
            "</svg></html>",
        ]
    )
