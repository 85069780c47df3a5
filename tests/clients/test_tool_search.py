"""`dev_tool_search` needs no stack."""

import pytest

from backstay import Client
from backstay.common import catalog


def found(query):
    return [tool["name"] for tool in Client().call("dev_tool_search", {"query": query})["results"]]


def test_each_name_and_alias_finds_its_own_tool_first():
    assert {name: found(name)[0] for name in catalog.by_name()} == {n: t.name for n, t in catalog.by_name().items()}


@pytest.mark.parametrize(
    ("query", "tool"), [("Renaming symbols", "lsp_rename"), ("halt the browser session", "cloakbrowser_close")]
)
def test_other_forms_and_synonyms_of_a_word_match(query, tool):
    assert found(query)[0] == tool


def test_an_excluded_tool_is_not_found_and_no_match_lists_the_toolsets(monkeypatch):
    monkeypatch.setenv("BACKSTAY_EXCLUDE_TOOLS", "lsp_rename")
    assert "lsp_rename" not in found("lsp_rename")
    assert "lsp_hover" in Client().call("dev_tool_search", {"query": "zzyzx"})["toolsets"]["lsp"]


@pytest.mark.parametrize("query", ["book a flight", "send an email to my manager", "create a postgres database"])
def test_a_request_that_no_tool_serves_gets_a_short_no(query):
    reply = Client().call("dev_tool_search", {"query": query})
    assert (reply["results"], reply["note"].startswith("No tool fits"), len(str(reply)) < 300) == ([], True, True)


@pytest.mark.parametrize(
    ("query", "tool"),
    [
        ("replace the body of a symbol", "edit_symbol"),
        ("delete a symbol safely", "edit_symbol"),
        ("run tests", "run_tests"),
    ],
)
def test_a_coding_request_finds_its_tool_and_few_others(query, tool):
    assert (found(query)[0], len(found(query)) <= 3) == (tool, True)
