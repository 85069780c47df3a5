"""Search, with a tiny embedding model in which a few words are synonyms."""

import json

import pytest

from backstay import BackstayError
from tests.support.repo import Repo

FILES = {
    "app/auth.py": "def authenticate(user):\n    return user.password_matches()\n",
    "app/billing.py": "def send_invoice(order):\n    return order.total_price\n",
    "web/billing.ts": "export function sendInvoice(order) {\n  return order.totalPrice;\n}\n",
    "docs/guide.md": "# Guide\n\nHow to send an invoice.\n",
    "config/app.yaml": "invoice:\n  send: true\n",
}


@pytest.fixture
def project(repo):
    return repo.commit(FILES)


def test_by_meaning_and_by_name(project):
    reply = project.call("semble_search", query="login")
    assert (reply["mode"], reply["results"][0]["file_path"]) == ("hybrid", "app/auth.py")
    [hit] = project.call("semble_search", query="send_invoice", top_k=1)["results"]
    assert hit.pop("score") > 0
    place = {"file_path": "app/billing.py", "start_line": 1, "end_line": 2, "language": "python"}
    assert hit == place | {"snippet": FILES["app/billing.py"].rstrip()}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"filter_languages": ["TypeScript"]}, {"web/billing.ts"}),
        ({"filter_languages": "ts"}, {"web/billing.ts"}),
        ({"filter_paths": ["app/billing.py"]}, {"app/billing.py"}),
        ({"filter_paths": ["./web/"]}, {"web/billing.ts"}),
        ({"filter_paths": ["**/*.ts"]}, {"web/billing.ts"}),
        ({"filter_paths": ["web"], "filter_languages": ["python"]}, set()),
        ({"filter_paths": ["nowhere"]}, set()),
        ({"repo": "web"}, {"web/billing.ts"}),
        ({"content": "docs"}, {"docs/guide.md"}),
        ({"content": "config"}, {"config/app.yaml"}),
    ],
)
def test_filters_hold(arguments, expected, project):
    reply = project.call("semble_search", query="send_invoice", **arguments)
    assert {hit["file_path"] for hit in reply["results"]} == expected
    assert expected or "nothing was searched" in reply["note"]


def test_code_by_default_and_everything_on_request(project):
    assert not {"docs/guide.md", "config/app.yaml"} & set(project.search("invoice"))
    assert {"docs/guide.md", "config/app.yaml", "app/billing.py"} <= set(project.search("invoice", content="all"))


def test_a_snippet_shows_the_match_with_true_line_numbers(repo):
    lines = [f"v{n} = {n}" for n in range(20)] + ["def needle(café):", "    pass"]
    repo.write({"a.py": "\r\n".join(lines).encode("latin-1")})
    [hit] = repo.call("semble_search", query="needle", max_snippet_lines=2)["results"]
    assert (hit["start_line"], hit["snippet"]) == (21, "def needle(café):\n    pass")


def test_find_related(project):
    project.write({"app/copy.py": FILES["app/billing.py"].replace("send_", "mail_")})
    related = project.call("semble_find_related", file_path="app/billing.py", line=2)["results"]
    assert related[0]["file_path"] == "app/copy.py"
    assert "app/billing.py" not in [hit["file_path"] for hit in related]
    assert project.error("semble_find_related", file_path="app/billing.py", line=99).code == "invalid_argument"


def test_stats_status_and_reindex(project):
    stats = project.call("semble_stats")
    assert (stats["files"], stats["languages"]) == (3, {"python": 2, "typescript": 1})
    assert project.call("semble_reindex") == stats
    assert str(project.root) in [index["repository"] for index in project.call("semble_status")["indexes"]]


def test_empty_trees_and_odd_queries(project, tmp_path):
    assert Repo(tmp_path / "empty", project.client).search("anything") == []
    assert project.error("semble_search", query=" ").code == "invalid_argument"
    for query in ("((*[", "发票", "\ud800", "a" * 5000):
        assert project.call("semble_search", query=query)["mode"] == "hybrid"


@pytest.mark.slow
def test_a_first_index_goes_on_past_the_deadline_and_survives_a_restart(new_stack, tmp_path):
    stack = new_stack()
    repo = Repo(tmp_path, stack.client()).commit(
        {f"m{n}.py": f"def function_{n}():\n    return {n}\n" for n in range(200)}
    )
    repo.call("lsp_warm_up")
    repo.call("semble_status")
    workspace = stack.service("workspace")
    workspace.suspend()  # The index cannot be finished meanwhile.
    with pytest.raises(BackstayError) as caught:
        repo.client.call("semble_stats", timeout=3)
    workspace.resume()
    assert (caught.value.code, caught.value.details["step"]) == ("not_ready", "Indexing")
    assert repo.search("function_7")[0] == "m7.py"

    stack.stop()
    (stack.home / "cache/workspace/blobs.db").unlink()
    repo.commit({"m7.py": "def pulled_while_down(): ...\n"})
    stack.start()
    uploads = []
    repo.client.on_progress = lambda *progress: uploads.append(progress)
    assert repo.search("pulled_while_down")[0] == "m7.py"
    assert (repo.search("function_8")[0], uploads) == ("m8.py", [])


def test_without_a_model_it_searches_by_keyword_and_says_so(new_stack, tmp_path):
    stack = new_stack(SEMBLE_MODEL_NAME="nobody/no-such-model", HF_HUB_OFFLINE=1)
    repo = Repo(tmp_path, stack.client()).write(FILES)
    reply = repo.call("semble_search", query="password")
    assert (reply["mode"], reply["results"][0]["file_path"]) == ("keyword", "app/auth.py")
    assert "SEMBLE_MODEL_NAME" in reply["note"]


def test_notebooks_scripts_and_other_alphabets_are_searched(project):
    cell = {"cell_type": "code", "outputs": [{"text": ["noise"]}], "source": ["x = 1\n", "def cohort_retention(): ..."]}
    notebook = json.dumps({"cells": [cell]}, indent=1)
    files = {"a.ipynb": notebook, "bin/rebate": "#!/bin/sh\nloyalty_rebate\n", "LICENSE": "loyalty_rebate\n"}
    project.write(files | {"zh.py": "# 计算发票的总额\na = 1\n", "hi.py": "# चालान का कुल जोड़\nb = 1\n"})
    for query, path in {"发票": "zh.py", "चालान": "hi.py", "loyalty_rebate": "bin/rebate"}.items():
        assert project.search(query)[0] == path
    [hit] = project.call("semble_search", query="cohort_retention", top_k=1)["results"]
    assert (hit["file_path"], hit["snippet"]) == ("a.ipynb", "x = 1\ndef cohort_retention(): ...")
    assert "x = 1" in notebook.split("\n")[hit["start_line"] - 1]
    assert "LICENSE" not in project.search("loyalty_rebate")
