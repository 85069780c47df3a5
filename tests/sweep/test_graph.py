"""The toolsets codegraph, graphify and cgc."""

import pytest

from tests.sweep.shop import FILES, each

pytestmark = pytest.mark.usefixtures("in_shop")


def test_code_context(tool):
    assert "return amount + tax(amount)" in tool(task="change `gross`")["text"]


def test_codegraph_search(tool):
    assert each("name", tool(query="gros")) == ["gross"]


def test_codegraph_node(tool):
    assert tool(symbol="gross")["snippet"].endswith("return amount + tax(amount)")


def test_codegraph_callers(tool):
    assert each("name", tool(symbol="gross")) == ["Cart.total"]


def test_codegraph_callees(tool):
    assert each("name", tool(symbol="gross")) == ["tax"]


def test_codegraph_impact(tool):
    assert each("name", tool(symbol="tax")) == ["gross", "Cart.total", "test_total"]


def test_codegraph_files(tool):
    assert set(each("file_path", tool())) == FILES.keys()


def test_codegraph_status(tool):
    assert tool()["languages"] == {"python": 4, "java": 1}


def test_graphify_query(tool):
    assert "gross calls tax" in tool(question="How is tax computed?")["text"]


def test_graphify_path(tool):
    assert each("name", tool(source="Cart.total", target="tax")) == ["Cart.total", "gross", "tax"]


def test_graphify_god_nodes(tool):
    assert "gross" in each("name", tool(top_n=3))


def test_graphify_community(tool, me):
    largest = each("community_id", me.call("graphify_community"))[0]
    assert "prices.py" in each("name", tool(community_id=largest))


def test_graphify_picture(tool):
    assert {"Cart.total", "gross", "tax"} <= set(each("name", tool(symbol="gross")["nodes"]))


def test_graphify_cancel(tool, me):
    built = me.call("codegraph_status")["nodes"]
    assert (tool()["cancelled"], me.call("codegraph_status")["nodes"]) == (False, built)


def test_cgc_analyze(tool):
    assert each("name", tool(type="find_callers", symbol="tax")) == ["gross"]


def test_cgc_call_chain(tool):
    assert each("name", tool(symbol="Cart.total")) == ["gross", "tax"]


def test_cgc_complexity(tool):
    [worst] = tool(limit=1)["results"]
    assert (worst["name"], worst["complexity"]) == ("tax", 2)


def test_cgc_dead_code(tool):
    assert each("name", tool()) == ["_forgotten"]


def test_cgc_module_deps(tool):
    assert "shop/prices.py" in each("name", tool(module="shop.cart"))


def test_cgc_spring(tool):
    assert tool()["results"][0]["signature"] == "GET /orders"


def test_cgc_cypher(tool):
    assert each("a.name", tool(query="MATCH (a)-[:CALLS]->(b {name: 'tax'}) RETURN a.name")) == ["gross"]
