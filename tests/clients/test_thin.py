"""The plugin stays thin, and the default tool list stays small."""

import ast
import json
import sys
from pathlib import Path

import backstay
from backstay.common import catalog

HERMES_MODULES = {"agent", "tools", "hermes_cli", "model_tools"}


def test_the_package_imports_only_the_standard_library_and_only_relatively():
    for path in Path(backstay.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
        allowed = sys.stdlib_module_names | (HERMES_MODULES if "hermes" in path.parts[-3:] else set())
        assert {name.partition(".")[0] for name in names} <= allowed, path


def test_the_public_names():
    assert backstay.__all__ == ["BackstayError", "Client", "__version__"]


def test_the_default_tools_fit_the_budget():
    listed = [tool.summary() for tool in catalog.listed()]
    assert len(listed) <= 14
    assert len(json.dumps(listed)) / 4 <= 3000


def test_no_two_tools_share_a_name():
    assert len(catalog.by_name()) == sum(1 + len(tool.aliases) for tool in catalog.tools())
