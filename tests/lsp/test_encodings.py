"""Files that are not plain UTF-8: what is shown of them is readable, and an edit keeps every other byte."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backstay_services.runtime.text import decoded

WESTERN, RUSSIAN = "“Crème brûlée” costs 5 €", "Считает общую сумму заказа"
SAVED = [
    (WESTERN, "cp1252"),
    (RUSSIAN, "cp1251"),
    ("①合計を計算する", "cp932"),
    ("คำนวณยอดรวม", "cp874"),
    ("µ × 2 → ✓", "utf-8"),  # noqa: RUF001
    (f"{RUSSIAN} 😀", "utf-8-sig"),
    (f"{WESTERN} 😀", "utf-16"),
]


@pytest.mark.parametrize(("words", "encoding"), SAVED)
def test_snippets_are_readable(words, encoding, repo):
    source = f'def needle():\r\n    return "{words}"\r\n'
    repo.write({"a.py": source.encode(encoding)})
    assert words in repo.call("semble_search", query="needle")["results"][0]["snippet"]
    assert words in repo.call("code_context", task="needle")["text"]


def test_one_bad_byte_costs_one_character(repo):
    repo.write({"a.py": 'def needle():\n    return "café"  # '.encode() + b"\x92\n"})
    assert '"café"  # \ufffd' in repo.call("semble_search", query="needle")["results"][0]["snippet"]


@pytest.mark.parametrize(
    "data",
    [
        *(f'import a\r\nx = "{words}"; a.old(); y = "{words}"; a.old()\r\n'.encode(name) for words, name in SAVED),
        'import a\nx = "é😀"; a.old()  # '.encode() + b"\xff\n",
        '\ufeffimport a\nx = "é'.encode() + b'\xe2\x82"; a.old()\n',
        # Encoded again, the last character would have other bytes.
        'import a\nx = "合計を計算する'.encode("cp932") + b'\x87\x90"; a.old()\n',
    ],
    ids=[*(name for _, name in SAVED), "one bad byte", "half a character", "two spellings"],
)
def test_a_rename_keeps_every_other_byte(data, repo):
    repo.commit({"a.py": "def old(): ...\n", "b.py": data})
    repo.apply(repo.call("lsp_rename", symbol="old", new_name="fresh")["patch"])
    expected = data.replace(b"old", b"fresh").replace("old".encode("utf-16-le"), "fresh".encode("utf-16-le"))
    assert (repo.root / "b.py").read_bytes() == expected != data


def test_a_name_that_the_files_encoding_cannot_hold_is_refused(repo):
    repo.commit({"a.py": f"# {WESTERN}\ndef old(): ...\n".encode("cp1252")})
    assert "Save it as UTF-8" in repo.error("lsp_rename", symbol="old", new_name="новый").message


@given(st.text())
def test_valid_utf8_is_never_misread(text):
    assert decoded(text.encode()) == text.removeprefix("\ufeff")


@given(st.binary())
def test_any_bytes_give_text_that_a_reply_can_carry(data):
    assert not any("\ud800" <= character <= "\udfff" for character in decoded(data))
