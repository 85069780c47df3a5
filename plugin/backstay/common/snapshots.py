"""What client and stack agree on about a snapshot's files: their hashes, their layout and the paths allowed."""

import hashlib
import zlib

# In a dependency snapshot, `tree/...` lies in the working tree and `env/...` is a Python environment.
TREE = "tree/"
PYTHON_ENVIRONMENT = "env/"
# Where projects have environments of their own, those are `envs/N/...`, and a JSON object gives each project's folder
# its site-packages. The root's is always in `env/`.
OTHER_ENVIRONMENTS = "envs/"
SITE_PACKAGES = "site-packages.json"
# A JSON object in a dependency snapshot: symbolic links to make, both ends relative to the working tree.
LINKS = "links.json"
# A JSON object there: the version of each installed Python distribution, by its name in lower case.
DISTRIBUTIONS = "distributions.json"
# A JSON list there: the packages, by the names that import them, that are installed but did not fit the budget.
LEFT_OUT = "left-out.json"
_DEEPEST = 100


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def short_hash(name: str) -> str:
    """Stands for a name where a rare clash does no harm."""
    return f"{zlib.crc32(name.encode(errors='replace')):x}"


def git_id(data: bytes) -> str:
    """The name that git gives a file of this content."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def is_safe_path(path: str) -> bool:
    """Whether a path stays inside whatever folder it is joined to, and can be written there."""
    try:
        parts = path.encode().split(b"/")
    except UnicodeEncodeError:
        return False
    if "\0" in path or len(path) > 2048 or len(parts) > _DEEPEST:
        return False
    return all(part.lower() not in (b"", b".", b"..", b".git") and len(part) <= 255 for part in parts)
