"""What hooks add unasked: memories to a prompt, and the fix to a failure."""

from ..memory import failures, prompts


def run(bench):
    with bench.stack() as stack:
        prompts.measure(bench, stack, has_model=True)
    with bench.stack("words", BACKSTAY_MEMORY_EMBEDDER="off") as stack:
        prompts.measure(bench, stack, has_model=False)
        failures.measure(bench, stack)
    flask = bench.checkout("flask")
    with bench.stack("large") as stack:
        for half in prompts.HALVES:
            prompts.measure_in_large_store(bench, stack, half, flask)
