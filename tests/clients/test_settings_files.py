"""However a user's settings are laid out, an edit changes what it means to and nothing else."""

import json
import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from backstay import BackstayError
from backstay.features.agency import policy
from backstay_cli.files import json_format, toml_format
from backstay_cli.files.changes import apply_all, copies_folder
from backstay_cli.files.settings import edited
from backstay_cli.hosts import HOSTS
from backstay_cli.main import main
from tests.support.memory import unused_url
from tests.support.stack import BACKSTAY

FILES = {"codex": ".codex/config.toml", "claude": ".claude.json", "hermes": ".hermes/config.yaml"}
SEEDED = settings(max_examples=80, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def read_yaml(text):
    yaml = YAML(typ="safe", pure=True)
    yaml.version = (1, 1)
    return yaml.load(text) or {}


PARSERS = {"codex": tomllib.loads, "claude": json.loads, "hermes": read_yaml}


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR", "HERMES_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("BACKSTAY_HOME", str(tmp_path / "state"))
    # Reading the whole plugin for each example would only take time.
    monkeypatch.setattr("backstay_cli.hosts.hermes._plugin_files", dict)
    return tmp_path


def without_ours(host, config):
    if host == "hermes":
        plugins = dict(config.pop("plugins"))
        first, *others = plugins.pop("enabled")
        assert first == "backstay"
        key, rest = "plugins", plugins | ({"enabled": others} if others else {})
    else:
        key = "mcp_servers" if host == "codex" else "mcpServers"
        rest = config.pop(key)
        assert rest.pop("backstay")["args"] == ["mcp"]
    return config | ({key: rest} if rest else {})


def there_and_back(home, host, text, windows=False):
    """Returns the text that is left."""
    path, parse = home / FILES[host], PARSERS[host]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(("\ufeff" + text.replace("\n", "\r\n") if windows else text).encode())
    for plan, theirs in ((HOSTS[host].connect, without_ours), (HOSTS[host].disconnect, lambda _, config: config)):
        apply_all(change for change in plan() if change.path == path)
        now = path.read_text("utf-8-sig")
        assert theirs(host, parse(now)) == parse(text)
        assert now.count("# mine") == text.count("# mine")
    return now


def some_of(*parts):
    return st.lists(st.sampled_from(parts), unique=True)


@st.composite
def toml_layouts(draw):
    top = draw(some_of('model = "big"  # mine', "a.b = 1", "# mine", "", "at = 1979-05-27", 'p = """\n[x]\n"""'))
    tables = draw(some_of("[z]\nk = [\n  [1],\n]", "# mine\n[[many]]\nk = 1", '[projects."/a.b"]\nt = true # mine'))
    at_top = ['mcp_servers.o.command = "x"', 'mcp_servers = { o = { command = "x" } }', '"mcp_servers".o = { c = 1 }']
    as_tables = ['[mcp_servers.o]\ncommand = "x"', '[mcp_servers]\no.command = "x"', "[ mcp_servers.p.env ]\nA = 1"]
    if draw(st.booleans()):
        top.append(draw(st.sampled_from(at_top)))
    else:
        tables += draw(some_of(draw(st.sampled_from(as_tables[:2])), as_tables[2]))
    return "\n".join([*draw(st.permutations(top)), *draw(st.permutations(tables))]) + draw(st.sampled_from(["", "\n"]))


@st.composite
def yaml_layouts(draw):
    blocks = draw(some_of("# mine", "on: off  # mine", "m:\n    deep: [1, '2']", "t: |\n  a\n  b", "n: 012", "e:", ""))
    plugins = [
        "plugins:\n  enabled:\n  - x  # mine\n  - 'y2'",
        "plugins: {enabled: [x], disabled: [z]}",
        "plugins:\n  disabled: [z]",
        "all: &all [x]\nplugins:\n  enabled: *all",
        "plugins:\n  enabled: &all\n    - x\nall: *all",
        "base: &base\n  enabled: [x]\nplugins: *base",
        "base: &base\n  enabled: [x]\nplugins:\n  <<: *base\n  other: 1",
        "# mine",
    ]
    start = draw(st.sampled_from(["", "---\n"]))
    return start + "\n".join(draw(st.permutations([*blocks, draw(st.sampled_from(plugins))]))) + "\n"


TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from("\ud83d\udc80"), max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


@SEEDED
@given(text=toml_layouts(), windows=st.booleans())
def test_toml_survives(home, text, windows):
    there_and_back(home, "codex", text, windows)


@SEEDED
@given(text=yaml_layouts(), windows=st.booleans())
def test_yaml_survives(home, text, windows):
    there_and_back(home, "hermes", text, windows)


@SEEDED
@given(value=JSON, servers=st.sampled_from([{}, {"mcpServers": {"o": {}}}]), indent=st.sampled_from([None, 4, "\t"]))
def test_json_survives(home, value, servers, indent):
    there_and_back(home, "claude", json.dumps({"theirs": value} | servers, indent=indent), windows=indent == 4)


@pytest.mark.parametrize(
    ("host", "text"),
    [
        ("codex", 'mcp_servers.o.command = "x"\nmodel = "big"\nsandbox_mode = "read-only"\n'),
        ("claude", '{\n  "history": "cut \\ud83d é"\n}\n'),
        ("hermes", "# mine\n# model: big\n"),
    ],
    ids=["a dotted key", "half a surrogate pair", "only comments"],
)
def test_the_text_comes_back_as_it_was(home, host, text):
    assert there_and_back(home, host, text) == text


def test_a_comment_below_our_table_outlives_it(home):
    main(["connect", "codex"])
    path, theirs = home / FILES["codex"], "# About z\n[z]\nk = 1\n"
    path.write_text(path.read_text() + "\n" + theirs)
    main(["disconnect", "codex"])
    assert path.read_text() == theirs


def test_an_edit_that_cannot_be_faithful_is_refused(home, capsys):
    (home / ".claude.json").write_text('{"huge": 1e999}')
    assert main(["connect", "claude"]) == 1
    assert "would alter other settings" in capsys.readouterr().err
    assert [path.read_text() for path in home.rglob("*") if path.is_file()] == ['{"huge": 1e999}']


def test_trust_is_written_beside_dotted_keys(home):
    policy.path().parent.mkdir(parents=True, exist_ok=True)
    policy.path().write_text('profiles.other.runner = "dsh"\nrunner = "hermes"  # mine\n')
    assert main(["agency", "allow", "ann", "--profile", "default"]) == 0
    granted = {"allow_remote_tasks": True, "senders": {"ann": "limited"}}
    expected = {"runner": "hermes", "profiles": {"other": {"runner": "dsh"}, "default": granted}}
    assert tomllib.loads(policy.path().read_text()) == expected


def test_the_last_ten_versions_are_kept_privately(home, capsys):
    path = home / "a.toml"
    for number in range(13):
        edited(path, toml_format, lambda config, number=number: config.update(n=number)).apply()
    copies = sorted(copies_folder().glob("*/*"))
    assert [copy.read_text() for copy in copies] == [f"n = {number}\n" for number in range(2, 12)]
    assert {copy.stat().st_mode & 0o777 for copy in copies} == {0o600}
    (home / ".claude.json").write_text("{}")
    main(["connect", "claude"])
    assert str(copies_folder()) in capsys.readouterr().out


def test_what_a_host_wrote_meanwhile_is_not_overwritten(home):
    change = edited(path := home / "a.json", json_format, lambda config: config.update(ours=1))
    path.write_text('{"theirs": 1}')
    with pytest.raises(BackstayError, match="Try again"):
        change.apply()
    assert path.read_text() == '{"theirs": 1}'


def test_a_rejected_token_changes_nothing_but_a_gateway_that_is_down_only_warns(stack, user):
    for url in (["--url", stack.url], []):
        result = user.run(BACKSTAY, "connect", "claude", *url, "--token", "WRONG", check=False)
        assert (result.returncode, "nothing was changed" in result.stderr) == (1, True)
        assert not [path for path in user.home.rglob("*") if path.is_file()]
    assert "Warning" in user.run(BACKSTAY, "connect", "claude", "--url", unused_url(), "--token", "any").stdout
