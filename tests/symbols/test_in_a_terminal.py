"""Reading, editing and history, as a person types them."""

SOURCE = "def total(prices):\n    found = sum(prices)\n\n    return found\n"


def test_read_edit_and_history(stack, repo):
    repo.commit({"prices.py": SOURCE, "cart.py": "from prices import total\n\ntotal([1])\n"})
    assert "found = sum(prices)\n\n        return found" in stack.cli("read", "total", cwd=repo.root).stdout
    first = repo.git("log", "-1", "--format=%H").strip()[:10]
    assert stack.cli("history", "total", cwd=repo.root).stdout.startswith(f"{first}  ")

    edited = stack.cli("edit", "replace", "total", cwd=repo.root, given="def total(prices, tax):\n    return tax\n")
    assert (edited.returncode, "cart.py:3" in edited.stdout) == (1, True)
    assert repo.read("prices.py") == "def total(prices, tax):\n    return tax\n"
