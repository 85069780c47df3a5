"""Who calls what, in each language."""

import pytest


def callers(repo, symbol):
    return {row["name"]: row["confidence"] for row in repo.call("codegraph_callers", symbol=symbol)["results"]}


SHOP = {
    "shop/__init__.py": "from .cart import Cart as Basket\nfrom .prices import *\n",
    "shop/prices.py": "def net(amount):\n    return amount\n",
    "shop/cart.py": """
        class Base:
            def __init__(self): ...
            def total(self): ...
            def report(self):
                return self.total()

        class Cart(Base):
            def total(self):
                return super().total()

        class Other(Base):
            def own(self):
                return self.total()

        class Unrelated:
            def total(self): ...

        def make():
            return Cart()
    """,
}


def test_python_follows_reexports_aliases_and_scopes(repo):
    app = """
        import shop.prices
        from shop import net as price

        def by_alias():
            return price(1)

        def by_module():
            return shop.prices.net(1)

        def by_local_import():
            from shop.prices import net
            return net(1)

        def shadowed(price):
            return price(1)

        @price
        def decorated(): ...

        price(2)
    """
    repo.write(SHOP | {"app.py": app})
    expected = ["by_alias", "by_module", "by_local_import", "decorated", "<module>"]
    assert callers(repo, "net") == dict.fromkeys(expected, "certain")


def test_python_tells_methods_of_one_name_apart_by_their_receivers(repo):
    app = """
        from typing import Optional
        from shop import Basket
        from shop.cart import Unrelated, make

        def annotated(cart: Optional["Basket"]):
            cart.total()

        def constructed():
            cart = Basket()
            cart.total()

        def returned():
            make().total()

        def iterated(carts: dict[str, Basket]):
            return [cart.total() for cart in carts.values()]

        def unrelated(thing: Unrelated):
            thing.total()

        def unknown(thing):
            thing.total()

        class Till:
            def __init__(self, cart: Basket):
                self.cart = cart
            def by_field(self):
                self.cart.total()
    """
    repo.write(SHOP | {"app.py": app})
    expected = {"annotated", "constructed", "returned", "iterated", "Till.by_field"}
    assert callers(repo, "Cart.total") == dict.fromkeys(expected, "inferred")
    assert set(callers(repo, "Base.total")) == {"Base.report", "Cart.total", "Other.own"}
    assert set(callers(repo, "Base.__init__")) == {"constructed", "make"}
    reply = repo.call("codegraph_callers", symbol="Cart.total")
    assert [(row["name"], row["via"]) for row in reply["indirect"]] == [("Base.report", "Base.total")]
    assert "app.py:22" in reply["note"]


def test_a_name_that_only_one_method_has_is_a_guess_unless_built_in_types_have_it_too(repo):
    repo.write(
        {"a.py": "class A:\n  def rare(self): ...\n  def append(self): ...\ndef f(x):\n  x.rare(); x.append()\n"}
    )
    assert (callers(repo, "rare"), callers(repo, "append")) == ({"f": "guessed"}, {})


def test_typescript_follows_barrels_path_aliases_workspaces_and_types(repo):
    repo.write(
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"],}} /* remark */}',
            "lib/package.json": '{"name": "@acme/lib", "main": "dist/index.js"}',
            "lib/src/index.ts": "export default function round(n: number) { return n }",
            "src/index.ts": 'export * from "./cart.js"; export { Cart as Basket } from "./cart.js"',
            "src/cart.ts": """
                export interface Priced<out T> { total(): T }
                export class Cart implements Priced<number> { total() { return 1 } }
                export class Bill { total() { return 2 } }
                export const make = async (): Promise<Cart> => new Cart()
            """,
            "src/app.tsx": """
                import round from "@acme/lib"
                import * as shop from "@/index"
                import { Basket, Bill, type Priced } from "./index"
                class Till { constructor(private cart: Basket) {} sum() { return round(this.cart.total()) } }
                async function awaited() { return (await shop.make()).total() }
                function mapped(carts: Basket[]) { return carts.map((cart) => cart.total()) }
                function byInterface(thing: Priced<number>) { return thing.total() }
                function billed(bill: Bill) { return bill.total() }
                const Row = () => <b />
                const Page = () => <Row />
            """,
            "src/View.vue": '<template><p/></template>\n<script>\nimport { make } from "./cart"\nmake()\n</script>\n',
        }
    )
    assert set(callers(repo, "Cart.total")) == {"Till.sum", "awaited", "mapped"}
    assert set(callers(repo, "Priced.total")) == {"byInterface"}
    assert (callers(repo, "round"), callers(repo, "Row")) == ({"Till.sum": "certain"}, {"Page": "certain"})
    places = {(row["file_path"], row["line"]) for row in repo.call("codegraph_callers", symbol="make")["results"]}
    assert places == {("src/app.tsx", 5), ("src/View.vue", 4)}


