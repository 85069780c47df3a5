"""The `lsp_` tools on Java, with the real jdtls."""

import pytest

from tests.support.java import Downloads, jars_of, pom
from tests.support.needs import program

pytestmark = pytest.mark.languages

CART, TILL = "core/src/main/java/shop/Cart.java", "app/src/test/java/shop/app/Till.java"


def places(reply):
    return [(each["file_path"], each["line"]) for each in reply["results"]]


def test_names_are_followed_across_modules_and_into_jars(repo, tmp_path, monkeypatch):
    program("jdtls")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("MAVEN_OPTS", raising=False)
    (jar,) = jars_of({"far.Scale": "{ public int weigh(int n) { return n; } }"}).values()
    Downloads(tmp_path).add("far:scale:2", jar)
    repo.commit(
        {
            "core/pom.xml": pom("shop:core:1", ["far:scale:2"]),
            "app/pom.xml": pom("shop:app:1", ["shop:core:1"]),
            CART: """
                package shop;
                public class Cart {
                  public int add(int n) { return n; }
                  public int add(String name) { return new far.Scale().weigh(1); }
                }
            """,
            TILL: """
                package shop.app;
                import shop.Cart;
                class Till {
                  int one = new Cart().add(1);
                  int two = new Cart().add("pear");
                }
            """,
        }
    )
    assert places(repo.call("lsp_references", symbol="Cart.add(String)")) == [(TILL, 5), (CART, 4)]
    assert "give one with its parameters' types" in repo.error("lsp_references", symbol="Cart.add").message
    (found,) = repo.call("lsp_definition", symbol="weigh", filepath=CART)["results"]
    assert (found["file_path"].rpartition(".")[0], found["origin"]) == ("scale-2.jar/far/Scale", "dependency")

    repo.write(
        {"app/src/test/java/shop/app/Desk.java": 'package shop.app;\nclass Desk { int n = new shop.Cart().add(""); }\n'}
    )
    assert len(repo.call("lsp_references", symbol="Cart.add(String)")["results"]) == 3
    repo.commit().apply(repo.call("lsp_rename", symbol="Cart", new_name="Basket")["patch"])
    assert "class Basket" in repo.read(CART.replace("Cart", "Basket"))
    assert "Cart" not in repo.read(TILL)
    assert repo.call("check_change")["verdict"] == "passed"
    assert len(repo.call("lsp_references", symbol="Basket.add(String)")["results"]) == 3
