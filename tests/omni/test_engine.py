"""What the distiller keeps, cuts and leaves alone."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstay_services.omni.engine.distiller import distil
from backstay_services.omni.engine.lines import strip_escapes
from tests.omni.samples import FAULT, MARKER, noisy

CAPTURES = sorted(Path(__file__).with_name("captures").glob("*.json"))
NAMES = [f"{verb}_{noun}" for verb in ("adds", "loads", "saves", "sorts") for noun in "abcdefghijklmnopqrstuvwxy"]
PASSES = "".join(f"tests/test_a.py::test_{name}_error PASSED [ 50%]\n" for name in NAMES)


@pytest.fixture
def compress(repo):
    return lambda text, command="", **more: repo.call("omni_compress", text=text, command=command, **more)["text"]


@pytest.mark.parametrize("path", CAPTURES, ids=lambda path: path.stem)
def test_captured_output_keeps_what_matters(compress, path):
    case = json.loads(path.read_bytes())
    text = compress(case["output"], case["command"], exit_code=case["exit_code"])
    assert [label for label in case["must_keep"] if label not in strip_escapes(text)] == []
    assert text == case["output"] if case["verbatim"] else len(text) <= len(case["output"])


LINES = st.one_of(
    st.sampled_from(["", "FAILED a.py::b", "a.c:3:1: error: no", "   |  ^^^", '  File "x.py", line 3', "ok 1 - a"]),
    st.sampled_from(["\x1b[31mred\x1b[0m", "@@ -1 +1 @@", "____ test_a ____", ">   assert x", " --> a.rs:1:1"]),
    st.builds("INFO copied {} of 900".format, st.integers(0, 900)),
    st.text(st.characters(codec="utf-8", exclude_characters="\r\n\x1b\ufeff"), max_size=30),
)


@settings(max_examples=150)
@given(st.lists(st.tuples(LINES, st.integers(1, 60)), min_size=3), st.sampled_from(["\n", "\r\n"]), st.integers(0, 1))
def test_lines_are_only_selected_and_each_cut_is_marked(runs, newline, exit_code):
    lines = [line for line, times in runs for _ in range(times)]
    output = newline.join(lines) + newline
    result = distil(output, "", exit_code)
    if not result.hash:
        assert result.text == output
        return
    assert len(result.text) < len(output)
    number = 1
    for line in result.text.split("\n")[1:-1]:
        if cut := MARKER.fullmatch(line):
            assert int(cut[1]) == number
            number = int(cut[2] or cut[1])
        else:
            assert line == strip_escapes(lines[number - 1])
        number += 1
    assert number == len(lines) + 1


@pytest.mark.parametrize(
    "odd", ["job x9 was STUCK (200) 12 ms", "job x9 was done (503) 12 ms", "job x9 was done (200) 91200 ms"]
)
def test_one_odd_word_or_number_keeps_a_line(compress, odd):
    usual = [f"job {name} was done (200) {10 + n % 80} ms\n" for n, name in enumerate(NAMES * 2)]
    text = compress("".join([*usual[:77], f"{odd}\n", *usual[77:]]))
    assert (odd in text, len(text) < 400) == (True, True)


def test_every_failing_test_is_named_however_many_there_are(compress):
    failures = [f"FAILED tests/test_b.py::test_{name} - KeyError: 'x'\n" for name in NAMES]
    text = compress(PASSES + "".join(failures), "pytest -v", exit_code=1)
    assert (all(line in text for line in failures), text.count("PASSED")) == (True, 1)


def test_a_failed_command_keeps_the_rarer_outcome_and_what_it_lists(compress):
    cases = [f"case {name} {'held' if n % 20 > 6 else 'snapped'} after 7 steps\n" for n, name in enumerate(NAMES)]
    listed = "To be looked at:\n" + "".join(f"  suite of {name}\n" for name in NAMES[:20])
    text = compress("".join(cases) + listed + "bye\n", exit_code=1)
    assert (all(case in text for case in cases if "snapped" in case), listed in text, text.count("held") < 9) == (
        True,
        True,
        True,
    )


def test_each_summary_of_a_chain_stays(compress):
    summaries = ["100 passed in 1.2s", "✓ built in 2.1s", "test result: ok. 100 passed; 0 failed", "Success: no issues"]
    text = compress("".join(f"{PASSES}{summary}\n" for summary in summaries), "a && b && c && d")
    assert [line for line in text.split("\n") if line in summaries] == summaries


def test_a_flood_of_one_error_keeps_each_file_and_every_other_error(compress):
    flood = [f"src/{name}.py:{n}: error: No annotation\n" for name in NAMES[:5] for n in range(40)]
    text = compress("".join([*flood[:90], "src/adds_c.py:7: error: Name is unbound\n", *flood[90:]]), exit_code=1)
    assert all(f"src/{name}.py:0: error" in text for name in NAMES[:5])
    assert ("adds_c.py:7: error: Name is unbound" in text, len(text) < 800) == (True, True)


def test_a_redraw_shows_its_last_frame_and_crlf_is_none(compress):
    bar = "".join(f"\r{n}% done" for n in range(101))
    assert compress(f"{bar}\rdisk is slow{bar}\r\nfinished\r\n").split("\n")[1:] == [
        "[omni: cut line 1]",
        "disk is slow",
        "100% done",
        "finished",
        "",
    ]
    assert compress(noisy().replace("\n", "\r\n")).split("\n")[1:] == compress(noisy()).split("\n")[1:]


@pytest.mark.parametrize(
    ("command", "is_noise"),
    [
        ("cat server.log", True),
        ("cd app && ./copy 2>&1 | tail -n 500", True),
        ("kubectl -n shop logs api", True),
        ("cat > a.py <<'EOF'\nsort = 1\nEOF\npython a.py", True),
        ("cat fixtures/expected.py", False),
        ("grep -h INFO server.log", False),
        ("./copy | sudo rg batch", False),
        ("git -C shop log", False),
        ("sed -n 1,400p server.log", False),
        ("cat a.py; ./copy", False),
        ("backstay rewind 0123456789abcdef", False),
    ],
)
def test_the_command_tells_what_was_asked_for(compress, command, is_noise):
    assert (compress(noisy(), command) != noisy()) == is_noise


def test_a_table_amid_noise_stays_whole_but_a_padded_log_is_no_table(compress):
    table = "NAME      STATE\n" + "".join(f"shard {n}   is up\n" for n in range(30))
    log = "INFO:     Starting up\n" + "".join(f"INFO:     served page {n}\n" for n in range(200)) + "ERROR:    Gone\n"
    text = compress(noisy() + table + "\n" + log)
    assert (table in text, len(text) < 1200) == (True, True)


def test_a_patch_amid_noise_stays_whole(compress):
    patch = "--- a/x\n+++ b/x\n@@ -1,21 +1,21 @@\n" + " the same line\n \n" * 10 + "-old\n+new\n"
    text = compress(noisy() + patch + noisy())
    assert (patch in text, len(text) < 1500) == (True, True)


def test_distilled_text_is_not_distilled_again(compress):
    once = compress(noisy()) + noisy()
    assert compress(once) == once


def test_over_the_budget_errors_go_last(compress):
    chatter = [f"{name} {other} thinks {other} of {name} too\n" for name in NAMES for other in ("so", "well", "ill")]
    output = "".join([noisy(), *chatter[:150], "fatal: disk full\n", *chatter[150:]]).replace(" thinks", " ", 150)
    text = compress(output, exit_code=1, max_output_chars=1500)
    assert (len(text) <= 1500, "fatal: disk full\n" in text, text.endswith(chatter[-1])) == (True, True, True)


@pytest.mark.parametrize("unit", ["a", " ", "\r", "\x1b[", "\x1b]", "[", "at a ", "^ ", "a::", "| - ", "1,", "\n"])
def test_degenerate_output_is_no_trap(unit):
    """At this size, quadratic time would outlast the suite's time limit."""
    output = noisy() + unit * (300_000 // len(unit)) + "\n" + (unit * 150 + "!\n") * 20
    assert FAULT in distil(output, "", 1).text


def test_a_repeated_pytest_failure_leaves_no_stray_code_and_a_new_place_keeps_its_message():
    def failure(name, line):
        source = "".join(f"    step_{word}()\n" for word in "abcdefgh")
        frames = f"test_a.py:{len(name)}: \n_ _ _ _\nshop/cart.py:7: in total\n    return net(self.amount)\n_ _ _ _\n"
        ending = f">   check()\nE   TypeError: no amount\n\nshop/net.py:{line}: TypeError\n"
        return f"_____ test_{name} _____\n\n{source}>   total()\n\n{frames}\n{source}{ending}"

    output = PASSES + "".join(failure("a" * n, 3) for n in range(1, 6)) + failure("last", 9) + "6 failed in 1s\n"
    text = distil(output, "pytest", 1).text
    assert text.count("return net(self.amount)") == text.count("shop/cart.py:7") == 2
    assert "E   TypeError: no amount\n\nshop/net.py:9: TypeError" in text


def test_a_log_stays_only_under_a_test_that_failed():
    def run(name, verdict):
        return f"=== RUN   {name}\n    a_test.go:{len(name)}: {verdict} says {name}\n--- {verdict}: {name} (0.00s)\n"

    text = distil("".join(run(name, "PASS") for name in NAMES) + run("last", "FAIL"), "go test -v", 1).text
    assert ("FAIL says last" in text, "PASS says" in text) == (True, False)


def test_complaints_about_a_library_fold_sooner_than_those_about_the_project():
    def shown(folder):
        output = "".join(f"Sourcemap for {folder}/{name}.js points to missing files\n" for name in NAMES[:20])
        return distil(PASSES + output, "npm test", 1).text.count("Sourcemap")

    assert (shown("node_modules/kit"), shown("src/kit")) == (4, 20)


@pytest.mark.parametrize(
    "line",
    ["/usr/lib/gcc/ld: undefined reference to `{}'", "Error: cannot open '/app/node_modules/{}/index.js'"],
)
def test_errors_that_mention_a_library_are_all_kept(line):
    lines = [line.format(name) for name in NAMES[:8]]
    assert set(lines) <= set(distil(PASSES + "\n".join([*lines, "Done"]), "make", 1).text.splitlines())


def test_a_long_command_is_shown_once():
    command = "cc " + " ".join(f"{name}.o" for name in NAMES)
    assert distil(f"{PASSES}[9/9] {command}\nFAILED: shop\n{command}\nld: error\n", "ninja", 1).text.count(command) == 1


@pytest.mark.parametrize("known", [{}, {"exit_code": 0}], ids=["no exit code", "that of a pipeline's end"])
def test_a_failing_run_that_quotes_much_code_is_not_taken_for_source(compress, known):
    source = "".join(f"    {name} = make(\n        {name!r},\n    )\n" for name in NAMES[:12])
    reports = [f"____ test_{name} ____\n\n{source}>   assert {name}\nE   assert 0\n\n" for name in NAMES[:20]]
    summary = "".join(f"FAILED test_a.py::test_{name} - assert 0\n" for name in NAMES[:20])
    text = compress(output := "".join(reports) + summary + "== 20 failed in 1.2s ==\n", **known)
    assert (len(text) < len(output) / 3, summary in text) == (True, True)


@pytest.mark.parametrize(
    "line",
    [
        "Setting up lib{}:amd64 (1.2-3) ...",
        "Inst lib{} (1.2-3 Debian:12 [amd64])",
        "Remv lib{} [1.2-3]",
        "  Successfully uninstalled {}-1.2",
        "  Applying shop.0001_{}... OK",
        " create mode 100644 src/{}.py",
        "Would reformat: src/{}.py",
        "deployment.apps/{} configured",
        "INFO  [db.migration] Running upgrade r1 -> r2, {}",
        "[sync] deleting old/{}.txt",
        "Plugin: {} was removed.",
        " src/{}.py | 12 ++--",
        "├─ {}@1.2.0",
        'INFO:db.logs:Migrate "001_{}"',
        "src/{}.js 12ms",
    ],
)
def test_each_thing_that_was_installed_removed_or_changed_is_named(compress, line):
    text = compress(noisy() + "".join(f"{line.format(name)}\n" for name in NAMES) + "Done.\n", exit_code=0)
    assert ("[omni" in text, [name for name in NAMES if name not in text]) == (True, [])


def test_a_name_that_a_list_already_has_is_not_kept_again(compress):
    steps = "".join(f"Setting up {name} (1.2-3) ...\n" for name in NAMES)
    text = compress(f"The following NEW packages will be installed:\n  {' '.join(NAMES)}\n{steps}Done.\n", exit_code=0)
    assert (text.count("Setting up") <= 2, " ".join(NAMES) in text) == (True, True)


def test_beside_an_error_chatter_goes_but_a_list_of_files_or_a_difference_stays(compress):
    chatter = "".join(f"[parsing {' '.join(NAMES[: n % 7 + 1])} from /src/{name}]\n" for n, name in enumerate(NAMES))
    files = "".join(f"src/{name}.go\n[warn] web/{name}.js\n" for name in NAMES[:15])
    difference = "".join(f"- {n},\n+ {n + 1},\n" for n in range(15))
    text = compress(f"{chatter}{files}{difference}make: *** [lint] Error 1\n", exit_code=2)
    assert (text.count("[parsing") < 12, files in text, difference in text) == (True, True, True)


def test_a_call_that_bypasses_the_client_is_redacted_too(stack):
    _, reply = stack.http("/v1/tools/omni_compress", {"text": noisy() + "password=hunter2hunter2\n"})
    _, stored = stack.http("/v1/tools/omni_rewind", {"hash": reply["hash"], "full": True})
    assert ("hunter2" in reply["text"] + stored["text"], FAULT in stored["text"]) == (False, True)


def test_a_service_that_logs_its_deletions_is_still_folded():
    log = "".join(f"10:04:{n % 60:02} INFO deleted session {name}\n" for n, name in enumerate(NAMES))
    assert distil(log, "./serve").text.count("deleted") == 2


def test_a_recursion_keeps_its_ends_and_the_frames_around_it():
    frames = "".join(f"#{n}  0x00005555 in walk (n={n}) at a.c:5\n" for n in range(1, 60))
    text = distil(f"#0  0x00005551 in leaf () at a.c:4\n{frames}#60 0x00005559 in main () at a.c:6\n", "gdb").text
    assert [line.split()[0] for line in text.splitlines() if line[0] == "#"] == ["#0", "#1", "#2", "#59", "#60"]


@pytest.mark.parametrize("news", ["ERROR 404", "it has moved elsewhere for good"])
def test_news_in_a_short_paragraph_keeps_the_line_that_names_its_item(news):
    def item(name, verdict):
        return f"at 10:00 page {name}\nhost is up\nrequest is out\n{verdict}\n\n"

    output = "".join(item(name, news if name == "saves_k" else "page is here") for name in NAMES)
    text = distil(output, "./fetch", 8).text
    assert ("page saves_k" in text, "page saves_j" in text) == (True, False)


def test_each_finding_stays_without_its_source_or_advice_that_was_given_twice():
    advice = "  Describe what the method does, so that its callers need not read it.\n"
    findings = [f"src/{name}.java:4: warning: no comment\n" for name in NAMES[:10]]
    source = "  public int run{}(int first, int second) {{\n             ^\n"
    text = distil(PASSES + "".join(each + source.format(n) + advice for n, each in enumerate(findings)) + "Bye\n").text
    assert (all(each in text for each in findings), text.count(advice), "public" in text) == (True, 2, False)


def test_a_small_time_among_equal_ones_is_no_odd_code():
    lines = [f"job {name} held 0.0{int(n % 17 > 0)}s\n" for n, name in enumerate(NAMES)]
    assert distil("".join(lines), "./jobs").text.count("job") == 2


@pytest.mark.parametrize("line", ["{} works      | PASS |", "3/9 shop:{}    OK     0.01s", ".   ✓ {} works"])
def test_a_pass_is_known_by_its_verdict_wherever_that_stands(line):
    passes = [line.format(" ".join(NAMES[n : n + 1 + n % 9])) for n in range(30)]
    assert distil("\n".join([*passes, "Bye"]), "./check").text.splitlines()[1:] == [
        passes[0],
        "[omni: cut lines 2-30]",
        "Bye",
    ]


def test_a_transfer_keeps_each_name_without_its_meter():
    text = distil("".join(f"{name}.js\n   6,480 100%   1.63MB/s   0:00:00 (file 7)\n" for name in NAMES) + "Bye\n").text
    assert ([name for name in NAMES if name not in text], text.count("MB/s")) == ([], 1)


def test_numbered_source_goes_after_the_third_place_but_numbered_rows_stay():
    def finding(name):
        return f"Issue with {name}\nLocation: {name}.py:8:4\n7\tfirst = load({name})\n8\tsecond = save({name})\n"

    rows = "".join(f"{n}\t{' '.join(NAMES[n : 2 * n])}\n" for n in range(1, 5))
    text = distil(PASSES + "".join(map(finding, NAMES[:12])) + "See a.py:70\n" + rows + "Bye\n", "./scan", 1).text
    assert (text.count("Location"), text.count("second = save"), rows in text) == (12, 3, True)


def test_addresses_do_not_make_lines_differ():
    lines = [f"mapped 0x{0x48FB550 + n * 0xABCDE:x} to 0x{0xFEDCBA9 * n + 0xABCDEF:x} as planned\n" for n in range(30)]
    assert distil("".join(lines), "./map").text.count("mapped") == 2


@pytest.mark.parametrize(("message", "exit_code"), [("MD013 Line is long", 0), ("Line is long", 1)])
def test_a_linters_findings_are_not_taken_for_search_hits(message, exit_code):
    findings = "".join(f"{name}.md:{n}:81 {message}\n" for name in NAMES[:2] for n in range(60))
    text = distil(findings, "./lint", exit_code).text
    assert (f"{NAMES[1]}.md:0:81" in text, text.count(message)) == (True, 5)


def test_a_line_of_progress_with_more_to_say_stays():
    lines = [f" extracting: out/{name}.js{'  bad CRC f0552b29' if name == 'saves_k' else ''}\n" for name in NAMES]
    text = distil("".join(lines), "unzip a.zip", 2).text
    assert ("saves_k.js  bad CRC" in text, text.count("extracting")) == (True, 3)


def test_a_word_that_only_begins_as_a_keyword_is_not_code():
    assert distil("".join(f"from-type import of {name} is sorted\n" for name in NAMES), "./tidy").hash


def test_tap_names_only_the_tests_with_a_failed_check():
    def checks(n, name):
        return f"# {name}\nok {2 * n} first\n{'not ok' if name == 'saves_k' else 'ok'} {2 * n + 1} second\n"

    text = distil("".join(checks(n, name) for n, name in enumerate(NAMES)) + "1..200\n", "./tap", 1).text
    assert [line for line in text.splitlines() if line.startswith("#")] == ["# adds_a", "# saves_k"]
