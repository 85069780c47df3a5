"""`code_context` on bug reports, and on tasks that name many things."""

import pytest

STEPS = "".join(f"    step_{n} = prepare(stream, {n})\n" for n in range(120))
FILES = {
    "shop/orders.py": """
        class Order:
            def describe(self):
                return "An order"

            def reserve(self, count, stock):
                if count > stock:
                    raise ValueError(f"Cannot hold {count} pieces while the shelf has only {stock} left")
    """,
    "shop/export.py": "def as_row(order):\n    return order.cells\n\n\ndef header():\n    return []\n",
    "shop/stream.py": f"def pump(stream):\n{STEPS}    stream.on_abort(notify)\n{STEPS}",
    "vendor/orders.min.js": "function reserve(count, stock) { return 'shelf pieces hold' }\n",
    "tests/test_orders.py": "def make_basket(): ...\n",
}
CHATTER = "I upgraded yesterday and since then our nightly job goes wrong, which it never did before. " * 3


@pytest.fixture
def shop(repo):
    return repo.commit(FILES)


def first(reply):
    return reply["files"][0], reply["symbols"][0]["name"]


@pytest.mark.parametrize(
    "trace",
    [
        '  File "/home/me/job.py", line 3, in main\n  File "C:\\env\\shop\\export.py", line 40, in as_row',
        "    at Object.as_row (/srv/app/shop/export.py:2:5)\n    at main (/srv/job.js:1:1)",
        "shop/export.py:2: AttributeError",
    ],
)
def test_a_traceback_leads_to_its_frame_and_not_to_the_reporters_own_names(shop, trace):
    report = f"Job crashes\n{CHATTER}\ndef make_basket(): ...\nmake_basket()\n{trace}"
    assert first(shop.call("code_context", task=report)) == ("shop/export.py", "as_row")


def test_a_message_leads_to_the_format_string_that_made_it(shop):
    report = f"Job fails\n{CHATTER}\nCannot hold 12 pieces while the shelf has only 3 left"
    reply = shop.call("code_context", task=report)
    assert reply["symbols"][0] == {
        "name": "Order.reserve",
        "file_path": "shop/orders.py",
        "start_line": 5,
        "end_line": 7,
    }
    assert "vendor/" not in reply["text"].partition("## Also")[0]


def test_a_report_of_100_kb_is_taken_and_a_larger_one_is_refused(shop):
    log = "".join(f"worker_{n} idle\n" for n in range(7000))
    assert first(shop.call("code_context", task=f"as_row is wrong\n{log}")) == ("shop/export.py", "as_row")
    assert "200,000" in shop.error("code_context", task=log * 3).message


def test_every_identifier_is_shown_or_said_to_be_missing(shop):
    task = "make `header`, as_row, Order.describe, `pump`, make_basket, on_abort and ship_parcel agree"
    reply = shop.call("code_context", task=task, token_budget=300)
    assert all(name in reply["text"] for name in ("header", "as_row", "describe", "pump", "make_basket", "on_abort"))
    assert reply["note"] == "Not found in this repository: ship_parcel."


def test_a_long_definition_shows_the_lines_that_match(shop):
    text = shop.call("code_context", task="notify when the stream is aborted", token_budget=400)["text"]
    assert "def pump(stream)" in text
    assert "stream.on_abort(notify)" in text
