"""Who calls what in Rust."""

import pytest


def callers(repo, symbol):
    return {row["name"] for row in repo.call("codegraph_callers", symbol=symbol)["results"]}


SHOP = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": """
        mod cart;
        #[path = "more/printing.rs"]
        mod show;
        pub use self::cart::{Cart, Other, Priced};
    """,
    "src/cart.rs": """
        pub trait Priced {
            fn total(&self) -> u32;
            fn doubled(&self) -> u32 { self.total() * 2 }
        }
        #[derive(Clone)]
        pub struct Cart { pub len: usize }
        pub struct Other;
        impl Cart {
            pub fn new() -> Self { Cart { len: 0 } }
            pub fn len(&self) -> usize { self.len }
        }
        impl Other { pub fn len(&self) -> usize { 0 } }
    """,
    "src/more/printing.rs": """
        use super::{Cart, Other, Priced};
        impl Priced for Cart { fn total(&self) -> u32 { 1 } }
        impl From<Other> for Cart { fn from(other: Other) -> Self { Self::new() } }
        impl From<&str> for Cart { fn from(name: &str) -> Self { Cart::from(Other) } }
    """,
}


def test_methods_are_told_apart_by_their_receivers(repo):
    source = """
        use shop::{Cart as Basket, Other};
        use std::{collections::HashMap, sync::{Arc, Mutex}};

        enum Slot { Full(Basket), Spare { other: Other } }
        struct Shelf<T> { item: T }
        impl<U> Shelf<U> { fn take(&self) -> &U { &self.item } }

        fn made() { Basket::new().clone().len(); }
        fn boxed(cart: Arc<Mutex<Basket>>) { cart.lock().unwrap().len(); }
        fn tried(cart: Option<Basket>) -> Option<usize> { Some(cart?.len()) }
        fn mapped(carts: &[Basket]) { carts.iter().map(|cart| cart.len()); }
        fn paired(carts: HashMap<String, Basket>) { for (_, cart) in &carts { cart.len(); } }
        fn matched(slot: Slot) { if let Slot::Full(cart) = slot { cart.len(); } }
        fn generic(shelf: Shelf<Basket>) { shelf.take().len(); }
        fn in_a_macro(cart: Basket) { assert_eq!(format!("{}", cart.len()), "0"); }

        fn other(slot: Slot) { if let Slot::Spare { other } = slot { other.len(); } }
        fn library(carts: Vec<Basket>) { carts.len(); }
        fn field(cart: Basket) -> usize { cart.len }
    """
    repo.write(SHOP | {"tests/all.rs": source})
    expected = {"made", "boxed", "tried", "mapped", "paired", "matched", "generic", "in_a_macro"}
    assert callers(repo, "shop::Cart::len") == expected
    assert callers(repo, "Other::len") == {"other"}
    assert callers(repo, "Cart.len(field)") == {"Cart.new", "Cart.len", "field"}


def test_a_trait_is_implemented_in_another_file(repo):
    source = """
        use shop::*;
        fn direct(cart: Cart) { cart.total(); }
        fn inherited(cart: Cart) { cart.doubled(); }
        fn bounded<T>(thing: T) where T: Priced { thing.total(); }
        fn dynamic(thing: Box<dyn Priced + Send>) { thing.total(); }
    """
    reply = repo.write(SHOP | {"src/main.rs": source}).call("codegraph_callers", symbol="Cart.total")
    assert [row["name"] for row in reply["results"]] == ["direct"]
    assert {row["name"] for row in reply["indirect"]} == {"bounded", "dynamic", "Priced.doubled"}
    assert callers(repo, "doubled") == {"inherited"}
    assert "direct" in {row["name"] for row in repo.call("codegraph_impact", symbol="Cart")["results"]}
    bases = repo.call("cgc_analyze", type="class_hierarchy", symbol="Cart")["results"]
    assert [(row["name"], row["relation"]) for row in bases] == [("Priced", "inherits")]


def test_each_implementation_of_a_generic_trait_is_a_definition(repo):
    repo.write(SHOP | {"src/main.rs": 'fn main() { shop::Cart::from("a"); }\n'})
    assert callers(repo, "Cart.from(From<&str>)") == {"main"}
    assert callers(repo, "Cart::from") == {"main", "Cart.from"}


@pytest.mark.parametrize(
    "dependency", ['engine = { package = "shop-core", path = "../core" }', "engine.workspace = true"]
)
def test_a_workspace_renames_its_crates(repo, dependency):
    repo.write(
        {
            "Cargo.toml": '[workspace.dependencies]\nengine = { package = "shop-core", path = "core" }\n',
            "core/Cargo.toml": '[package]\nname = "shop-core"\n[lib]\npath = "code/first.rs"\n',
            "core/code/first.rs": "mod start;\npub use start::start;\npub fn prepare() {}\n",
            "core/code/start.rs": "pub fn start() { crate::prepare() }\n",
            "engine/Cargo.toml": '[package]\nname = "engine"\n',
            "engine/src/lib.rs": "pub fn start() {}\npub fn prepare() {}\n",
            "app/Cargo.toml": f'[package]\nname = "app"\n[dependencies]\n{dependency}\n',
            "app/src/main.rs": "fn main() { engine::start() }\n",
        }
    )
    assert (callers(repo, "core/code/start.rs:start"), callers(repo, "first.rs:prepare")) == ({"main"}, {"start"})
    assert callers(repo, "engine/src/lib.rs:start") == set()


def test_inline_modules_and_macros(repo):
    source = """
        macro_rules! twice { ($work:expr) => { $crate::log(); $work; $work }; }
        fn log() {}
        fn run() { twice!(fast::work()) }
        mod fast { pub fn work() {} }
        mod slow { pub fn work() { super::log() } }
        #[cfg(test)]
        mod tests {
            use super::{slow::*, *};
            #[test]
            fn works() { work(); run() }
        }
    """
    repo.write({"src/lib.rs": source})
    assert (callers(repo, "log"), callers(repo, "twice")) == ({"twice", "work"}, {"run"})
    assert (callers(repo, "fast::work"), callers(repo, "slow::work")) == ({"run"}, {"works"})


def test_what_macros_derive_declare_and_return(repo):
    source = """
        automod::dir!("src");
        pub trait Parser { fn parse() {} }
        #[derive(Debug, Parser)]
        struct Options;
        pub struct Flag;
        impl Flag { fn new() -> Self { Flag } fn set(&self) {} }
        impl Options { fn set(&self) {} }
        macro_rules! flag { () => {{ let flag = $crate::Flag::new(); flag }}; }
        fn run() { Options::parse(); flag!().set(); help::show() }
    """
    repo.write({"src/lib.rs": source} | dict.fromkeys(("src/help.rs", "src/other.rs"), "pub fn show() {}\n"))
    assert [callers(repo, each) for each in ("Parser::parse", "Flag::set", "help::show")] == [{"run"}] * 3
