"""The toolsets backstay, lsp and semble."""

import sys

import pytest

from tests.sweep.shop import BREAKS_THE_CART, FILES, PRICES, each

pytestmark = pytest.mark.usefixtures("in_shop")
CALL_OF_GROSS = {"filepath": "shop/cart.py", "line": 5, "character": 16}
WRONG_TYPE = {"filepath": "shop/prices.py", "content": PRICES.replace("return 0", "return 'none'")}


def test_backstay_status(tool, stack):
    stack.wait_until_ready()
    assert tool()["ready"]


def test_backstay_call(tool):
    assert each("name", tool(name="codegraph_callers", arguments={"symbol": "tax"})) == ["gross"]


def test_dev_tool_search(tool):
    assert each("name", tool(query="rename a symbol"))[0] == "lsp_rename"


def test_check_change(tool, me):
    me.write(BREAKS_THE_CART)
    reply = tool()
    assert (reply["verdict"], each("file_path", reply["new_problems"])) == ("failed", ["shop/cart.py"])


def test_new_problems(tool, me):
    me.write(BREAKS_THE_CART)
    reply = tool()
    assert (reply["verdict"], each("file_path", reply["problems"])) == ("failed", ["shop/cart.py"])
    assert tool(since=reply["snapshot"])["verdict"] == "unchanged"


def test_codegraph_warm_up(tool, me):
    assert tool()["snapshot"] == me.call("codegraph_status")["snapshot"]


def test_semble_warm_up(tool, me):
    assert tool()["snapshot"] == me.call("semble_stats")["snapshot"]


def test_choose_tests(tool, me):
    me.write({"tests/test_cart.py": "def test_new():\n    assert True\n"})
    assert each("file_path", tool()["tests"]) == ["tests/test_cart.py"]


def test_run_tests(tool, me, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    me.write({"tests/test_cart.py": "def test_new():\n    assert False\n"})
    assert each("test", tool()["regressions"]) == ["test_new"]


def test_pin_baseline(tool, me):
    me.write(BREAKS_THE_CART)
    assert me.call("check_change", baseline=tool(name="broken")["baseline"])["verdict"] == "passed"


def test_lsp_verify(tool):
    reply = tool(**WRONG_TYPE)
    assert (reply["verdict"], each("line", reply["errors"])) == ("failed", [5])


def test_lsp_diagnostics(tool):
    assert each("line", tool(**WRONG_TYPE)["diagnostics"]) == [5]


def test_lsp_definition(tool):
    assert each("file_path", tool(**CALL_OF_GROSS)) == ["shop/prices.py"]


def test_lsp_hover(tool):
    assert "gross(amount: int) -> int" in tool(**CALL_OF_GROSS)["contents"]


def test_lsp_completions(tool):
    assert "gross" in each("label", tool(**CALL_OF_GROSS))


def test_lsp_references(tool):
    assert set(each("file_path", tool(symbol="gross"))) == {"shop/cart.py", "shop/prices.py"}


def test_lsp_symbols(tool):
    assert each("name", tool(filepath="shop/cart.py")) == ["Cart", "Cart.total"]


def test_lsp_rename(tool, me):
    me.apply(tool(symbol="gross", new_name="with_tax")["patch"])
    assert "return with_tax(100)" in me.read("shop/cart.py")


def test_read_symbol(tool):
    assert tool(symbol="gross")["results"][0]["source"] in PRICES


def test_locate_symbol(tool):
    assert "shop/cart.py" in each("file_path", tool(symbol="gross")["uses"])


def test_edit_symbol(tool, me):
    assert tool(symbol="gross", action="insert_after", text="def net(): ...")["verdict"] == "passed"
    assert "def net" in me.read("shop/prices.py")


def test_code_pattern(tool):
    assert "gross(100)" in each("text", tool(pattern="gross($A)", language="python")["results"])


def test_code_history(tool, me):
    assert each("id", tool(symbol="gross")["commits"]) == [me.git("rev-parse", "HEAD")]


def test_lsp_auto_fix(tool, me):
    me.write({"shop/prices.py": "import os\n" + PRICES})
    me.apply(tool(filepath="shop/prices.py")["patch"])
    assert me.read("shop/prices.py") == PRICES


def test_lsp_servers(tool, me):
    me.verify("shop/cart.py")
    assert "ty" in each("server", tool(action="status")["running"])


def test_lsp_warm_up(tool):
    assert tool()["files"] == len(FILES)


def test_semble_search(tool):
    assert each("file_path", tool(query="tax on an amount"))[0] == "shop/prices.py"


def test_semble_find_related(tool):
    assert "tests/test_cart.py" in each("file_path", tool(file_path="shop/cart.py", line=5))


def test_semble_stats(tool):
    assert tool()["languages"].keys() == {"python", "java"}


def test_semble_reindex(tool, me):
    before = me.call("semble_stats")["files"]
    me.write({"web/Orders.java": None})
    assert tool()["files"] == before - 1


def test_semble_status(tool, me):
    me.search("tax")
    assert str(me.root) in str(tool()["indexes"])
