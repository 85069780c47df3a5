"""A new tool needs an example in this folder."""

import importlib
import inspect
from pathlib import Path

from backstay.common import catalog


def test_every_tool_has_one_example():
    modules = [importlib.import_module(f"tests.sweep.{path.stem}") for path in Path(__file__).parent.glob("test_*.py")]
    examples = [
        name.removeprefix("test_")
        for module in modules
        for name, function in vars(module).items()
        if name.startswith("test_") and "tool" in inspect.signature(function).parameters
    ]
    assert sorted(examples) == [tool.name for tool in catalog.tools()]
