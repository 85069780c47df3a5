"""Does a prompt get the stored answer unasked, and nothing when there is none?"""

from pathlib import Path

from backstay.core.events import Conversation
from backstay.features.memory.conversation import ConversationMemory

from .peers import PlainDense, PlainFts, wait_for_vectors

DATA = Path(__file__).parents[1] / "data"
HALVES = {"tuned on": "memory_prompts_tuned.tsv", "held out": "memory_prompts_held_out.tsv"}
SHOWN = 6
# The dense peer's best cut-off on the half that is for tuning, with at most 5% of false alarms.
DENSE_CUTOFF = 0.44


def outcomes(client, rows, has_model):
    """Yield, for each prompt, whether it has an answer, and what we and each peer would add."""
    texts = [row[0].removeprefix(">") for row in rows if row[0]]
    for number, (text, *_) in enumerate(rows):
        if text.startswith(">"):
            client.call(
                "tdai_capture", {"messages": [{"role": "assistant", "content": text[1:]}], "session_id": str(number)}
            )
        elif text:
            client.call("remember", {"content": text, "scope": "project"})
    if has_model:
        wait_for_vectors(client)
    fts, dense = PlainFts(), PlainDense(zip(texts, texts, strict=True))
    fts.add(zip(texts, texts, strict=True))
    for text, *prompts in rows:
        for prompt in prompts:
            # With no session, nothing counts as shown before.
            ours = ConversationMemory(Conversation("claude", "", lambda: client)).about(prompt)
            near = [found for found, cosine in dense.nearest(prompt)[:SHOWN] if cosine >= DENSE_CUTOFF]
            told = ours, "\n".join(fts.search(prompt)[:SHOWN]), "\n".join(near)
            yield bool(text), *(text.removeprefix(">") in each if text else bool(each) for each in told)


def measure(bench, stack, has_model):
    for half, name in HALVES.items():
        rows = [line.split("\t") for line in (DATA / name).read_text().splitlines() if not line.startswith("#")]
        found = list(outcomes(stack.client(bench.scratch / half), rows, has_model))
        for has_answer, title in ((True, "Answered prompts that get the answer"), (False, "Others that get anything")):
            chosen = [row for row in found if row[0] == has_answer]
            ours, fts, dense = (100 * sum(row[column] for row in chosen) / len(chosen) for column in (1, 2, 3))
            goal = ("85%", ours >= 85) if has_answer else ("5%", ours <= 5)
            label = f"{title}, {half} ({len(chosen)})" + ("" if has_model else ", without the model")
            bench.report(label, f"{ours:.0f}%", f"FTS5 {fts:.0f}%; dense {dense:.0f}%", *(goal if has_model else ()))
