"""`edit_symbol` changes one definition and nothing else, or refuses."""

import random

import pytest

CART = '''\
class Cart:
    """A cart."""

    # Before tax.
    def total(self):
        return 1

    def clear(self):
        pass


def spare():
    return 2


def last():
    return Cart().total()
'''


@pytest.fixture
def cart(repo):
    return repo.commit({"cart.py": CART})


def edit(repo, symbol, action, text="", **more):
    return repo.call("edit_symbol", symbol=symbol, action=action, text=text, **more)


@pytest.mark.parametrize("text", ["def total(self):\n    return 3", "\n    def total(self):\n        return 3\n\n"])
def test_a_replacement_is_indented_and_keeps_the_comment(cart, text):
    reply = edit(cart, "Cart.total", "replace", text)
    assert cart.read("cart.py") == CART.replace("return 1", "return 3")
    assert (reply["verdict"], reply["new_problems"]) == ("passed", [])
    cart.git("apply", "--reverse", given=reply["patch"].encode())
    assert cart.read("cart.py") == CART


def test_insertions_and_deletions_keep_the_spacing(cart):
    edit(cart, "total", "insert_before", "def first(self): ...")
    edit(cart, "last", "insert_after", "def after(): ...")
    expected = CART.replace("    # Before", "    def first(self): ...\n\n    # Before") + "\n\ndef after(): ...\n"
    assert cart.read("cart.py") == expected
    for name in ("first", "after", "spare", "clear"):
        edit(cart, name, "delete")
    expected = CART.replace("def spare():\n    return 2\n\n\n", "").replace(
        "\n    def clear(self):\n        pass\n", ""
    )
    assert cart.read("cart.py") == expected


def test_a_break_is_made_and_reported(cart):
    reply = edit(cart, "total", "replace", "def total(self, tax):\n    return tax")
    assert (reply["verdict"], [problem["line"] for problem in reply["new_problems"]]) == ("failed", [17])


def test_what_is_still_used_is_not_deleted(cart):
    cart.write({"shop.py": "from cart import spare\n\nspare()\n"})
    error = cart.error("edit_symbol", symbol="spare", action="delete")
    assert (error.code, "shop.py:1, shop.py:3" in error.message) == ("failed_precondition", True)
    assert cart.read("cart.py") == CART


def test_a_file_that_changed_since_it_was_read_must_be_read_again(cart):
    cart.call("read_symbol", symbol="spare")
    edit(cart, "spare", "replace", "def spare(): ...")
    edit(cart, "spare", "replace", "def spare():\n    return 5")
    cart.append("cart.py", "# Someone else's.\n")
    assert cart.error("edit_symbol", symbol="spare", action="delete").code == "conflict"
    cart.call("read_symbol", symbol="spare")
    assert "-    return 5" in edit(cart, "spare", "delete")["patch"]


def test_an_ambiguous_name_changes_nothing_until_a_line_chooses(repo):
    text = "class A:\n    @property\n    def v(self): ...\n    @v.setter\n    def v(self, x): ...\n"
    repo.commit({"a.py": text, "b.py": "def load(): ...\n", "tests/test_b.py": "def load(): ...\n"})
    assert "a.py:A.v at line 2; a.py:A.v at line 4" in repo.error("edit_symbol", symbol="v", action="delete").message
    assert "ambiguous" in repo.error("edit_symbol", symbol="load", action="delete").message
    assert repo.git("status", "--short") == ""
    edit(repo, "A.v", "delete", line=4)
    assert repo.read("a.py") == text.partition("    @v.setter")[0]


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.py", "a, b = 1, 2\n", "a"),
        ("a.py", "a = 1; print(2)\n", "a"),
        ("a.py", "def f(:\n    pass\n", "f"),
        ("a.py", "x = 1\n", "a.py"),
        ("a.js", "const a = 1,\n  b = 2\n", "a"),
        ("a.js", "const a = 1,\n  b = 2\n", "b"),
        ("a.js", "function f() {\n}; console.log(1)\n", "f"),
        ("a.js", "console.log(1); function f() {\n}\n", "f"),
        ("a.js", "class A {\n  m() {} }\n", "m"),
        ("a.js", "class A { m() {\n}\n}\n", "m"),
        ("a.rb", "def f\nend\n", "f"),
    ],
)
def test_lines_that_hold_other_code_are_not_touched(repo, path, text, name):
    error = repo.write({path: text}).error("edit_symbol", symbol=name, action="replace", text="x")
    assert (error.code, repo.read(path)) == ("failed_precondition", text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_encoding_line_ends_tabs_and_mode_are_kept(repo, encoding, ending):
    text = "class A:\n\tword = 'crème brûlée'\n\tdef m(self):\n\t\treturn 1".replace("\n", ending)
    repo.commit({"a.py": text.encode(encoding)})
    (repo.root / "a.py").chmod(0o755)
    edit(repo, "A.m", "replace", "def m(self):\r\n    return 'café'\n")
    assert (repo.root / "a.py").read_bytes() == text.replace("1", "'café'").encode(encoding)
    assert (repo.root / "a.py").stat().st_mode & 0o777 == 0o755


def test_text_that_is_missing_or_cannot_be_saved_is_refused(repo):
    repo.commit({"a.py": "def f():\n    return 'crème brûlée'\n".encode("cp1252")})
    assert "UTF-8" in repo.error("edit_symbol", symbol="f", action="replace", text="def f(): return '漢'").message
    assert repo.error("edit_symbol", symbol="f", action="replace").code == "invalid_argument"
    assert repo.error("backstay_call", name="edit_symbol", arguments={}).code == "permission_denied"
    assert repo.git("status", "--short") == ""


def test_writing_back_what_was_read_and_deleting_what_was_inserted_change_nothing(cart):
    chance = random.Random(1)
    for _ in range(8):
        name = chance.choice(["Cart", "total", "clear", "spare", "last"])
        edit(cart, name, "replace", cart.call("read_symbol", symbol=name)["results"][0]["source"])
        edit(cart, name, chance.choice(["insert_before", "insert_after"]), "def guest(self):\n    pass")
        edit(cart, "guest", "delete")
        assert cart.read("cart.py") == CART
