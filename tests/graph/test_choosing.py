"""`choose_tests`: the candidates hold every test that can reach a change, and the likeliest to fail come first."""

import random
import subprocess
import sys

import pytest

from backstay.features.code.ledger import Ledger

PASSING = "def test_it():\n    assert True\n"
NET = "def net():\n    return 1\n"


def importing(module, body="assert True"):
    return f"import {module}\n\n\ndef test_it():\n    {body}\n"


def chosen(repo, **arguments):
    return [row["file_path"] for row in repo.call("choose_tests", **arguments)["tests"]]


def after_editing(repo, files, path):
    return set(chosen(repo.commit(files).write({path: files[path] + "\n\n" if files[path] else "edited = 1\n"})))


PYTHON = {
    "pyproject.toml": '[project]\nname = "shop"\n[tool.pytest.ini_options]\naddopts = "-p reporting"\n',
    "requirements-dev.txt": "pytest\n",
    "reporting.py": "import clock\n",
    "clock.py": "",
    "shop/__init__.py": "",
    "shop/prices.py": NET,
    "shop/cart.py": "def total():\n    from . import prices\n",
    "shop/stock.py": "",
    "shop/mail/welcome.txt": "Hello.\n",
    "vendored/lib/far.py": "",
    "database.py": "",
    "docs/guide.md": "Words.\n",
    "examples/usage.md": "Words.\n",
    "tests/helpers.py": "import shop.stock\n",
    "tests/test_cart.py": importing("shop.cart"),
    "tests/test_stock.py": importing("helpers"),
    "tests/test_far.py": importing("far"),
    "tests/test_usage.py": 'def test_it():\n    assert open("usage.md")\n',
    "tests/test_patched.py": 'def test_it(monkeypatch):\n    monkeypatch.setattr("shop.prices.net", None)\n',
    "tests/__snapshots__/test_cart.ambr": "1\n",
    "tests/cases/one.txt": "1\n",
    "tests/db/conftest.py": "import database\n",
    "tests/db/test_rows.py": PASSING,
    "other/pyproject.toml": "",
    "other/table.csv": "1\n",
    "other/test_other.py": PASSING,
}
ALL_PYTHON = "cart stock far usage patched rows other"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("shop/prices.py", "cart patched"),
        ("shop/stock.py", "stock"),
        ("shop/__init__.py", "cart stock patched"),
        ("tests/helpers.py", "stock"),
        ("tests/test_cart.py", "cart"),
        ("database.py", "rows"),
        ("tests/db/conftest.py", "rows"),
        ("clock.py", ALL_PYTHON),
        ("pyproject.toml", ALL_PYTHON),
        ("requirements-dev.txt", ALL_PYTHON),
        ("vendored/lib/far.py", ALL_PYTHON),
        ("tests/cases/one.txt", ALL_PYTHON),
        ("shop/mail/welcome.txt", ALL_PYTHON),
        ("tests/__snapshots__/test_cart.ambr", "cart"),
        ("examples/usage.md", "usage"),
        ("docs/guide.md", ""),
        ("other/table.csv", "other"),
    ],
)
def test_python_candidates(repo, path, expected):
    names = {each.rpartition("test_")[2].removesuffix(".py") for each in after_editing(repo, PYTHON, path)}
    assert names == set(expected.split())


@pytest.mark.parametrize(
    "files",
    [
        {"tests/test_it.py": importing("subprocess", "subprocess.run(['shop'])")},
        {"tests/test_it.py": importing("importlib", "importlib.import_module('pri' + 'ces')")},
        {"tests/test_it.py": importing("loader"), "loader.py": "import pkgutil\n"},
        {"tests/test_it.py": importing("prices")},
        {"tests/test_it.py": PASSING, "manage.py": ""},
        {"tests/test_it.py": "\ufeffimport lib.prices\r\n\r\ndef test_it(:\r\n"},
    ],
    ids=["a program", "a computed name", "a loader", "the import path", "Django", "broken"],
)
def test_a_way_that_no_import_shows_still_counts(repo, files):
    files = files | {"lib/prices.py": NET, "lib/user.py": "import prices\n"}
    assert after_editing(repo, files, "lib/prices.py") == {"tests/test_it.py"}


def script_test(module):
    return f'import {{ it }} from "vitest";\nimport "{module}";\nit("works", () => {{}});\n'


