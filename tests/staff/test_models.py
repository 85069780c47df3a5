"""Model sets, and Hermes's mixture-of-agents presets."""

import json
from pathlib import Path

import pytest

from tests.support.memory import SECRET
from tests.support.needs import program

SET = """\
version: 1
name: mine
description: Café
defaults: {family: small}
families:
  small: {provider: openrouter, model: a/small}
  mid: {provider: openrouter, model: a/mid}
  big: {provider: anthropic, model: big, reasoning_effort: high}
profiles: {agency-git-master: big}
departments: {operations: mid}
budget: {max_tokens: 5000}
"""
CONFIG = """\
# Mine
model:
  provider: custom
  default: local
  base_url: http://127.0.0.1:1/v1
  api_key: hush
display: {compact: true}  # small
"""
MOA = """\
moa:
  default_preset: pair
  presets:
    pair:
      reference_models: [{provider: anthropic, model: big}, {provider: moa, model: pair}]
      aggregator: {provider: openrouter, model: a/mid}
      fanout: every_n:2
    idle: {enabled: no}
agency: {moa: {triggers: {release: idle}}}
"""


def own_set(machine, text, name="mine"):
    machine.write(f".hermes/agency/model_sets/{name}.yaml", text)


def test_the_most_specific_line_decides_and_a_users_set_overrides_by_name(machine):
    assert machine.cli("models", "resolve", "architect", "--set", "balanced")["because"] == "tiers.top"
    own_set(machine, "\ufeff" + SET.replace("\n", "\r\n"), "balanced")
    resolved = [
        machine.cli("models", "resolve", n, "--set", "balanced") for n in ("git-steward", "devops-engineer", "critic")
    ]
    assert [row["family"] for row in resolved] == ["big", "mid", "small"]
    origins = {row["name"]: row["origin"] for row in machine.cli("models", "list")["results"]}
    assert origins == {"balanced": "yours"} | dict.fromkeys(("economic", "premium", "openai-codex-only"), "packaged")
    assert "`name` differs" in machine.refusal("models", "validate", "balanced", "--strict")


def test_apply_and_restore_touch_only_the_model(machine):
    own_set(machine, SET)
    machine.write(".hermes/profiles/agency-git-steward/config.yaml", CONFIG)
    machine.cli("staff", "install", "git-steward")
    path, before, original = (
        machine.profile("git-steward") / "config.yaml",
        machine.files(),
        machine.config("git-steward"),
    )
    [row] = machine.cli("models", "apply", "mine", "--dry-run")["results"]
    assert (row["now"], row["planned"], machine.files()) == ("custom:local", "anthropic:big (high)", before)

    assert machine.cli("models", "apply", "mine", "--yes", "--backup")["changed"] == ["agency-git-steward"]
    # The old provider's key and address must not reach the new one.
    assert machine.config("git-steward")["model"] == {"provider": "anthropic", "default": "big"}
    assert machine.config("git-steward")["agent"] == {"reasoning_effort": "high"}
    assert machine.cli("models", "apply")["changed"] == []
    machine.cli("staff", "install", "critic")
    assert machine.config("critic")["model"]["default"] == "a/small"

    path.write_text(path.read_text() + "later: edit\n")
    machine.cli("models", "restore")
    assert machine.config("git-steward") == original | {"later": "edit"}
    assert "# Mine" in path.read_text() and "# small" in path.read_text()
    assert "The latest are" in machine.refusal("models", "restore", "../nothing")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (SET + "metadata: {nested: [{API-Key: hush}]}", "holds a secret at `metadata.nested.0.API-Key`"),
        (SET + f"# {SECRET}", "holds a secret at line 12"),
        (SET + f"metadata: [{SECRET}", "is not a model set"),
        (SET.replace("family: small", "family: [tiny]"), "`defaults.family` must be one of the families (small, mid"),
        (SET.replace("high", "huge").replace("operations", "sales"), "none, minimal"),
        ("- a list", "must be a mapping"),
        ("", "`version` must be 1"),
        (SET + "#" * 100_000, "over 100,000 bytes"),
    ],
    ids=["key", "value", "syntax", "family", "effort", "list", "empty", "huge"],
)
def test_a_bad_set_is_refused_without_showing_its_secret(machine, text, complaint):
    own_set(machine, text)
    machine.write(".hermes/profiles/agency-critic/config.yaml", CONFIG)
    before = machine.files()
    message = machine.refusal("models", "apply", "mine")
    assert complaint in message and SECRET not in message and "hush" not in message
    assert machine.files() == before


def test_without_hermes_the_written_presets_are_shown_but_none_is_advised(machine):
    machine.export(PATH=machine.home)
    machine.write(".hermes/config.yaml", MOA)
    assert machine.call("agency_moa_status")["available"] is False
    assert machine.call("agency_moa_show", preset="pair")["reference_models"] == ["anthropic:big"]
    assert "No Hermes" in machine.call("agency_moa_recommend", trigger="security")["reason"]
    assert "pair, idle" in machine.error("agency_moa_show", preset="other").message
    assert machine.error("agency_moa_recommend").code == "invalid_argument"


@pytest.mark.hosts
def test_presets_are_read_as_hermes_reads_them(machine):
    program("hermes")
    machine.write(".hermes/config.yaml", MOA)
    assert [preset["name"] for preset in machine.call("agency_moa_presets")["presets"]] == ["default", "pair", "idle"]
    dropped, fanout = machine.call("agency_moa_show", preset="pair")["warnings"]
    assert "drops an entry" in dropped and "every_n:2" in fanout
    advice = machine.call("agency_moa_recommend", task_text="Redesign how sessions are stored")
    assert (advice["recommended"], advice["trigger"], advice["preset"]) == (True, "architecture", "pair")
    assert not machine.call("agency_moa_recommend", task_text="Fix a typo")["recommended"]
    assert "idle is missing or disabled" in machine.call("agency_moa_recommend", trigger="release_gate")["reason"]


@pytest.mark.hosts
def test_hermes_knows_every_packaged_model(machine):
    script = """
import json
from hermes_cli.models import OPENROUTER_MODELS, _PROVIDER_MODELS
print(json.dumps(_PROVIDER_MODELS | {"openrouter": [name for name, _ in OPENROUTER_MODELS]}))
"""
    known = json.loads(machine.run(Path(program("hermes")).resolve().with_name("python"), "-c", script).stdout)
    for row in machine.cli("models", "list")["results"]:
        machine.cli("models", "validate", row["name"], "--strict")
        for name in ("architect", "executor", "explore"):
            choice = machine.cli("models", "resolve", name, "--set", row["name"])
            assert choice["model"] in known[choice["provider"]]
