"""The table of Hermes's names: nothing goes round it, and it finds a name wherever this Hermes keeps it."""

import ast
import subprocess
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import Mock

import pytest

import backstay.hermes
from backstay import BackstayError
from backstay.common import hermes as files
from backstay.hermes import internals, support, terminal
from backstay.hermes.extras.anchor import narrowed
from backstay.hermes.extras.switches import Switch
from backstay.hermes.lookup import Attribute, Name

PACKAGE = Path(backstay.__file__).parent
ROWS = [row for row in vars(internals).values() if isinstance(row, Name | Attribute)]
PLACES = [place for row in ROWS if isinstance(row, Name) for place in row.places]
MODULES = {place.partition(":")[0] for place in PLACES}


def words_of(path):
    """The modules that a file imports, the attributes that it reads, and its strings."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Import(names=names):
                yield from (("import", alias.name) for alias in names)
            case ast.ImportFrom(module=module, level=0):
                yield "import", module
            case ast.Attribute(attr=word) | ast.Constant(value=str() as word):
                yield "word", word


def test_no_module_but_the_table_names_anything_of_hermes():
    attributes = {row.label.rpartition(".")[2] for row in ROWS if isinstance(row, Attribute)}
    telling = {name for name in attributes if "_" in name}
    modules = (*MODULES, "hermes_cli", "hermes_constants", "hermes_state", "run_agent", "cli:")
    found = [
        (path.name, word)
        for path in PACKAGE.rglob("*.py")
        if path != Path(internals.__file__)
        for kind, word in words_of(path)
        if word.startswith(modules)
        or word in telling
        or (kind == "import" and word.partition(".")[0] not in sys.stdlib_module_names)
    ]
    assert found == []


def test_the_table_has_no_place_in_a_form_for_which_hermes_would_skip_the_plugin():
    words = set(words_of(Path(internals.__file__)))
    assert {word for kind, word in words if kind == "import"} == {"typing"}
    assert [word for _, word in words if word.rpartition(".")[0] in MODULES] == []


def test_doctor_knows_what_is_lost_with_each_name():
    needed = {need for needs in support.NEEDS.values() for need in needs}
    # Without the first, reads are forgotten instead; without the second, the bar is drawn at Hermes's own pace.
    assert set(ROWS) - needed == {internals.PROGRAMMATIC_READ, internals.REPAINT}


@pytest.fixture
def module(monkeypatch):
    def add(name, **members):
        monkeypatch.setitem(sys.modules, name, ModuleType(name))
        vars(sys.modules[name]).update(members)
        return sys.modules[name]

    return add


def test_the_old_place_is_not_touched_where_the_new_one_has_the_name(module):
    module("new_home", work=lambda: "new")
    module("old_home", __getattr__=(touched := Mock()))
    assert (Name("new_home:work", "old_home:work")(), touched.call_count) == ("new", 0)


@pytest.mark.parametrize("newer", ["no_such_home:work", "old_home:renamed", "old_home:Gone.work"])
def test_an_older_hermes_is_served_from_the_old_place(module, newer):
    old = module("old_home", work=lambda: "old")
    name = Name(newer, "old_home:work")
    assert name() == "old"
    name.replace(lambda: "wrapped")
    assert (name(), old.work()) == ("wrapped", "wrapped")


def test_a_name_is_missing_only_until_hermes_has_defined_it(module):
    name = Name("late_home:work")
    with pytest.raises(BackstayError, match=r"no late_home\.work\. Run `backstay doctor`"):
        name()
    module("late_home", work=lambda: "done")
    assert name() == "done"


def test_doctor_hears_of_a_missing_attribute_until_it_is_back(module, monkeypatch, tmp_path):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path))
    monkeypatch.setattr(internals, "PLUGIN_MANAGER", Name("builtins:object"))
    owners = [None]
    monkeypatch.setitem(support.NEEDS, "piece", (Attribute("Agent._children", lambda: owners[-1]),))
    noted = []
    for owner in (None, SimpleNamespace(), None, SimpleNamespace(_children=None)):
        owners.append(owner)
        noted.append((bool(support.why_off("piece")), support.turned_off().get("piece")))
    assert noted == [(False, None), (True, "Agent._children"), (True, "Agent._children"), (False, None)]


def test_omni_cmd_runs_nothing_where_other_plugins_cannot_be_asked(monkeypatch):
    monkeypatch.setenv("BACKSTAY_OMNI_CMD", "1")
    reply = terminal.run(context := Mock(), {"command": "true"}, None, "")
    assert ("resolve_pre_tool_block" in reply, context.dispatch_tool.call_count) == (True, 0)


def test_a_switch_is_read_through_the_plugin_context_where_that_can():
    context = SimpleNamespace(get_config={"moa": "on", "anchored": False}.get)
    assert [Switch(name).is_on(context) for name in ("moa", "anchored", "unset")] == [True, False, False]
    assert not Switch("moa").is_on(SimpleNamespace())


def test_anchoring_keeps_hermess_tool_search_in_place_of_ours(monkeypatch):
    request = {"tools": [{"name": name} for name in ("terminal", "tool_search", "tool_call")]}
    assert narrowed(request) == {"tools": request["tools"][:2]}
    monkeypatch.setenv("BACKSTAY_ANCHORED_TOOLS", "terminal")
    assert narrowed(request) == {"tools": request["tools"][:1]}


def test_the_least_context_gets_the_tools_and_no_hook_that_could_block_one(monkeypatch, caplog):
    monkeypatch.setenv("BACKSTAY_AGENT", "")  # Registering sets it, and it must not outlast this test.
    backstay.hermes.register(context := Mock(["register_tool", "register_hook", "register_command"]))
    hooks = {call.args[0] for call in context.register_hook.call_args_list}
    assert ("pre_tool_call" in hooks, "transform_terminal_output" in hooks, caplog.records) == (False, True, [])
    assert "code_context" in {call.args[0] for call in context.register_tool.call_args_list}


def test_loading_imports_nothing_slow():
    script = """
import sys, backstay.hermes
class Context:
    def __getattr__(self, name):
        return lambda *args, **kwargs: None
backstay.hermes.register(Context())
print(*{"socket", "dataclasses", "inspect", "subprocess", "logging"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


@pytest.mark.parametrize(
    ("platform", "local", "expected"),
    [("win32", "Local", "Local/hermes"), ("win32", " ", "AppData/Local/hermes"), ("darwin", "Local", ".hermes")],
)
def test_hermess_home_on_each_system(platform, local, expected, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setenv("HERMES_HOME", " ")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", local.strip() and str(tmp_path / local))
    assert files.hermes_home() == tmp_path / expected
    (tmp_path / expected).mkdir(parents=True)
    (tmp_path / expected / "active_profile").write_text("work\r\n")
    assert files.hermes_home() == tmp_path / expected / "profiles/work"