SCRIPTS = {
    "package.json": '{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "3"}}',
    "pnpm-lock.yaml": "",
    "a/package.json": '{"name": "a", "main": "dist/index.js"}',
    "a/vitest.config.ts": 'export default { test: { setupFiles: ["./tests/before.ts"] } };\n',
    "a/src/index.ts": 'export * from "./sum";\n',
    "a/src/sum.ts": "export const sum = 1;\n",
    "a/src/clock.ts": "export const now = 1;\n",
    "a/tests/before.ts": 'import "../src/clock";\n',
    "a/tests/sum.test.ts": script_test("../src/sum"),
    "a/tests/plain.test.ts": script_test("node:fs"),
    "a/tests/__snapshots__/sum.test.ts.snap": "1\n",
    "b/package.json": '{"name": "b", "jest": {"setupFiles": ["./prepare.js"]}}',
    "b/prepare.js": 'require("./shim");\n',
    "b/shim.js": "",
    "b/own.js": "",
    "b/main.js": 'import "./own";\n',
    "b/user.test.js": script_test("a"),
    "b/alias.test.js": script_test("~app"),
    "c/package.json": '{"name": "c"}',
    "c/apart.test.js": script_test("node:fs") + 'const names = ["index.ts", "src", "a"];\n',
    "a/README.md": "Words.\n",
}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("a/src/sum.ts", "sum user"),
        ("a/src/clock.ts", "sum plain user"),
        ("a/tests/__snapshots__/sum.test.ts.snap", "sum"),
        ("b/shim.js", "user alias"),
        ("b/own.js", "alias"),
        ("pnpm-lock.yaml", "sum plain user alias apart"),
        ("a/README.md", ""),
    ],
)
def test_script_candidates(repo, path, expected):
    names = {each.rpartition("/")[2].partition(".")[0] for each in after_editing(repo, SCRIPTS, path)}
    assert names == set(expected.split())


def go_test(package):
    return f'package {package}\n\nimport "testing"\n\nfunc TestIt(t *testing.T) {{}}\n'


GO = {
    "go.mod": "module example.com/m\n",
    "low/low.go": "package low\n",
    "low/low_test.go": go_test("low"),
    "low/helpers_test.go": "package low\n",
    "low/testdata/in_test.go": go_test("in"),
    "high/driver.go": 'package high\n\nimport _ "example.com/m/low"\n',
    "high/high.go": "package high\n",
    "high/high_test.go": go_test("high"),
    "apart/apart_test.go": go_test("apart"),
}
OTHERS = {
    "rust/Cargo.toml": "",
    "rust/src/lib.rs": "mod sum;\n",
    "rust/src/sum.rs": "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {}\n}\n",
    "rust/tests/whole.rs": "#[test]\nfn works() {}\n",
    "rust/tests/common/mod.rs": "pub fn make() {}\n",
    "java/pom.xml": "",
    "java/src/main/java/a/Cart.java": "package a;\nclass Cart {}\n",
    "java/src/test/java/a/BaseTest.java": "package a;\nabstract class BaseTest {\n  @Test void works() {}\n}\n",
    "java/src/test/java/b/ShopTest.java": "package b;\nclass ShopTest extends BaseTest {}\n",
}
C = {"CMakeLists.txt": "", "sum.c": "int sum;\n", "tests/common.h": "", "tests/adds.c": "int main(void) {}\n"}


@pytest.mark.parametrize(
    ("files", "path", "expected"),
    [
        (GO, "low/low.go", "low/low_test.go high/high_test.go"),
        (GO, "low/helpers_test.go", "low/low_test.go"),
        (GO, "high/high.go", "high/high_test.go"),
        (GO, "low/testdata/in_test.go", "low/low_test.go high/high_test.go apart/apart_test.go"),
        (OTHERS, "rust/src/lib.rs", "rust/src/sum.rs rust/tests/whole.rs"),
        (OTHERS, "rust/tests/whole.rs", "rust/tests/whole.rs"),
        (OTHERS, "java/src/main/java/a/Cart.java", "java/src/test/java/b/ShopTest.java"),
        (C, "sum.c", "tests/adds.c"),
        (C, "CMakeLists.txt", "tests/adds.c"),
    ],
)
def test_candidates_in_compiled_languages(repo, files, path, expected):
    assert after_editing(repo, files, path) == set(expected.split())


def test_the_importers_of_a_deleted_file_are_candidates(repo):
    assert chosen(repo.commit(PYTHON).write({"shop/stock.py": None})) == ["tests/test_stock.py"]


def test_a_deleted_test_and_prose_that_only_a_build_reads_choose_nothing(repo):
    repo.commit(SCRIPTS | {"setup.py": 'open("README.md")\n', "README.md": "Words.\n"})
    assert chosen(repo.write({"a/tests/plain.test.ts": None, "README.md": "More words.\n"})) == []


def test_a_file_that_is_never_sent_counts_as_data(repo):
    reply = repo.commit(PYTHON).call("choose_tests", also_changed=["other/logo.png"])
    assert [row["file_path"] for row in reply["tests"]] == ["other/test_other.py"]
    assert reply["changed_files"] == ["other/logo.png"]


def test_with_no_baseline_all_tests_are_listed_however_many(repo):
    tests = {f"tests/test_{'long_' * 20}{n}.py": PASSING for n in range(400)}
    assert set(chosen(repo.commit(tests | {"tests/helpers.py": ""}), baseline="none")) == set(tests)


def test_a_lost_pin_is_an_error_and_not_an_empty_list(repo):
    assert "lost" in repo.commit(PYTHON).error("choose_tests", baseline="pin:never").message


