"""A clone at one revision, with its graph and its search index, and no stack."""

import functools
import subprocess
from pathlib import Path

from backstay.common.manifest import Manifest
from backstay.common.snapshots import content_hash
from backstay.sync import git
from backstay_services.graph import reading
from backstay_services.graph.files import language_of, suffix_of
from backstay_services.graph.graph import Graph
from backstay_services.graph.languages import is_configuration
from backstay_services.runtime.text import shown
from backstay_services.search import facts
from backstay_services.search.index import Index

MOST_BYTES = 1_000_000


def run_git(root, *words):
    return subprocess.run(["git", "-C", root, *words], check=True, capture_output=True).stdout.decode(errors="replace")


def read_facts(path, data):
    return reading.read(suffix_of(path), data, MOST_BYTES)


class Clone:
    def __init__(self, root, revision, model):
        self.root, self.revision = Path(root), revision
        rows = (row.split(None, 4) for row in run_git(root, "ls-tree", "-rlz", revision).split("\0") if row)
        ids = {path: blob for _, kind, blob, size, path in rows if kind == "blob" and int(size) < MOST_BYTES}
        ids = {path: blob for path, blob in ids.items() if language_of(path) or is_configuration(path)}
        blobs = git.read_blobs(self.root, list(ids.values()))
        self.data = {path: blobs[blob] for path, blob in ids.items()}
        files = Manifest.of({path: content_hash(data) for path, data in self.data.items()})
        self.paths = sorted(filter(language_of, self.data))
        read = {path: read_facts(path, self.data[path]) for path in self.paths}
        configuration = {path: shown(data) for path, data in self.data.items() if path not in read}
        self.graph = Graph().updated(files, read, [], configuration, lambda _: None)
        self._model = model
        self._packed = {path: facts.extract(model, facts.language_of(path), self.data[path]) for path in self.paths}

    @functools.cached_property
    def index(self):
        files = Manifest.of({path: self.graph.files[path] for path in self.paths})
        return Index.build(
            files, self._model, lambda paths: {p: facts.Facts.unpack(self._packed[p]) for p in paths}, []
        )

    @functools.cached_property
    def lines_of(self):
        return functools.lru_cache(256)(lambda path: shown(self.data[path]).split("\n"))
