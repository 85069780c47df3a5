"""Who calls what in Java, and what becomes of overloads."""

import pytest


def callers(repo, symbol):
    return {row["name"] for row in repo.call("codegraph_callers", symbol=symbol)["results"]}


BAG = """
    package shop;
    import java.util.*;
    public class Bag {
        public Bag() { this(1); }
        public Bag(int size) {}
        public Bag put(String key) { return this; }
        public Bag put(String key, int value) { return this; }
        public Bag put(String key, long value) { return this; }
        public Bag put(String key, Object value) { return this; }
        public Bag put(String key, Map<?, ?> value) { return this; }
        public Bag put(String key, Bag... values) { return this; }
    }
"""
USER = """
    package app;
    import java.util.HashMap;
    import shop.Bag;
    class User {
        Bag bag = new Bag();
        void alone() { bag.put("a"); }
        void whole() { bag.put("a", "b".length() + 1); }
        void wide() { bag.put("a", 1L); }
        void boxed(Integer number) { bag.put("a", number); }
        void mapped() { new Bag(2).put("a", new HashMap<String, Bag>()); }
        void several() { bag.put("a", bag, bag); }
    }
"""
BAGS = {"core/src/main/java/shop/Bag.java": BAG, "app/src/main/java/app/User.java": USER}


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("Bag.put(String)", "alone"),
        ("Bag.put(String, int)", "whole"),
        ("shop.Bag#put(java.lang.String,long)", "wide"),
        ("Bag.java:Bag.put(String, Object)", "boxed"),
        ("put(String, Map<?, ?>)", "mapped"),
        ("Bag.put(String, Bag...)", "several"),
        ("Bag.Bag()", "bag"),
        ("Bag.put", "alone whole wide boxed mapped several"),
        ("Bag.put()", "alone whole wide boxed mapped several"),
    ],
)
def test_a_call_goes_to_the_overload_that_its_arguments_choose(repo, symbol, expected):
    assert callers(repo.write(BAGS), symbol) == {f"User.{name}" for name in expected.split()}


def test_a_bare_name_shows_every_overload(repo):
    reply = repo.write(BAGS).call("codegraph_node", symbol="Bag.put")
    assert (reply["name"], reply["candidates"]) == ("Bag.put", [])
    assert [row["line"] for row in reply["overloads"]] == [6, 7, 8, 9, 10, 11]
    assert reply["snippet"].count("public Bag put") == 6
    assert "Bag.put(String, long)" in repo.error("codegraph_node", symbol="Bag.put(char)").message


def test_a_call_whose_argument_has_no_evident_type_is_undecided_among_the_overloads_that_may_fit(repo):
    repo.write(BAGS | {"shop/Vague.java": 'package shop;\nclass Vague { void f(Bag bag) { bag.put("a", x.y()); } }'})
    for overload, undecided in {"String, int": ["Vague.f"], "String, Object": ["Vague.f"], "String": []}.items():
        reply = repo.call("codegraph_callers", symbol=f"Bag.put({overload})")
        assert ([row["name"] for row in reply["undecided"]], reply["total"]) == (undecided, 1)
    rows = repo.call("codegraph_callers", symbol="Bag.put")["results"]
    assert [row["confidence"] for row in rows if row["name"] == "Vague.f"] == ["guessed"]


def test_types_of_one_name_from_two_packages_make_two_overloads(repo):
    source = """
        class Log {
            void at(a.Day day) {}
            void at(b.Day day) {}
            void first(a.Day day) { at(day); }
        }
    """
    repo.write({"Log.java": source} | {f"{name}/Day.java": f"package {name};\npublic class Day {{}}" for name in "ab"})
    assert (callers(repo, "Log.at(a.Day)"), callers(repo, "Log.at(b.Day)")) == ({"Log.first"}, set())


def test_interfaces_inner_classes_static_imports_and_references(repo):
    repo.write(
        {
            "shop/Priced.java": "package shop;\npublic interface Priced { int total(); }\n",
            "shop/Cart.java": """
                package shop;
                public class Cart implements Priced {
                    private int total;
                    public int total() { return total; }
                    public static Cart make() { return new Cart(); }
                    class Line { int share() { return total(); } }
                    public static class Shelf<T> { public T take() { return null; } }
                }
            """,
            "app/Main.java": """
                package app;
                import static shop.Cart.make;
                import java.util.List;
                import shop.*;
                class Main {
                    record Order(Cart cart) {}
                    int total() { return 0; }
                    void imported() { make().total(); }
                    void referred(List<Cart> carts) { carts.stream().map(Cart::total); }
                    void lambda(List<Cart> carts) { carts.forEach(cart -> cart.total()); }
                    void generic(Cart.Shelf<Cart> shelf) { var cart = shelf.take(); cart.total(); }
                    void recorded(Order order) { order.cart().total(); }
                    void anonymous() { Cart cart = make(); new Runnable() { public void run() { cart.total(); } }; }
                    void byInterface(Priced priced) { priced.total(); }
                    void own() { total(); }
                }
            """,
        }
    )
    reply = repo.call("codegraph_callers", symbol="Cart.total")
    names = ("imported", "referred", "lambda", "generic", "recorded", "anonymous.<Runnable>.run")
    assert {row["name"] for row in reply["results"]} == {"Cart.Line.share", *(f"Main.{name}" for name in names)}
    assert [(row["name"], row["via"]) for row in reply["indirect"]] == [("Main.byInterface", "Priced.total")]


def test_java_and_kotlin_call_each_other(repo):
    repo.write(
        {
            "a/Tool.java": "package a;\nclass Tool { static void go() { new Gear().spin(); } }\n",
            "a/Gear.kt": "package a\nclass Gear {\n  fun spin() {\n    Tool.go()\n  }\n}\n",
        }
    )
    assert (callers(repo, "Gear.spin"), callers(repo, "Tool.go")) == ({"Tool.go"}, {"Gear.spin"})
