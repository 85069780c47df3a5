"""The six vault tools, on notes as people save them."""

import pytest

NOTES = {
    "brain/North Star.md": """
        ---
        aliases: [Goals, 目标]
        tags: plan, life
        owner: no
        ---
        # Aim

        Ship the [[Billing#Plan|rewrite]].
    """,
    "brain/Memories.md": "We once lost a ledger. See [[goals]], [[Nowhere]] and ![[chart.png]]. #lesson\n",
    "work/active/Billing.md": "Move to Stripe.\n- [ ] Write the webhook\n- [x] Pick\n```\n- [ ] [[Code]]\n```\n",
    "a/Index.md": "[up](../brain/North%20Star.md)\n",
    "b/Index.md": "Other index\n",
    "Cafe\u0301 & [more].md": "---\r\ntitle: Espresso\r\n---\r\nCrème brûlée\r\n".encode("latin-1"),
    "Marked.md": "---\nalias: Bom\n---\nbyte order\n".encode("utf-8-sig"),
    "Broken.md": "---\ntitle: [unclosed\n---\nstill findable\n",
    ".trash/Old.md": "ledger\n",
    "chart.png": b"\x89PNG\0",
}


@pytest.fixture
def vault(me, tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_VAULT_DIR", str(tmp_path / "my notes"))
    return me.at(tmp_path / "my notes").write(NOTES)


def paths(person, query):
    return [hit["file_path"] for hit in person.results(query, "vault_search")]


def test_search_finds_text_names_and_aliases(me, vault):
    assert me.results("shipping", "vault_search") == [
        {
            "title": "North Star",
            "file_path": "brain/North Star.md",
            "line": 8,
            "snippet": "Ship the [[Billing#Plan|rewrite]].",
        }
    ]
    assert paths(me, "billing") == ["work/active/Billing.md", "brain/North Star.md"]
    assert [paths(me, query) for query in ("目标", "ledger*(", "findable", "unheard")] == [
        ["brain/North Star.md"],
        ["brain/Memories.md"],
        ["Broken.md"],
        [],
    ]


def test_a_note_has_its_front_matter_links_and_backlinks(me, vault):
    note = me.call("vault_get", title="[[goals|my goals]]")
    assert (note["aliases"], note["tags"], note["properties"]) == (["Goals", "目标"], ["plan", "life"], {"owner": "no"})
    assert (note["links"], note["backlinks"]) == (["work/active/Billing.md"], ["a/Index.md", "brain/Memories.md"])
    assert note["content"].startswith("# Aim")
    assert "not valid YAML" in me.call("vault_get", title="broken.md")["note"]


def test_several_notes_with_the_reason_for_each_that_is_missing(me, vault):
    reply = me.call(
        "vault_multi_get", titles=["café & [more]", "Espresso", "bom", "Index", "Biling", "../../etc/passwd"]
    )
    assert [note["content"] for note in reply["results"]] == ["Crème brûlée\n", "Crème brûlée\n", "byte order\n"]
    assert "a/Index.md, b/Index.md" in reply["missing"]["Index"]
    assert "Did you mean Billing" in reply["missing"]["Biling"]
    assert "no note" in reply["missing"]["../../etc/passwd"]


def test_edits_show_at_once_and_equal_a_rebuild(me, vault):
    before = me.call("vault_status")
    assert (before["folder"], before["notes"], before["links"], before["unresolved_links"]) == (
        str(vault.root),
        8,
        4,
        1,
    )
    vault.write({"brain/Memories.md": None, "Nowhere.md": "A ledger of [[Marked]]"})
    assert paths(me, "ledger") == ["Nowhere.md"]
    assert me.call("vault_status") == me.call("vault_reindex")


def test_a_long_note_is_read_in_parts(me, vault):
    vault.write({"Long.md": "x" * 24_000 + "the end"})
    assert "offset 24000" in me.call("vault_get", title="Long")["note"]
    assert me.call("vault_get", title="Long", offset=24_000)["content"] == "the end"


def test_standup(me, vault):
    text = me.call("vault_standup")["text"]
    assert all(part in text for part in ("Ship the", "Move to Stripe", "lost a ledger"))
    assert text.endswith("## Open tasks\n\n- Write the webhook (work/active/Billing.md)")


def test_a_vault_is_found_above_the_agent_and_may_be_part_of_a_repository(me):
    assert "Set HERMES_VAULT_DIR" in me.error("vault_status").message
    me.commit({"README.md": "gecko", "notes/vault-manifest.json": "{}", "notes/deep/One.md": "gecko"})
    assert paths(me.at(me.root / "notes/deep"), "gecko") == ["deep/One.md"]


def test_odd_names_are_linked_and_found(me):
    links = '[a](Q%26A%20(1).md) [b](<Plan ) b.md>) [c](Plan%20c.MD#top "Title") [[x.md]]'
    names = ["Q&A (1).md", "Plan ) b.md", "Plan c.md", "x.md.md"]
    me.write({"vault-manifest.json": "{}", "Start.md": links} | dict.fromkeys(names, "text"))
    assert set(me.call("vault_get", title="Start")["links"]) == set(names)
    assert me.call("vault_get", title="x.md")["file_path"] == "x.md.md"