def test_commonjs_and_prototypes(repo):
    repo.write(
        {
            "view.js": """
                module.exports = View
                function View() { this.lookup() }
                View.prototype.lookup = function () {}
            """,
            "utils.js": "exports.flatten = function () {}\nexports.lookup = () => 1\n",
            "app.js": """
                const View = require("./view"), { flatten } = require("./utils")
                var app = exports = module.exports = {}
                app.render = function () { new View().lookup(); flatten() }
                app.handle = function () { this.render() }
            """,
        }
    )
    assert set(callers(repo, "View.lookup")) == {"View", "app.render"}
    assert (set(callers(repo, "flatten")), set(callers(repo, "app.render"))) == ({"app.render"}, {"app.handle"})


# Each has two definitions of `add`, so that only its imports tell which one is meant.
BY_IMPORTS = {
    "util/util.go:Add": {
        "go.mod": "module example.com/m\n",
        "util/util.go": "package util\nfunc Add() {}\n",
        "other/other.go": "package other\nfunc Add() {}\n",
        "main.go": 'package main\nimport u "example.com/m/util"\nfunc run() {\n\tu.Add()\n}\n',
    },
    "src/util.rs:add": {
        "src/util.rs": "pub fn add() {}\n",
        "src/other.rs": "pub fn add() {}\n",
        "src/main.rs": "mod util;\nuse crate::{util::{add}};\nfn run() {\n    add();\n}\n",
    },
    "a/Util.java:Util.add": {
        "a/Util.java": "package a;\npublic class Util {\n  public void add() {}\n}\n",
        "b/Util.java": "package b;\npublic class Util {\n  public void add() {}\n}\n",
        "c/Main.java": "package c;\nimport a.Util;\nclass Main {\n  Util util;\n  void run() { util.add(); }\n}\n",
    },
    "util.c:add": {
        "include/util.h": "int add(void);\n",
        "util.c": "int add(void) { return 1; }\n",
        "other.c": "static int add(void) { return 2; }\n",
        "main.c": '#include "util.h"\nint run(void) { return add(); }\n',
    },
}


@pytest.mark.parametrize("symbol", BY_IMPORTS)
def test_go_rust_java_and_c_follow_their_imports(repo, symbol):
    [(name, confidence)] = callers(repo.write(BY_IMPORTS[symbol]), symbol).items()
    assert name.endswith("run")
    assert confidence != "guessed"


def test_a_go_import_leads_to_the_module_with_the_longest_name_and_not_to_a_copy_among_test_data(repo):
    modules = {"go.mod": "m", "clients/go/go.mod": "m/sdk", "testdata/go.mod": "m"}
    repo.write({path: f"module example.com/{name}\n" for path, name in modules.items()})
    repo.write({f"{top}util/a.go": "package util\nfunc Add() {}\n" for top in ("", "testdata/")})
    main = 'package main\nimport ("example.com/m/sdk"; "example.com/m/util")\nfunc run() { sdk.Dial(); util.Add() }\n'
    repo.write({"clients/go/a.go": "package sdk\nfunc Dial() {}\n", "main.go": main})
    assert [callers(repo, each) for each in ("Dial", "util/a.go:Add")] == [{"run": "certain"}] * 2


GO_ROUTER = {
    "go.mod": "module example.com/go-web/v2\n",
    "mux.go": """
        package web

        type Router interface{ Use(name string) }
        type Mux struct{ children []*Mux }
        type Other struct{}

        func New() (*Mux, error) { return &Mux{}, nil }
        func (Other) Use(name string) {}
    """,
    "use.go": "package web\n\nfunc (m *Mux) Use(name string) {}\n",
    "app/app.go": """
        package app

        import "example.com/go-web/v2"

        type App struct {
            *web.Mux
            spare map[string]*web.Mux
        }

        func made() { r, _ := web.New(); go func() { r.Use("") }() }
        func (a *App) embedded() { a.Use("") }
        func (a *App) ranged() { for _, m := range a.spare { m.Use("") } }
        func switched(x any) { switch m := x.(type) { case *web.Mux: m.Use("") } }
        func shadowed(m web.Other) { if m := new(web.Mux); m != nil {}; m.Use("") }
        func abstract(r web.Router) { r.Use("") }
    """,
}


