"""What the graph's caches are keyed by."""

import functools
from importlib.metadata import distributions
from pathlib import Path

from backstay.common.snapshots import content_hash

_GRAMMARS = ("c", "cpp", "go", "java", "python", "rust", "typescript")


@functools.cache
def code_version(*parts: str) -> str:
    """Changes with these files and folders of the service, and its libraries, so no cache outlives what made it."""
    folder = Path(__file__).parent
    paths = [path for path in sorted(folder.rglob("*.py")) if not parts or path.relative_to(folder).parts[0] in parts]
    sources = b"".join(path.read_bytes() for path in paths)
    libraries = [
        found.version
        for name in ("graphifyy", "lizard", "ladybug", "chardetng-py", *(f"tree-sitter-{each}" for each in _GRAMMARS))
        for found in distributions(name=name)
    ]
    return content_hash(sources + repr(libraries).encode())[:12]
