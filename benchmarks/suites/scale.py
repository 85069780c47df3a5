"""The code tools over a slow network, and on a tree ten times the size of Django."""

import asyncio
import contextlib
import itertools
import subprocess
import threading

from backstay import Client
from benchmarks.graph_peers import Meter
from benchmarks.harness import duration, median_time
from tests.support.repo import Repo
from tests.support.servers import free_port, is_listening
from tests.support.stack import eventually

EDITED, CALLEE = "django/db/models/query.py", "prefetch_related_objects"
ROUND_TRIP_SECONDS, COPIES, ROUNDS, PATIENCE = 0.05, 10, 7, 1500
QUESTIONS = {
    "search": ("semble_search", lambda name: {"query": name}),
    "graph": ("codegraph_callers", lambda name: {"symbol": f"{EDITED}:{CALLEE}"}),
    "lsp": ("lsp_verify", lambda name: {"filepath": EDITED}),
}
edits = itertools.count()


@contextlib.contextmanager
def far_away(port):
    """A port that leads to the other, with half of the round trip added each way."""

    async def carry(reader, writer):
        while data := await reader.read(2**20):
            asyncio.get_running_loop().call_later(ROUND_TRIP_SECONDS / 2, writer.write, data)
        asyncio.get_running_loop().call_later(ROUND_TRIP_SECONDS / 2, writer.close)

    async def connect(reader, writer):
        other_reader, other_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, other_writer), carry(other_reader, writer), return_exceptions=True)

    loop, near = asyncio.new_event_loop(), free_port()
    server = loop.run_until_complete(asyncio.start_server(connect, "127.0.0.1", near))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    eventually(lambda: is_listening(near))
    yield f"http://127.0.0.1:{near}"
    loop.call_soon_threadsafe(server.close)


def multiplied(bench):
    """Each copy has a package name of its own, and text that no cache has seen."""
    root = bench.checkout("django-5.2.20", "-large")
    names = subprocess.check_output(["git", "-C", root, "ls-files", "-z"], text=True).split("\0")[:-1]
    for number, name in itertools.product(range(1, COPIES), names):
        copy = root / f"copy{number}" / name.replace("django", f"django{number}")
        copy.parent.mkdir(parents=True, exist_ok=True)
        data = (root / name).read_bytes().replace(b"django", b"django%d" % number)
        copy.write_bytes(data + (b"\n# %d\n" % number if name.endswith(".py") else b"\n" * number))
    Repo(root, Client()).commit()
    return root


def cold(stack, root):
    meters = {}
    for service, (tool, arguments) in QUESTIONS.items():
        process = stack.service(service)
        with Meter(lambda process=process: [process, *process.children(recursive=True)]) as meters[service]:
            stack.client(root).call(tool, arguments(CALLEE), timeout=PATIENCE)
    return meters


def warm(client):
    def edit_and_ask(tool, arguments):
        name = f"added_just_now_{next(edits)}"
        with (client.cwd / EDITED).open("a") as file:
            file.write(f"\n\ndef {name}():\n    return {CALLEE}([]), no_{name}\n")
        assert name in str(client.call(tool, arguments(name), timeout=PATIENCE))

    times = {"A call with nothing changed": median_time(lambda _: client.call("semble_stats"), ROUNDS)}
    for tool, arguments in QUESTIONS.values():
        times[f"Edit to `{tool}`"] = median_time(lambda _, t=tool, a=arguments: edit_and_ask(t, a), ROUNDS)
    return times


def run(bench):
    root = bench.checkout("django-5.2.20")
    with bench.stack() as stack, far_away(stack.port) as url:
        small_cold, small = cold(stack, root), warm(stack.client(root))
        far = warm(Client(url, stack.token, root))
    for measure, seconds in far.items():
        trips = (seconds - small[measure]) / ROUND_TRIP_SECONDS
        figure = f"{duration(seconds)} ({trips:.1f} round trips more)"
        bench.report(f"{measure}, 50 ms away", figure, f"on loopback {duration(small[measure])}", "1", trips < 1.5)

    root = multiplied(bench)
    with bench.stack("large") as stack:
        large_cold, large = cold(stack, root), warm(stack.client(root))
    for service, ours in large_cold.items():
        theirs = small_cold[service]
        growth = ours.seconds / theirs.seconds, ours.megabytes / theirs.megabytes
        figure = f"{ours} ({growth[0]:.1f} and {growth[1]:.1f} times)"
        bench.report(f"Cold {service}, tenfold tree", figure, f"Django {theirs}", "10 times", max(growth) <= COPIES)
    (scan, large_scan), small_scan = next(iter(large.items())), next(iter(small.values()))
    bench.report(f"{scan}, tenfold tree", duration(large_scan), f"Django {duration(small_scan)}")
    for measure in list(large)[1:]:
        beyond = large[measure] - large_scan, small[measure] - small_scan
        bench.compare(f"{measure}, less the scan, tenfold tree", beyond[0], "Django", beyond[1], 2)