@pytest.mark.parametrize("symbol", ["Mux.Use", "(*Mux).Use", "web.Mux.Use"])
def test_go_follows_the_types_of_receivers(repo, symbol):
    reply = repo.write(GO_ROUTER).call("codegraph_callers", symbol=symbol)
    assert {row["name"] for row in reply["results"]} == {"made", "App.embedded", "App.ranged", "switched"}
    assert [(row["name"], row["via"]) for row in reply["indirect"]] == [("abstract", "Router.Use")]
    assert "note" not in reply


def test_go_follows_every_result_named_containers_functions_and_type_arguments(repo):
    source = """
        package web

        type all []*Mux
        type Box[T any] struct{ item T }

        func (b Box[T]) Take() T { return b.item }
        func First[T any](items []T) T { return items[0] }
        func find() (int, *Mux) { return 0, nil }

        func second() { _, m := find(); m.Use("") }
        func indexed(muxes all) { muxes[0].Use("") }
        func called(build func() *Mux) { build().Use("") }
        func boxed(box Box[*Mux]) { box.Take().Use("") }
        func inferred(muxes []*Mux) { First(muxes).Use("") }
        func other(box Box[Other]) { box.Take().Use("") }
    """
    repo.write(GO_ROUTER | {"more.go": source, "app/app.go": "package app\n"})
    assert set(callers(repo, "Mux.Use")) == {"second", "indexed", "called", "boxed", "inferred"}


def test_go_names_the_calls_that_may_come_through_an_interface_of_a_library(repo):
    source = """
        package web

        import "net/http"

        func (m *Mux) ServeHTTP() {}
        func serve(next http.Handler) { next.ServeHTTP(); http.ServeHTTP() }
    """
    reply = repo.write(GO_ROUTER | {"serve.go": source}).call("codegraph_callers", symbol="Mux.ServeHTTP")
    assert "1 call of some `ServeHTTP` on an unknown type, as at serve.go:6" in reply["note"]


def test_a_go_method_that_moves_to_another_file_keeps_its_callers(repo):
    before = callers(repo.write(GO_ROUTER), "Mux.Use")
    assert callers(repo.write({"use.go": None, "later.go": GO_ROUTER["use.go"]}), "Mux.Use") == before != {}


def test_other_languages_link_by_name(repo):
    repo.write({"a.rb": "def helper(n)\n  n\nend\n", "b.rb": "def run\n  helper(1)\nend\n", "c.py": "helper(1)\n"})
    assert callers(repo, "helper") == {"run": "guessed"}


def test_files_as_people_save_them(repo):
    source = "def café():\n    pass\n\ndef {}():\n    café()\n"
    saved = {
        "crlf ü.py": source.format("a").replace("\n", "\r\n").encode(),
        "bom.py": source.format("b").encode("utf-8-sig"),
        "-latin'1.py": source.format("c").encode("latin-1"),
        "wide.py": source.format("d").encode("utf-16"),
    }
    repo.write(saved)
    for path, caller in zip(saved, "abcd", strict=True):
        [row] = repo.call("codegraph_callers", symbol=f"{path}:café")["results"]
        assert (row["name"], row["line"]) == (caller, 5)


def test_a_conditional_type_is_either_of_its_branches(repo):
    source = """
        class Yes { run() {} }
        class No { run() {} }
        class Other { run() {} }
        declare function pick<T>(given: T): T extends Other ? Yes : No;
        function use() { pick(1).run(); }
    """
    repo.write({"a.ts": source})
    assert [set(callers(repo, f"{name}.run")) for name in ("Yes", "No", "Other")] == [{"use"}, {"use"}, set()]


def test_stubs_in_a_package_without_an_init_file_are_found(repo):
    repo.write({"src/ns/sub/y.pyi": "def f(): ...\n", "app/m.py": "from ns.sub.y import f\ndef use(): f()\n"})
    assert callers(repo, "f") == {"use": "certain"}


