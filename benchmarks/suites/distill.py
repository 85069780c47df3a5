"""The distiller beside Headroom and beside head and tail of equal size; its speed; and that of a hook."""

import json
import os
import random
import statistics
import subprocess
import sys
import time
import timeit
from pathlib import Path

from backstay.common.redaction import redact
from backstay_services.omni.engine.distiller import distil
from backstay_services.omni.engine.lines import strip_escapes
from benchmarks.harness import duration, median_time, timed
from tests.omni.samples import noisy
from tests.support.stack import BACKSTAY

CAPTURES = Path(__file__).parents[2] / "tests/omni/captures"
SERVER_LOG = "server_log_uvicorn"
ROUNDS = 9
# Without the token compressor, whose model is a download.
PEER = """
import json, sys, time
from headroom.transforms.content_router import ContentRouter, ContentRouterConfig
from headroom.transforms.log_compressor import LogCompressor
outputs, results = json.load(open(sys.argv[1])), {}
for name, peer in (("router", ContentRouter(ContentRouterConfig(enable_kompress=False))), ("logs", LogCompressor())):
    peer.compress("INFO warming up\\n" * 200)
    results[name] = []
    for output in outputs:
        start = time.process_time()
        results[name].append((peer.compress(output).compressed, time.process_time() - start))
json.dump(results, open(sys.argv[1], "w"))
"""


def run(bench):
    with bench.stack() as stack:
        for name, folder in (("Data set", bench.data("distill")), ("Own captures", CAPTURES)):
            quality(
                bench, stack.client(), name, {p.stem: json.loads(p.read_bytes()) for p in sorted(folder.glob("*.json"))}
            )
        size(bench, stack)
        hooks(bench, stack)


def cpu_time(function, *arguments):
    """The engine and its peers only compute, and this time suffers less from other load than the clock's."""
    return statistics.median(timeit.repeat(lambda: function(*arguments), timer=time.process_time, number=1, repeat=5))


def headroom(bench, outputs):
    exchange = bench.scratch / "headroom.json"
    exchange.write_text(json.dumps(outputs))
    python = bench.peer("headroom", "headroom-ai==0.42.0") / "python"
    environment = {"HOME": str(bench.scratch), "HF_HUB_OFFLINE": "1", "HEADROOM_TELEMETRY": "off"}
    subprocess.run([python, "-c", PEER, exchange], env=environment, check=True, capture_output=True)
    return json.loads(exchange.read_text())


def head_and_tail(output, size):
    data = output.encode()
    return output if size >= len(data) else (data[: size // 2] + data[-(size - size // 2) :]).decode(errors="ignore")


def scores(cases, texts):
    rows = [(name, case, text) for (name, case), text in zip(cases.items(), texts, strict=True)]
    sizes = {name: (len(case["output"].encode()), len(text.encode())) for name, case, text in rows}

    def saved(names):
        return 1 - sum(sizes[name][1] for name in names) / sum(sizes[name][0] for name in names)

    return {
        "labels kept": statistics.mean(x in strip_escapes(text) for _, case, text in rows for x in case["must_keep"]),
        "verbatim cases untouched": statistics.mean(
            text == case["output"] for _, case, text in rows if case["verbatim"]
        ),
        "bytes saved": saved(list(cases)) if SERVER_LOG in cases else None,
        "bytes saved, with no server log": saved(cases.keys() - {SERVER_LOG}),
        "median saving, not verbatim": statistics.median(
            saved([name]) for name, case, _ in rows if not case["verbatim"]
        ),
    }


def quality(bench, client, name, cases):
    inputs = [(case["output"], case["command"], case["exit_code"]) for case in cases.values()]
    calls = [dict(zip(("text", "command", "exit_code"), given, strict=True)) for given in inputs]
    ours = [client.call("omni_compress", call)["text"] for call in calls]
    theirs = headroom(bench, [output for output, _, _ in inputs])
    peers = {
        "Headroom's router": [text for text, _ in theirs["router"]],
        "its log compressor": [text for text, _ in theirs["logs"]],
        "head+tail": [head_and_tail(given[0], len(text.encode())) for given, text in zip(inputs, ours, strict=True)],
    }
    others = {peer: scores(cases, texts) for peer, texts in peers.items()}
    for (measure, score), target in zip(scores(cases, ours).items(), (1, 1, 0.9, 0.75, 0.7), strict=True):
        if score is not None:
            beside = ", ".join(f"{peer} {figures[measure]:.1%}" for peer, figures in others.items())
            bench.report(f"{name}: {measure}", f"{score:.1%}", beside, f"{target:.0%}", score >= target)
    engine = statistics.median(cpu_time(distil, *given) for given in inputs)
    router = statistics.median(seconds for _, seconds in theirs["router"])
    report_time(bench, f"{name}: engine, median", engine, router, 0.005)
    whole = statistics.median(timed(lambda call=call: client.call("omni_compress", call)) for call in calls)
    bench.report(f"{name}: whole call, median", duration(whole))


def report_time(bench, measure, ours, router, most):
    figure = f"{duration(ours)} (ratio {ours / router:.2f})"
    bench.report(measure, figure, f"Headroom's router {duration(router)}", duration(most), ours < most)


def size(bench, stack):
    server_log = json.loads((bench.data("distill") / f"{SERVER_LOG}.json").read_bytes())["output"]
    ids = random.Random(0)
    distinct = "".join(
        f"10:04:{n % 60:02} INFO job {ids.randbytes(16).hex()} done in {n % 90} ms\n" for n in range(9000)
    )
    logs = {"a server's log": (server_log * 2)[:500_000], "a log with an id on each line": distinct[:500_000]}
    for (name, log), (_, router) in zip(logs.items(), headroom(bench, list(logs.values()))["router"], strict=True):
        report_time(bench, f"Engine, 500 KB of {name}", cpu_time(distil, log), router, 0.15)
    for megabytes in (1, 10):
        text = (server_log + "password=hunter2 eyJ sk- token: x\n") * (megabytes * 5 // 2)
        bench.report(f"Redacting {len(text) / 1e6:.1f} MB", duration(cpu_time(redact, text)))
    for name, data in (("one line of 10 MB", b"x" * 10**7), ("100 MB of logs", server_log.encode() * 252)):
        start = time.perf_counter()
        result = subprocess.run([BACKSTAY, "distill"], input=data, env=stack.environment, capture_output=True)
        bench.report(
            f"`backstay distill`, {name}", f"{duration(time.perf_counter() - start)}, to {len(result.stdout):,} bytes"
        )


def hooks(bench, stack):
    def process_time(command, given):
        environment = {k: v for k, v in stack.environment.items() if k != "PYTHONDONTWRITEBYTECODE"}
        options = {"input": given, "env": environment, "capture_output": True, "text": True}
        return median_time(lambda _: subprocess.run(command, **options), ROUNDS)

    python = process_time([sys.executable, "-c", "pass"], "")
    for name, output in (("with nothing to do", "short"), ("that distils 20 KB", noisy())):
        event = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "./copy"}}
        given = json.dumps(event | {"tool_response": {"stdout": output}})
        ours = process_time([Path(BACKSTAY).with_name("backstay-hook"), "claude"], given)
        figure = f"{duration(ours)} (ratio {ours / python:.1f})"
        bench.report(f"A hook's process {name}", figure, f"an empty Python {duration(python)}", "150 ms", ours < 0.15)
    bench.report("Load average", f"{os.getloadavg()[0]:.1f}")
