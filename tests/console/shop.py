"""A small project, and a change that breaks it."""

FILES = {
    "shop/__init__.py": "",
    "shop/prices.py": "def tax(amount: int) -> int:\n    return amount // 5\n\n\n"
    "def gross(amount: int) -> int:\n    return amount + tax(amount)\n",
    "shop/cart.py": "from shop.prices import gross\n\n\ndef checkout(amount: int) -> int:\n    return gross(amount)\n",
    "tests/test_cart.py": "from shop.cart import checkout\n\n\ndef test_checkout():\n    assert checkout(5) == 6\n",
}
BROKEN = {
    "shop/prices.py": FILES["shop/prices.py"].replace("def gross(amount: int)", "def gross(amount: int, rate: int)")
}
PATCH = "--- a/shop/prices.py\n+++ b/shop/prices.py\n@@ -2 +2 @@\n-    return amount // 5\n+    return amount // 4\n"
