"""The main job: search, break a file, be told so, fix it, and find the new function."""

FILES = {
    "shop/__init__.py": "",
    "shop/prices.py": "def total_price(prices: list[int]) -> int:\n    return sum(prices)\n",
    "shop/users.py": "def authenticate(name: str) -> bool:\n    return bool(name)\n",
}
BROKEN = FILES["shop/prices.py"] + "\n\ndef apply_discount(price: int) -> int:\n    return price - rebate\n"
FIXED = BROKEN.replace("rebate", "10")
FIRST_SEARCH = {"query": "total price"}
VERIFY = {"filepath": "shop/prices.py"}
LAST_SEARCH = {"query": "apply_discount"}


def check(found, broken, fixed, found_again):
    assert found["results"][0]["file_path"] == "shop/prices.py"
    assert (broken["verdict"], [error["line"] for error in broken["errors"]]) == ("failed", [6])
    assert fixed["verdict"] == "passed"
    assert "def apply_discount" in found_again["results"][0]["snippet"]


def run(repo, call):
    repo.commit(FILES)
    replies = [call("semble_search", FIRST_SEARCH)]
    for text in (BROKEN, FIXED):
        repo.write({"shop/prices.py": text})
        replies.append(call("lsp_verify", VERIFY))
    check(*replies, call("semble_search", LAST_SEARCH))
