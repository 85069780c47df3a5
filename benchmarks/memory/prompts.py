"""Does a prompt get the stored answer unasked, and nothing when there is none?"""

import statistics
from pathlib import Path

from backstay.core.events import Conversation
from backstay.features.memory.conversation import ConversationMemory

from . import changelogs
from .peers import PlainDense, PlainFts, wait_for_vectors

DATA = Path(__file__).parents[1] / "data"
HALVES = {"tuned on": "memory_prompts_tuned.tsv", "held out": "memory_prompts_held_out.tsv"}
SHOWN = 6
# The dense peer's best cut-off on the half that is for tuning, with at most 5% of false alarms.
DENSE_CUTOFF = 0.44
COMMITS_IN_LARGE_STORE = 1400


def rows_of(half):
    return [line.split("\t") for line in (DATA / HALVES[half]).read_text().splitlines() if not line.startswith("#")]


def store(client, rows):
    for number, (text, *_) in enumerate(rows):
        if text.startswith(">"):
            client.call(
                "tdai_capture", {"messages": [{"role": "assistant", "content": text[1:]}], "session_id": str(number)}
            )
        elif text:
            client.call("remember", {"content": text, "scope": "project"})


def told(client, prompt):
    # With no session, nothing counts as shown before.
    return ConversationMemory(Conversation("claude", "", lambda: client)).about(prompt)


def outcomes(client, rows, has_model):
    """Yield, for each prompt, whether it has an answer, and what we and each peer would add."""
    texts = [row[0].removeprefix(">") for row in rows if row[0]]
    store(client, rows)
    if has_model:
        wait_for_vectors(client)
    fts, dense = PlainFts(), PlainDense(zip(texts, texts, strict=True))
    fts.add(zip(texts, texts, strict=True))
    for text, *prompts in rows:
        for prompt in prompts:
            near = [found for found, cosine in dense.nearest(prompt)[:SHOWN] if cosine >= DENSE_CUTOFF]
            added = told(client, prompt), "\n".join(fts.search(prompt)[:SHOWN]), "\n".join(near)
            yield bool(text), *(text.removeprefix(">") in each if text else bool(each) for each in added)


def measure(bench, stack, has_model):
    for half in HALVES:
        found = list(outcomes(stack.client(bench.scratch / half), rows_of(half), has_model))
        for has_answer, title in ((True, "Answered prompts that get the answer"), (False, "Others that get anything")):
            chosen = [row for row in found if row[0] == has_answer]
            ours, fts, dense = (100 * sum(row[column] for row in chosen) / len(chosen) for column in (1, 2, 3))
            goal = ("85%", ours >= 85) if has_answer else ("5%", ours <= 5)
            label = f"{title}, {half} ({len(chosen)})" + ("" if has_model else ", without the model")
            bench.report(label, f"{ours:.0f}%", f"FTS5 {fts:.0f}%; dense {dense:.0f}%", *(goal if has_model else ()))


def measure_in_large_store(bench, stack, half, repository):
    """The same prompts, with a repository's commit messages saved too. None of those counts as an answer."""
    client, rows = stack.client(bench.scratch / f"large, {half}"), rows_of(half)
    messages = list(dict.fromkeys(changelogs.messages(repository).values()))[-COMMITS_IN_LARGE_STORE:]
    place = {"scope": "project", "project": client.call("tdai_status")["project"]}
    client.send("memory_restore", {"entries": [{"content": text} | place for text in messages]})
    store(client, rows)
    wait_for_vectors(client)
    blocks = [(text.removeprefix(">"), told(client, prompt)) for text, *prompts in rows for prompt in prompts]
    answered = 100 * statistics.mean(text in block for text, block in blocks if text)
    others = 100 * statistics.mean(bool(block) for text, block in blocks if not text)
    among = f"{half}, among {len(messages):,} commit messages"
    bench.report(f"Answered prompts that get the answer, {among}", f"{answered:.0f}%", "", "85%", answered >= 85)
    bench.report(f"Others that get anything, {among}", f"{others:.0f}%", "", "5%", others <= 5)
