"""Which files a verdict is about. One of these that cannot be sent leaves a gap; an image or a data dump does not."""

import re

# The files of one family can use one another.
_FAMILIES = {
    "python": "py pyi pyw",
    "web": "js jsx mjs cjs ts tsx mts cts vue svelte astro",
    "go": "go",
    "rust": "rs",
    "c": "c h cc cpp cxx hh hpp hxx m mm cu",
    "jvm": "java kt kts scala groovy",
    "shell": "sh bash zsh",
    **{suffix: suffix for suffix in ("cs", "dart", "ex", "hs", "lua", "php", "rb", "swift", "zig")},
}
_BY_SUFFIX = {suffix: family for family, suffixes in _FAMILIES.items() for suffix in suffixes.split()}
_SETTINGS = re.compile(
    r"(pyproject\.toml|setup\.cfg|\.?(mypy\.ini|ruff\.toml)|ty\.toml|go\.(mod|work)|Cargo\.toml"
    r"|(package|pyrightconfig|biome|[jt]sconfig[^/]*)\.jsonc?)"
)


def family_of(path: str) -> str:
    """Empty if the file is no program's text."""
    _, dot, suffix = path.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower(), "") if dot else ""


def is_source(path: str) -> bool:
    """A program's text, or the settings by which it is checked."""
    return bool(family_of(path) or _SETTINGS.fullmatch(path.rpartition("/")[2]))
