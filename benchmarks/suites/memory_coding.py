"""Memory's recall on real coding text: which commit message does a changelog's line speak of?"""

import statistics

from ..memory import changelogs
from ..memory.peers import PlainDense, PlainFts, wait_for_vectors

HALVES = {"tuned on": ("flask", "werkzeug"), "held out": ("click", "express")}
LEAD = 10


def ranks(stack, root):
    """Yield, for each question, where we and each peer put its message; 10 if not among the ten best."""
    messages, client = changelogs.messages(root), stack.client(root)
    texts = list(dict.fromkeys(messages.values()))
    place = {"scope": "project", "project": client.call("tdai_status")["project"]}
    ids = client.send("memory_restore", {"entries": [{"content": text} | place for text in texts]})["ids"]
    rows = list(zip(ids, texts, strict=True))
    fts, dense = PlainFts(), PlainDense(rows)
    fts.add(rows)
    wait_for_vectors(client)
    for question, message in changelogs.questions(root, messages):
        ours = [
            found["id"] for found in client.call("hermes_codex_search", {"query": question, "limit": 10})["results"]
        ]
        wanted = ids[texts.index(message)]
        yield [
            best.index(wanted) if wanted in best else 10
            for best in (ours, fts.search(question), dense.search(question))
        ]


def run(bench):
    with bench.stack() as stack:
        for half, names in HALVES.items():
            rows = [row for name in names for row in ranks(stack, bench.checkout(name))]
            for most in (1, 5, 10):
                ours, fts, dense = (100 * statistics.mean(row[n] < most for row in rows) for n in range(3))
                goal = (f"{max(fts, dense) + LEAD:.1f}", ours >= max(fts, dense) + LEAD) if most == 5 else ()
                measure = f"Recall@{most}, {half} ({len(rows)} questions)"
                bench.report(measure, f"{ours:.1f}", f"FTS5 {fts:.1f}; dense {dense:.1f}", *goal)
