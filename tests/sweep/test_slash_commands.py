"""Each verb of the slash commands for code, the web and notes, through the handlers that the plugin gives Hermes."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from backstay.hermes import commands
from tests.support.needs import program

IN_THE_SHOP = {
    "/lsp servers": "python",
    "/lsp diagnostics shop/cart.py": "error 0",
    "/semble search tax on an amount": "shop/prices.py:1",
    "/graphify": "python 4",
    "/graphify status": "python 4",
    "/graphify stats": "python 4",
    "/graphify query how is tax computed?": "gross calls tax",
    "/graphify path Cart.total tax": "gross",
    "/graphify explain gross": "return amount + tax(amount)",
    "/graphify god 1": "gross",
    "/graphify community": "shop",
    "/codegraph status": "python 4",
    "/codegraph init": "python 4",
    "/codegraph search gros": "shop/prices.py:8",
    "/codegraph callers gross": "shop/cart.py:6",
    "/codegraph callers gros": "Did you mean gross?",
    "/codegraph callees gross": "tax",
    "/codegraph impact tax": "test_total",
    '/codegraph explore "change gross"': "def gross",
    "/codegraph files web, tests": "tests/test_cart.py",
    "/codegraph check": "passed",
    "/cgc analyze find_callers tax": "gross",
    "/cgc dead-code": "_forgotten",
    "/cgc complexity tax": "complexity 2",
    "/cgc top-complex 1": "tax",
    "/cgc call-chain test_total gross": "Cart.total",
    "/cgc module-deps shop.cart": "shop/prices.py",
    "/cgc spring": "GET /orders",
    "/cgc cypher MATCH (a)-[:CALLS]->(b {name: 'tax'}) RETURN a.name": "gross",
    "/cgc help": "/cgc call-chain SYMBOL TO",
    "/searxng status": "engines: 3",
    "/searxng search green tea": "https://example.org/a",
    "/searxng engines news": "gamma",
    "/searxng categories": "news 1",
}


@pytest.fixture
def slash(me):
    hermes = Mock()
    commands.register(hermes, SimpleNamespace(client=lambda: me.client))
    handlers = {f"/{call.args[0]}": call.args[1] for call in hermes.register_command.call_args_list}
    return lambda line: handlers[line.partition(" ")[0]](line.partition(" ")[2])


@pytest.mark.parametrize("line", IN_THE_SHOP)
def test_a_verb_answers(slash, in_shop, line):
    assert IN_THE_SHOP[line] in slash(line)


def test_a_list_is_typed_with_commas_or_as_json(slash, me):
    me.write({"vault-manifest.json": "{}", "North Star.md": "Ship it.", "Tea, green.md": "Steep it.", "B.md": "Bill."})
    assert all(text in slash("/vault multi-get North Star, B") for text in ("Ship it.", "Bill."))
    assert "Steep it." in slash('/vault multi-get ["Tea, green"]')


def test_a_captured_message_is_recalled(slash):
    slash("""/tdai capture '[{"role": "user", "content": "Orders, mostly, live in Postgres."}]'""")
    assert "Orders, mostly" in slash('/memory-tdai recall "postgres"')


@pytest.mark.servers
def test_the_browser_is_launched_and_closed(slash):
    program("chromium")
    verbs = ("launch", "status", "close", "status")
    assert ["running: yes" in slash(f"/cloakbrowser {verb}") for verb in verbs] == [True, True, False, False]