@pytest.mark.parametrize(
    ("module", "settings"),
    [
        ("#kit/scale", {"package.json": '{"imports": {"#kit/*": "./src/kit/*.ts"}}'}),
        ("#scale", {"package.json": '{"imports": {"#scale": {"default": "./dist/kit/scale.js"}}}'}),
        (
            "~/scale",
            {
                "tsconfig.json": '{"references": [{"path": "./tsconfig.node.json"}, {"path": "./tsconfig.app.json"}]}',
                "tsconfig.node.json": '{"compilerOptions": {"paths": {"~/*": ["./other/*"]}}, "include": ["tools"]}',
                "tsconfig.app.json": '{"extends": ["./tsconfig.a", "./tsconfig.b"], "include": ["src/**/*"]}',
                "tsconfig.b.json": '{"compilerOptions": {"paths": {"~/*": ["./src/kit/*"]}}}',
            },
        ),
    ],
    ids=["imports", "built imports", "referenced project"],
)
def test_typescript_follows_a_packages_own_imports_and_referenced_projects(repo, module, settings):
    files = dict.fromkeys(("src/kit/scale.ts", "other/scale.ts"), "export function weigh() {}\n")
    files["src/post.ts"] = f'import {{ weigh }} from "{module}";\nexport function ship() {{ weigh(); }}\n'
    assert callers(repo.commit(files | settings), "src/kit/scale.ts:weigh") == {"ship": "certain"}


def test_typescript_puts_type_arguments_in_place_of_parameters(repo):
    source = """
        class Cart { total() {} }
        class Other { total() {} }
        class Base<T> { item!: T; take(): T { return this.item } same(): this { return this } }
        class Shelf extends Base<Cart> { own() { return new Cart() } }
        type Holder<T> = { held: T }
        type Stock<T> = Base<T>[]
        function first<T>(items: T[]): T { return items[0] }
        function apply<T, U>(item: T, work: (item: T) => U): U { return work(item) }
        function each(work: (cart: Cart) => void) {}

        function annotated(base: Base<Cart>) { base.take().total() }
        function inherited(shelf: Shelf) { shelf.item.total() }
        function fluent(shelf: Shelf) { shelf.same().own().total() }
        function aliased(stock: Stock<Cart>) { stock[0].take().total() }
        function literal(holder: Holder<Cart>) { holder.held.total() }
        function inferred(carts: Cart[]) { first(carts).total() }
        function explicit(unknown: any) { first<Cart>(unknown).total() }
        function returned() { apply(1, () => new Cart()).total() }
        function called() { each((cart) => cart.total()) }
        function unnamed({ all }: { all: { cart: Cart } }) { all.cart.total() }
        function use() { return { cart: new Cart(), other: new Other() } }
        function hooked() { const { cart } = use(); cart.total() }
        type Handler<T> = (given: T) => void
        const handled: Handler<Cart> = (given) => given.total()
        function passed(cart: Cart) { apply(cart, (item) => item.total()) }
        function itemOf<B extends Base<unknown>>(base: B): B["item"] { return base.item }
        function indexed(shelf: Shelf) { itemOf(shelf).total() }
        function other(base: Base<Other>) { base.take().total() }
    """
    repo.write({"a.ts": source})
    expected = "annotated inherited fluent aliased literal inferred explicit returned called"
    expected += " unnamed hooked handled passed indexed"
    assert (set(callers(repo, "Cart.total")), set(callers(repo, "Other.total"))) == (set(expected.split()), {"other"})


def test_a_parameter_of_a_test_uses_a_fixture_and_has_its_type(repo):
    conftest = """
        import pytest
        from shop.cart import Cart, Unrelated

        pytest_plugins = ["tests.plugin"]

        @pytest.fixture
        def cart():
            yield Cart()

        @pytest.fixture(name="thing")
        def make_thing() -> Unrelated: ...
    """
    tests = """
        import pytest

        def test_yielded(cart): cart.total()
        def test_renamed(thing): thing.total()
        def test_from_a_plugin(full): full.total()
        def helper(cart): cart.total()

        @pytest.mark.parametrize("size, cart", [(1, 2)])
        def test_given(size, cart): cart.total()

        @pytest.mark.usefixtures("cart")
        def test_marked(): ...

        class TestOverridden:
            @pytest.fixture
            def cart(self, cart, thing): return thing
            def test_inner(self, cart): cart.total()
    """
    plugin = "from pytest import fixture\nfrom shop import Basket\n@fixture\ndef full(): return Basket()\n"
    repo.write(SHOP | {"tests/conftest.py": conftest, "tests/unit/test_a.py": tests, "tests/plugin.py": plugin})
    assert set(callers(repo, "conftest.py:cart")) == {"test_yielded", "test_marked", "TestOverridden.cart"}
    assert set(callers(repo, "Cart.total")) == {"test_yielded", "test_from_a_plugin"}
    assert set(callers(repo, "Unrelated.total")) == {"test_renamed", "TestOverridden.test_inner"}
    repo.write({"tests/unit/conftest.py": "import pytest\n@pytest.fixture\ndef cart(): ...\n"})
    assert callers(repo, "tests/conftest.py:cart") == {}
