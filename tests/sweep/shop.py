"""The small repository of the examples, and a way to read a reply's rows."""

PRICES = '''\
def tax(amount: int) -> int:
    """The tax on an amount in cents."""
    if amount > 10:
        return amount // 5
    return 0


def gross(amount: int) -> int:
    return amount + tax(amount)


def _forgotten() -> None: ...
'''
FILES = {
    "shop/__init__.py": "",
    "shop/prices.py": PRICES,
    "shop/cart.py": """
        from shop.prices import gross


        class Cart:
            def total(self) -> int:
                return gross(100)
    """,
    "tests/test_cart.py": """
        from shop.cart import Cart


        def test_total():
            assert Cart().total() == 120
    """,
    "web/Orders.java": """
        @RestController
        public class Orders {
            @GetMapping("/orders")
            public String list() { return ""; }
        }
    """,
}
BREAKS_THE_CART = {"shop/prices.py": PRICES.replace("gross(amount: int", "gross(amount: int, rate: int")}


def each(field, rows):
    """One field of each row, from a list or from a reply's `results`."""
    return [row[field] for row in (rows["results"] if isinstance(rows, dict) else rows)]
