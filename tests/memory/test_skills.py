"""Skills are drafted from rules in any language, and written without overwriting."""

import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from backstay.common.skills import skill_name, skill_text


def header(text):
    return YAML(typ="safe").load(text.split("\n---\n")[0])


def test_saved_worded_and_repeated_rules_make_the_draft(me):
    swahili = "Endesha majaribio kabla ya release."
    for session_id in "abc":
        me.say(f"Habari. {swahili}", "I will always check the release.", session_id=session_id)
    me.say("Never tag a release on Friday. Should we always release? The release went fine today.", session_id="d")
    me.remember("发布 release 之前运行测试", kind="rule")
    me.remember("Always use tabs", kind="rule")
    me.call("hermes_codex_remember_summary", goal="Ship", rules_learned=["Sign each release"], keywords=["x"])
    draft = me.call("hermes_codex_propose_skill", query="release", name="Release Steps!")
    assert set(draft["rules"]) == {
        swahili,
        "Never tag a release on Friday.",
        "发布 release 之前运行测试",
        "Sign each release",
    }
    assert header(draft["text"])["name"] == "release-steps"
    assert "Always use tabs" in me.call("hermes_codex_propose_skill")["rules"]
    assert "no rule" in me.call("hermes_codex_propose_skill", query="unheard")["note"]


def test_a_skill_stays_in_its_folder_and_is_never_overwritten_unasked(me):
    skill = {"name": "../../Deploy", "description": "Use: when # deploying", "rules": ["Первое правило"]}
    path = Path(me.call("hermes_codex_write_skill", **skill)["path"])
    assert path == Path.home() / ".agents/skills/deploy/SKILL.md"
    assert me.error("hermes_codex_write_skill", **skill | {"rules": ["Second"]}).code == "conflict"
    assert path.read_text().endswith("- Первое правило\n")
    me.call("hermes_codex_write_skill", **skill | {"rules": ["Second"], "overwrite": True})
    assert path.read_text().endswith("- Second\n")
    assert "`rules` is empty" in me.error("hermes_codex_write_skill", **skill | {"rules": [" "]}).message


@given(st.text() | st.sampled_from(["2024", "no", "выпуск", "x" * 63 + " y"]), st.text(max_size=99), st.text())
def test_any_name_and_text_give_a_valid_skill(name, description, rule):
    fields = header(skill_text(skill_name(name), f"Use {description}", [f"Do {rule}"]))
    assert list(fields) == ["name", "description"]
    assert re.fullmatch(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*", fields["name"])
    assert fields["description"].startswith("Use")