@pytest.mark.parametrize("seed", range(3))
def test_every_test_that_loads_a_module_is_its_candidate(repo, seed):
    rng, modules = random.Random(seed), ["a", "a.x", "a.y", "a.b", "a.b.z", "c", "c.w", "top"]
    paths = {m: m.replace(".", "/") + ("/__init__.py" if m in ("a", "a.b", "c") else ".py") for m in modules}

    def load(module):
        package, _, name = module.rpartition(".")
        forms = [f"import {module}", f"from {module} import *", f"def f():\n    import {module} as m\nf()"]
        return rng.choice(forms + ([f"from {package} import {name}"] if package else [])) + "\n"

    files = {paths[m]: load(rng.choice(modules)) if rng.random() < 0.4 else "" for m in modules}
    tests = {f"test_{n}.py": load(rng.choice(modules)) + PASSING for n in range(5)}
    repo.commit(files | tests)
    loaded = {}
    for test in tests:
        command = [sys.executable, "-BS", "-c", f"import sys, {test[:-3]}; print(*sys.modules)"]
        loaded[test] = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=True).stdout.split()
    for module, path in paths.items():
        candidates = chosen(repo.write(files).write({path: files[path] + "edited = 1\n"}))
        assert {test for test in tests if module in loaded[test]} <= set(candidates), module


# Every test reaches the change through the same entry point, so calls and imports cannot tell them apart.
ALIKE = {
    "engine.py": "def run(text):\n    return text\n",
    **{f"tests/test_{name}.py": importing("engine", "engine.run('')") for name in ("a", "b", "c")},
}
EDIT = {"engine.py": "def run(text):\n    return text.replace('ROLLUP', '')\n"}


def test_a_rare_word_of_the_change_puts_its_test_first(repo):
    repo.commit(ALIKE | {"tests/test_c.py": importing("engine", "engine.run('ROLLUP')")})
    assert chosen(repo.write(EDIT))[0] == "tests/test_c.py"


def test_a_keyword_of_the_change_does_not_outweigh_a_call(repo):
    files = ALIKE | {"tests/test_if.py": importing("engine")}
    repo.commit(files).write({"engine.py": "def run(text):\n    if text:\n        return text\n"})
    assert chosen(repo)[-1] == "tests/test_if.py"


def test_history_puts_first_the_test_that_changed_with_the_file(repo):
    assert chosen(repo.commit(ALIKE).write(EDIT))[0] == "tests/test_a.py"
    repo.commit({path: ALIKE[path] + "\n" for path in ("engine.py", "tests/test_b.py")})
    repo.commit({"tests/test_c.py": ALIKE["tests/test_c.py"] + "\n", "naïve notes.md": ""})
    reply = repo.write(EDIT).call("choose_tests")
    assert (reply["tests"][0]["file_path"], "history" in reply["chosen_by"]) == ("tests/test_b.py", True)


@pytest.mark.parametrize(
    ("table", "rows"), [("failed", {"tests/test_c.py": 1.0}), ("covers", {"tests/test_c.py": ["engine.py:run"]})]
)
def test_earlier_runs_change_the_order_and_not_the_candidates(repo, table, rows):
    ledger = Ledger(repo.client.home, repo.commit(ALIKE).root.resolve())
    setattr(ledger, table, rows)
    ledger.save()
    assert chosen(repo.write(EDIT)) == ["tests/test_c.py", "tests/test_a.py", "tests/test_b.py"]


def test_check_change_counts_the_candidates_and_names_what_no_test_reaches(repo):
    source = "class Cart:\n    def __len__(self):\n        return 1\n\n\ndef spare():\n    return 1\n"
    files = {"cart.py": source, "test_cart.py": importing("cart", "len(cart.Cart())"), "test_other.py": PASSING}
    reply = repo.commit(files).write({"cart.py": source.replace("1", "2")}).call("check_change")
    assert reply["tests_chosen"] == "1 of 2 test files can reach the change. No test reaches spare."


def test_a_crate_reaches_the_tests_of_those_that_depend_on_it(repo):
    test = "#[test]\nfn works() { used() }\n"
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["*"]\n',
        "low/src/lib.rs": f"fn used() {{}}\nfn spare() {{}}\n{test}",
    }
    for name, needs in {"low": "", "mid": "low", "top": "mid", "apart": ""}.items():
        dependency = f'{needs} = {{ path = "../{needs}" }}' if needs else ""
        files[f"{name}/Cargo.toml"] = f'[package]\nname = "{name}"\n[dependencies]\n{dependency}\n'
        files.setdefault(f"{name}/src/lib.rs", test.replace("used()", ""))
    reply = (
        repo.commit(files)
        .write({"low/src/lib.rs": files["low/src/lib.rs"].replace("{}", "{ 1; }")})
        .call("choose_tests")
    )
    assert {row["file_path"] for row in reply["tests"]} == {f"{name}/src/lib.rs" for name in ("low", "mid", "top")}
    assert reply["untested"] == ["spare"]
