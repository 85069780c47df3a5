"""Lines that do not repeat: the steps that a program tells of go, and what it has to report stays."""

import pytest

from backstay_services.omni.engine.distiller import distil

STEPS = [
    "Reading the settings of the shop",
    "Looking for plugins in /opt/shop/plugins",
    "Loading translations for every storefront... done",
    "Resolving the graph of modules",
    "Using the cache: /var/cache/shop/modules",
    "checking whether the compiler accepts threads... yes",
    "Building an index of all the pages and their anchors",
    "mkdir -p out/static/styles",
    "cc -O2 -Wall -Iinclude -c src/cart.c",
    "Generating the map of the site",
    "Copying static files to their places",
    "Writing the inventory of objects",
]
ENDING = ["All pages are in out/.", "Open out/index.html.", "Bye."]
NAMES = [f"{verb}{noun}" for verb in ("add", "load", "save", "sort") for noun in "abcdefghijklmnopqrstuvwxy"]


def distilled(*lines, exit_code=0):
    return distil("".join(f"{line}\n" for line in lines), "./build", exit_code).text


@pytest.mark.parametrize("lead", ["", "812 INFO: ", "[site] ", "builder: ", "2024-05-01T10:00:00Z  * "])
def test_steps_go_though_none_is_like_another(lead):
    steps = [step for step in STEPS if step[0].isupper()]
    more = [f"{step} for {name}" for step, name in zip(steps, NAMES, strict=False) if ":" not in step][3:]
    text = distilled(*(lead + step for step in steps + more + steps[:2]), *STEPS[5:9], *ENDING)
    assert text.splitlines()[1:] == ["[omni: cut lines 1-20]", *ENDING]


@pytest.mark.parametrize(
    "news",
    [
        "checking for strlcpy... no",
        "Checking replica-3: lagging",
        "Using the system's zlib instead",
        "Loading the model took 93 s",
        "Running on http://127.0.0.1:5000",
        "Retrying the upload",
        "Dropping 12 rows",
    ],
)
def test_a_step_with_something_to_report_stays(news):
    text = distilled(*STEPS, news, *STEPS, *ENDING)
    assert (news in text, STEPS[3] in text) == (True, False)


def test_a_step_that_breaks_its_pattern_stays():
    usual = [f"Processing batch {name} smoothly" for name in NAMES]
    text = distilled(*STEPS, *usual[:50], "Processing batch x backwards", *usual[50:], *ENDING)
    assert ("backwards" in text, text.count("smoothly") <= 2, STEPS[3] in text) == (True, True, False)


def test_the_step_that_failed_stays():
    assert f"{STEPS[-1]}\nerror: disk full" in distilled(*STEPS, *STEPS, "error: disk full", *ENDING, exit_code=1)


def test_like_results_keep_the_steps_that_tell_them_apart():
    lines = [line for name in NAMES[:3] for line in (f"Opening the model {name}", *STEPS, "accuracy is 0.93")]
    text = distilled(*lines, *ENDING)
    assert ([name for name in NAMES[:3] if name not in text], text.count("accuracy"), STEPS[3] in text) == (
        [],
        3,
        False,
    )


def test_debugging_of_any_verb_is_a_step_but_a_value_is_not():
    verbs = ["Sending", "Identified", "Skipping", "Acquired", "Released", "Tried", "Ignoring", "Found"]
    lines = [f"DEBUG {verb} {' '.join(NAMES[n : 2 * n + 9])}" for n, verb in enumerate(verbs * 2)]
    text = distilled(*lines[:8], "DEBUG total = 7", *lines[8:], *ENDING)
    assert [line for line in text.splitlines() if "DEBUG" in line] == ["DEBUG total = 7"]


@pytest.mark.parametrize(("percents", "left"), [(range(5, 101, 5), 1), ([*range(95, 0, -5), 100], 20)])
def test_a_rising_percentage_is_progress(percents, left):
    lines = [f"[pack] {percent}% {' '.join(NAMES[n : 2 * n + 1])}" for n, percent in enumerate(percents)]
    assert distilled(*lines, *ENDING).count("[pack]") == left


def test_a_document_that_opens_a_few_lines_with_such_verbs_is_whole():
    prose = [" ".join(NAMES[n : 2 * n + 3]) for n in range(20)]
    assert "[omni" not in distilled(*prose[:10], *STEPS[:5], *prose[10:])


def test_any_verb_is_a_step_before_three_dots():
    text = distilled(*STEPS, "Frobnicating the links...", *STEPS, "Waiting for the lock...", *STEPS, *ENDING)
    assert ("Frobnicating" in text, "Waiting" in text) == (False, True)


@pytest.mark.parametrize(("count", "left"), [(10, 10), (60, 0)])
def test_a_long_dump_under_a_debugging_record_goes(count, left):
    settings = [f"  {name}: None" for name in NAMES[:count]]
    text = distilled(*STEPS, *STEPS, "[2024-05-01 10:00:00] [7] [DEBUG] Settings:", *settings, *ENDING)
    assert ("Settings:" in text, text.count("None")) == (True, left)
