"""What the gateway and a service add to a call that does no work, beside a bare FastAPI to gRPC echo."""

import asyncio
import contextlib
import re
import statistics
import subprocess
import sys
import time

import uvloop

from backstay import Client
from benchmarks.harness import duration, median_time
from tests.support.servers import free_port, is_listening
from tests.support.stack import eventually

# It goes to a service, which answers from memory.
TOOL = "cloakbrowser_status"
CLIENTS, SECONDS, ROUNDS, SINGLE_CALLS = 50, 4, 3, 1000


async def calls_per_second(port, token):
    head = f"POST /v1/tools/{TOOL} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nContent-Length: 2\r\n\r\n"
    end = time.monotonic() + SECONDS

    async def client():
        (reader, writer), count = await asyncio.open_connection("127.0.0.1", port), 0
        while time.monotonic() < end:
            writer.write(f"{head}{{}}".encode())
            answer = await reader.readuntil(b"\r\n\r\n")
            assert answer.startswith(b"HTTP/1.1 200"), answer
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", answer)[1]))
            count += 1
        writer.close()
        return count

    return sum(await asyncio.gather(*(client() for _ in range(CLIENTS)))) / SECONDS


@contextlib.contextmanager
def echo(folder):
    port = free_port()
    commands = [
        [sys.executable, "-m", "benchmarks.echo", role, folder / "echo", str(port)] for role in ("service", "gateway")
    ]
    processes = list(map(subprocess.Popen, commands))
    try:
        eventually(lambda: is_listening(port))
        yield port
    finally:
        for process in processes:
            process.kill()


def run(bench):
    with bench.stack() as stack, echo(bench.scratch) as bare:
        # An issued token, which is looked up on every call, and is counted against a limit.
        token, ports = stack.new_token("load", "--rate-limit", "10M"), (int(stack.port), bare)
        clients = [Client(f"http://127.0.0.1:{port}", token) for port in ports]
        times = [[median_time(lambda _, c=c: c.call(TOOL), SINGLE_CALLS) for c in clients] for _ in range(ROUNDS)]
        rates = [[uvloop.run(calls_per_second(port, token)) for port in ports] for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    bench.report("A light call, whole, median", duration(ours), f"echo {duration(theirs)}", "3 ms", ours <= 0.003)
    ours, theirs = map(statistics.median, zip(*rates, strict=True))
    figure = f"{ours:,.0f} (ratio {ours / theirs:.2f})"
    bench.report(
        f"Calls a second from {CLIENTS} clients", figure, f"echo {theirs:,.0f}", "ratio 0.50", 2 * ours >= theirs
    )
