"""Memory's recall of the turns that answer LoCoMo's questions, beside plain FTS5 and plain dense retrieval."""

import statistics

from ..memory.locomo import questions, samples_of, sessions
from ..memory.peers import PlainDense, PlainFts, wait_for_vectors

# The weights were chosen on these conversations alone.
TUNED_ON = 3
TARGETS = {"all": 86, "multi-hop": 60}


def recall_of(client, sample):
    """Yield each question's category, and the share of its evidence in our ten best turns and in each peer's."""
    turns, texts = {}, []
    for number, session in enumerate(sessions(sample)):
        reply = client.call(
            "tdai_capture", {"messages": [message for _, message in session], "session_id": str(number)}
        )
        turns |= dict(zip(reply["ids"], (turn for turn, _ in session), strict=True))
        texts += [(turn, message["content"]) for turn, message in session]
    fts, dense = PlainFts(), PlainDense(texts)
    fts.add(texts)
    wait_for_vectors(client)
    for question, evidence, category in questions(sample):
        found = client.call("tdai_conversations", {"query": question, "limit": 10})["results"]
        best = ([turns[result["id"]] for result in found], fts.search(question), dense.search(question))
        yield category, *(100 * len(evidence.intersection(each)) / len(evidence) for each in best)


def run(bench):
    def report(name, rows):
        ours, fts, dense = (statistics.mean(row[column] for row in rows) for column in (1, 2, 3))
        goal = (TARGETS[name], ours >= TARGETS[name]) if name in TARGETS else ()
        measure = f"LoCoMo recall@10, {name} ({len(rows)} questions)"
        bench.report(measure, f"{ours:.1f}", f"FTS5 {fts:.1f}; dense {dense:.1f}", *goal)

    with bench.stack() as stack:
        samples = enumerate(samples_of(bench))
        scored = [list(recall_of(stack.client(bench.scratch / f"locomo-{n}"), sample)) for n, sample in samples]
    rows, held_out = ([row for each in part for row in each] for part in (scored, scored[TUNED_ON:]))
    report("all", rows)
    report("held out", held_out)
    for category, name in enumerate(("multi-hop", "temporal", "open-domain", "single-hop"), 1):
        report(name, [row for row in rows if row[0] == category])
    report("multi-hop, held out", [row for row in held_out if row[0] == 1])
