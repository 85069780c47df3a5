"""A small project with tests."""

PRICES = "def total(items):\n    return sum(items)\n\n\ndef first(items):\n    return items[0]\n"
BROKEN = PRICES.replace("sum(items)", "max(items)")
TEST = "from shop.prices import total\n\n\ndef test_{}():\n    assert total([1, 2]) == {}\n"
SHOP = {
    "pytest.ini": "[pytest]\n",
    "shop/__init__.py": "",
    "shop/prices.py": PRICES,
    "shop/names.py": "NAME = 'shop'\n",
    "tests/test_prices.py": TEST.format("total", 3),
    "tests/test_names.py": "from shop.names import NAME\n\n\ndef test_name():\n    assert NAME == 'shop'\n",
}
HARMLESS = {"shop/prices.py": PRICES.replace("sum(items)", "sum(list(items))")}


def named(failures):
    return [(failure["file_path"], failure["test"]) for failure in failures]
