"""Who calls what in C and C++."""

import pytest


def callers(repo, symbol):
    return {row["name"] for row in repo.call("codegraph_callers", symbol=symbol)["results"]}


LIST = {
    "include/list.h": """
        #ifndef LIST_H
        #define LIST_H
        #ifdef __cplusplus
        extern "C" {
        #endif
        #define API(type) type
        #define UNUSED /* nothing */
        typedef struct { int (*visit)(int); } list_t;
        API(list_t *) list_new(void);
        EXPORT int list_size(const list_t *list);
        #define LIST_IS_EMPTY(list) \\
            (list_size(list) == 0)
        #ifdef __cplusplus
        }
        #endif
        #endif
    """,
    "src/making.c": """
        #include "list.h"
        static int helper(void);
        API(list_t *) list_new(void) { helper(); return 0; }
        static int helper(void) { return 1; }
    """,
    "src/counting.c": """
        #include <list.h>  // the public header
        static int helper(void) { return 2; }
        int list_size(const list_t *list) {
        #if 0
            list_new();
        #elif FAST
            if (list) {
        #else
            if (!list) {
        #endif
                return helper();
            }
            return list->visit(1);
        }
    """,
    "test/all.c": """
        #include "list.h"
        TEST(List, starts_empty)
        {
            LIST_IS_EMPTY(list_new());
        }
    """,
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_declaration_and_its_definition_are_one_thing(repo, ending):
    repo.write({path: text.replace("\n        ", "\n").replace("\n", ending).encode() for path, text in LIST.items()})
    assert repo.call("codegraph_status")["problems"] == []
    for symbol in ("list_new", "include/list.h:list_new", "src/making.c:list_new"):
        reply = repo.call("codegraph_callers", symbol=symbol)
        assert (reply["symbol"], reply["candidates"]) == ("src/making.c:list_new", [])
        assert [row["name"] for row in reply["results"]] == ["List.starts_empty"]


def test_static_functions_macros_and_pointers_to_functions(repo):
    repo.write(LIST)
    assert (callers(repo, "making.c:helper"), callers(repo, "counting.c:helper")) == ({"list_new"}, {"list_size"})
    impact = {row["name"]: row["depth"] for row in repo.call("codegraph_impact", symbol="list_size")["results"]}
    assert (impact["LIST_IS_EMPTY"], impact["List.starts_empty"]) == (1, 2)
    assert callers(repo, "API") == {"<module>"}
    assert callers(repo, "list_t.visit") == {"list_size"}


def test_what_each_branch_of_a_condition_defines_is_one_definition(repo):
    source = "#if FAST\n#define LIMIT(n) (n)\n#else\n#define LIMIT(n) (2 * n)\n#endif\nint f() { return LIMIT(1); }\n"
    reply = repo.write({"a.c": source}).call("codegraph_node", symbol="LIMIT")
    assert (reply["line"], reply["end_line"], [row["name"] for row in reply["incoming"]]) == (4, 4, ["f"])


STORE = {
    "include/store.h": """
        #include <string>
        namespace shop {
        class API Base { public: virtual int Size() const = 0; };
        class API Store : public Base {
         public:
          explicit Store(int room = 1);
          int Size() const override;
          void Put(int value);
          void Put(const std::string& value, bool replace = false);
          int& At();
          const int& At() const;
         private:
          int count_ GUARDED_BY(mutex_);
        };
        template <class T> struct Shelf { T* Take(); };
        void Open();
        }
        namespace other { struct Store { int Size() const { return 0; } }; inline void Open() {} }
    """,
    "src/store.cc": """
        #include "store.h"
        using namespace shop;
        Store::Store(int room) : count_(room) {}
        int Store::Size() const { return At(); }
        namespace shop {
        void Store::Put(int value) { At() = value; }
        void Store::Put(const std::string& value, bool replace) { Put(1); }
        int& Store::At() { return count_; }
        const int& Store::At() const { return count_; }
        }
        void shop::Open() {}
    """,
    "src/main.cc": """
        #include "store.h"
        namespace shop {
        void local() { Store store; store.Size(); Open(); }
        void pointed(std::unique_ptr<Store> store) { store->Size(); store->Put("a"); }
        void ranged(std::vector<Store*> stores) { for (auto* store : stores) store->Size(); }
        void mapped(std::map<int, Store> stores) { stores.find(1)->second.Size(); }
        void generic(Shelf<Store> shelf) { shelf.Take()->Size(); }
        void abstract(Base& base) { base.Size(); }
        }
        void qualified(other::Store store) { store.Size(); other::Open(); new shop::Store(2); }
    """,
}


def test_methods_are_defined_outside_their_class(repo):
    reply = repo.write(STORE).call("codegraph_callers", symbol="shop::Store::Size")
    assert reply["symbol"] == "src/store.cc:Store.Size"
    assert {row["name"] for row in reply["results"]} == {"local", "pointed", "ranged", "mapped", "generic"}
    assert [(row["name"], row["via"]) for row in reply["indirect"]] == [("abstract", "Base.Size")]
    assert callers(repo, "Store::Store") == {"local", "qualified"}


def test_namespaces_keep_namesakes_apart(repo):
    repo.write(STORE)
    assert (callers(repo, "shop::Open"), callers(repo, "other::Open")) == ({"local"}, {"qualified"})
    assert callers(repo, "other::Store::Size") == {"qualified"}


def test_overloads_go_by_arguments_defaults_and_const(repo):
    repo.write(STORE)
    assert (callers(repo, "Store::Put(int)"), callers(repo, "Store::Put(string, bool)")) == ({"Store.Put"}, {"pointed"})
    assert callers(repo, "Store::At() const") == {"Store.Size"}
    rows = repo.call("codegraph_callers", symbol="Store::At")["results"]
    assert {row["name"]: row["via"] for row in rows} == {
        "Store.Put": "Store.At()",
        "Store.Size": "Store.At(const this)",
    }
