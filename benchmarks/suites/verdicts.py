"""How quick `lsp_verify` is beside Serena, and whether it stays right under load while its servers are killed."""

import contextlib
import json
import os
import random
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import anyio
import psutil
from mcp import ClientSession, StdioServerParameters, stdio_client

from backstay import BackstayError
from benchmarks.harness import duration, median_time, timed

EDITED = "django/db/models/query.py"
SERENA = "serena-agent==2.1.0"
ROUNDS = 7
EDITS = 500
KILL_EVERY_SECONDS = 2
# One file for each thread, so that the right verdict on the file on disk is known.
FILES = [
    EDITED,
    *(f"django/utils/{name}.py" for name in ("text", "html", "functional", "http")),
    *("django/forms/fields.py", "django/urls/resolvers.py", "django/core/paginator.py"),
]
ADDITIONS = [
    ("passed", "def added_{n}(value: int) -> int:\n    return value + {n}\n"),
    ("passed", "# note {n}\n"),
    ("passed", "from django.utils.timezone import now as now_{n}\nmoment_{n} = now_{n}()\n"),
    ("failed", "result = undefined_{n}\n"),
    ("failed", "count_{n}: int = 'text'\n"),
    ("failed", "def broken_{n}(:\n"),
    ("failed", "from django.utils.timezone import missing_{n}\n"),
]


def run(bench):
    root = bench.checkout("django-5.2.20")
    theirs = anyio.run(serena, bench, bench.checkout("django-5.2.20", "-peer"))
    with bench.stack() as stack:
        client = stack.client(root)

        def edit_and_verify(n):
            append(root, f"undefined_{n}")
            errors = client.call("lsp_verify", {"filepath": EDITED})["errors"]
            assert f"undefined_{n}" in errors[-1]["message"]

        first = timed(lambda: edit_and_verify("first"))
        bench.compare("First verdict: upload, two mirrors, servers' start", first, "Serena", theirs[0], 0.5)
        bench.compare(
            "Edit to verdict, warm", median_time(edit_and_verify, ROUNDS), "Serena", statistics.median(theirs[1:]), 0.1
        )
        clone = stack.client(bench.checkout("django-5.2.20", "-clone"))
        append(clone.cwd, "undefined_in_clone")
        second = timed(lambda: clone.call("lsp_verify", {"filepath": EDITED}))
        bench.report("First verdict in a second clone", duration(second))
    with bench.stack() as stack:
        client = stack.client(root := bench.checkout("django-5.2.20", "-warmed"))
        client.warm_up()
        warmed = timed(lambda: edit_and_verify(0))
        bench.compare("First verdict, after a host's warm-up", warmed, "Serena", theirs[0], 0.5)
    with bench.stack() as stack:
        under_fire(bench, stack, bench.checkout("django-5.2.20", "-fire"))


def append(root, name):
    with (root / EDITED).open("a") as file:
        file.write(f"\nvalue = {name}\n")


async def serena(bench, root):
    """Seconds to the first diagnostics, then from each edit to diagnostics that hold it."""
    programs = bench.peer("serena", SERENA, "pyright[nodejs]==1.1.414")
    servers = {"python": {"ls_path": str(programs / "pyright-langserver")}}
    times, start = [], time.perf_counter()
    async with serena_on(root, programs, bench.scratch / "serena", servers) as diagnostics:
        for n in range(ROUNDS + 1):
            append(root, f"undefined_{n}")
            found = await diagnostics(EDITED)
            assert f"undefined_{n}" in found, found[:500]
            times.append(time.perf_counter() - start)
            start = time.perf_counter()
    return times


@contextlib.asynccontextmanager
async def serena_on(root, programs, home, servers):
    """Gives a function from a file to what Serena says of it."""
    (home / ".serena").mkdir(parents=True)
    settings = json.dumps({"agent_interface": "tools", "projects": [], "ls_specific_settings": servers})
    (home / ".serena/serena_config.yml").write_text(settings)
    toolchains = {name: value for name, value in os.environ.items() if name.startswith(("CARGO", "RUSTUP", "GO", "CC"))}
    server = StdioServerParameters(
        command=str(programs / "serena"),
        args=["start-mcp-server", "--project", str(root), "--enable-web-dashboard", "false", "--log-level", "ERROR"],
        env=toolchains
        | {"HOME": str(home), "PATH": f"{programs}:{os.environ['PATH']}", "SERENA_USAGE_REPORTING": "false"},
    )
    with (home / "log").open("w") as log:
        async with stdio_client(server, log) as streams, ClientSession(*streams) as session:
            await session.initialize()

            async def diagnostics(path):
                return (await session.call_tool("get_diagnostics_for_file", {"relative_path": path})).content[0].text

            yield diagnostics


def under_fire(bench, stack, root):
    client, done, kills = stack.client(root), threading.Event(), []
    client.call("lsp_verify", {"filepath": EDITED})

    def kill_servers():
        chance = random.Random(0)
        while not done.wait(KILL_EVERY_SECONDS):
            with contextlib.suppress(IndexError, psutil.Error):
                (server := chance.choice(stack.service("lsp").children())).kill()
                kills.append(server)

    def edit(thread):
        chance, path, outcomes = random.Random(thread), FILES[thread], []
        for n in range(thread, EDITS, len(FILES)):
            expected, addition = chance.choice(ADDITIONS)
            text = "# moved\n" * chance.randrange(3) + originals[path] + "\n\n" + addition.format(n=n)
            arguments = {"filepath": path}
            if chance.random() < 0.3:  # Unsaved text, for a file that every thread uses.
                arguments = {"filepath": FILES[1], "content": originals[FILES[1]] + "\n\n" + addition.format(n=n)}
            else:
                (draft := root.parent / f"draft-{thread}").write_text(text)
                draft.replace(root / path)
            try:
                verdict = client.call("lsp_verify", arguments)["verdict"]
            except BackstayError:
                verdict = "inconclusive"
            outcomes.append(
                "right" if verdict == expected else "inconclusive" if verdict == "inconclusive" else "wrong"
            )
        return outcomes

    originals = {path: (root / path).read_text() for path in FILES}
    threading.Thread(target=kill_servers, daemon=True).start()
    with ThreadPoolExecutor(len(FILES)) as threads:
        counts = Counter(outcome for outcomes in threads.map(edit, range(len(FILES))) for outcome in outcomes)
    done.set()
    figure = f"{counts['wrong']} wrong, {counts['inconclusive']} inconclusive"
    met = not counts["wrong"] and counts["inconclusive"] < 0.02 * EDITS
    bench.report(
        f"{EDITS} edits, 8 threads, {len(kills)} servers killed", figure, "", "0 wrong, under 2% inconclusive", met
    )
