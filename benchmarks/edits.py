"""Times one edit after another of a clone's file, from the edit to the verdict, beside the project's own build.

    python -m benchmarks.edits CLONE src/lib.rs --good 'const _: u32 = {n};' --bad 'const _: u32 = {name};' \\
        --build 'cargo check --all-targets' --serena PEERS/serena/bin

Each is given an edit of its own in turn, so that none finds another's work done. The first round only warms them.
"""

import argparse
import contextlib
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import anyio

from benchmarks.harness import duration
from benchmarks.replaying import client_for
from benchmarks.suites.verdicts import serena_on

SECONDS_PER_CALL = 600


async def measure(options, client, diagnostics):
    """By kind of edit and by judge: the seconds of each round, and whether it was right."""

    async def ours(tool, arguments):
        return client.call(tool, arguments, timeout=SECONDS_PER_CALL)["verdict"]

    async def build(command):
        done = await anyio.run_process(command, cwd=options.clone, check=False, stdin=subprocess.DEVNULL)
        return "failed" if done.returncode else "passed"

    async def serena(name):
        return "failed" if name in await diagnostics(options.file) else "passed"

    judges = {
        "check_change": lambda name: ours("check_change", {}),
        "lsp_verify": lambda name: ours("lsp_verify", {"filepath": options.file}),
        **{command: lambda name, command=command: build(command) for command in options.build},
        **({"Serena": serena} if diagnostics else {}),
    }
    file, results, n = options.clone / options.file, defaultdict(list), time.time_ns() % 10**9
    original = file.read_text()
    try:
        for kind, line in (("passed", options.good), ("failed", options.bad)):
            for judge, ask in [*judges.items()] * (options.rounds + 1):
                n += 1
                file.write_text(f"{original}\n{line.format(n=n, name=f'undefined_{n}')}\n")
                start = time.perf_counter()
                verdict = await ask(f"undefined_{n}")
                results[kind, judge].append((time.perf_counter() - start, verdict == kind))
    finally:
        file.write_text(original)
    return results


async def run(options, client):
    async with contextlib.AsyncExitStack() as stack:
        diagnostics = None
        if options.serena:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            diagnostics = await stack.enter_async_context(serena_on(options.clone, options.serena, home, {}))
        results = await measure(options, client, diagnostics)
    for (kind, judge), ((first, _), *rounds) in results.items():
        median, right = statistics.median(seconds for seconds, _ in rounds), sum(is_right for _, is_right in rounds)
        print(f"{kind}, {judge}: {duration(median)}; {right} of {len(rounds)} right; the first took {duration(first)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("file", help="within the clone")
    parser.add_argument("--good", required=True, help="a line to append that compiles, with the number {n}")
    parser.add_argument("--bad", required=True, help="one that uses the undefined {name}")
    parser.add_argument("--build", action="append", default=[], help="a shell command of the project's own")
    parser.add_argument("--serena", type=Path, help="the folder of its program")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--home", type=Path, help="a home for the stack")
    options = parser.parse_args()
    with client_for(options) as client:
        anyio.run(run, options, client)


if __name__ == "__main__":
    main()
