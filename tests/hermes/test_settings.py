"""`backstay moa` and `backstay anchored`."""

from ruamel.yaml import YAML

from tests.support.stack import BACKSTAY

CONFIG = "# Mine.\r\nmodel: {provider: custom, default: big, base_url: 'http://127.0.0.1:9/v1'}\r\n"


def test_presets_use_the_users_provider_and_keep_what_is_there(user):
    user.write(".hermes/config.yaml", CONFIG + "moa: {presets: {default: {aggregator: {model: theirs}}}}\r\n")
    path = user.home / ".hermes/config.yaml"
    before = path.read_bytes()
    assert "Would write" in user.run(BACKSTAY, "moa", "install", "--dry-run").stdout
    assert path.read_bytes() == before
    assert "Kept your preset default" in user.run(BACKSTAY, "moa", "install").stdout
    user.run(BACKSTAY, "moa", "install", "--force")
    config = YAML().load(path)
    slot = {"provider": "custom:moa-endpoint", "model": "big", "reasoning_effort": "max"}
    assert [preset["reference_models"] for preset in config["moa"]["presets"].values()] == [[slot]] * 2
    assert (len(config["custom_providers"]), path.read_bytes().startswith(b"# Mine.\r\n")) == (1, True)


def test_what_cannot_be_done_changes_nothing(user):
    user.write(".hermes/config.yaml", "plugins: {entries: [a]}\n")
    assert "--provider and --model" in user.run(BACKSTAY, "moa", "install", check=False).stderr
    assert "`entries` must be a mapping" in user.run(BACKSTAY, "anchored", "enable", check=False).stderr
    assert (user.home / ".hermes/config.yaml").read_text() == "plugins: {entries: [a]}\n"
