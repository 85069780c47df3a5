"""Each ranking's candidates for a mined case, with their signs as the product computes them."""

from backstay.features.code import commits
from backstay_services.graph.context import ranking as context
from backstay_services.graph.context import weights
from backstay_services.graph.context.clues import clues_in
from backstay_services.graph.context.evidence import Evidence
from backstay_services.graph.context.relevance import Task, best_first
from backstay_services.graph.context.reports import Report
from backstay_services.graph.files import is_test_code
from backstay_services.runtime.signs import weighed
from backstay_services.search.ranking import Search

from . import mining
from .fitting import Question

HITS, KEYWORD_HITS, CANDIDATES = 50, 100, 50
MOST_REPORTS, MOST_SUBJECTS, MOST_DESCRIPTIONS = 90, 50, 35


def evidence(clone, text, **history):
    search = Search(clone.index, text, clone.index.live, HITS)
    hits, keyword_hits = (
        [chunk for chunk, _ in found] for found in (search.of_code(), search.by_keyword(KEYWORD_HITS))
    )
    return Evidence(hits, keyword_hits, **history)


def of_search(clone, _):
    # There are fewer of the other two kinds, and each kind should have about the same say.
    others = mining.descriptions(clone, MOST_DESCRIPTIONS) + mining.topics(clone, MOST_SUBJECTS)
    for case in mining.subjects(clone, MOST_SUBJECTS) + 2 * others:
        signs = Search(clone.index, case.text, clone.index.live, 10).signs()
        # No answer is a test, so the data cannot say what a test should lose.
        chunks = [chunk for chunk in signs["words"] if not is_test_code(chunk.file_path)]
        files = {symbol.path for symbol in case.answers}
        yield Question.of(chunks, signs, {chunk for chunk in chunks if chunk.file_path in files})


def tasks(clone):
    for case in mining.descriptions(clone, MOST_DESCRIPTIONS):
        yield case, Task(clone.graph, clues_in(case.text), evidence(clone, case.text), clone.paths, clone.lines_of)


def of_tasks(clone, _):
    for case, task in tasks(clone):
        signs = task.signs()
        best = list(best_first(weighed(signs["name"], signs, weights.FOR_TASK)))[:CANDIDATES]
        yield Question.of(best, {**signs, **task.signs_of_bodies(best)}, case.answers)


def of_reranker(clone, reranker):
    for case, task in tasks(clone):
        sums = best_first(task.ranked())
        passages = context.shortlist(clone.graph, sums, clone.lines_of)
        leads = dict(zip(passages, reranker.leads(case.text, list(passages.values())), strict=True))
        yield Question.of(list(passages), {"the rest": sums, "reranker": leads}, case.answers)


def reports(clone):
    """Half come without history, as a report does in a shallow clone."""
    log = commits.logged(clone.root, clone.revision)
    for number, case in enumerate(mining.reports(clone, MOST_REPORTS)):
        known = evidence(clone, case.text, **commits.history_for(case.text, log if number % 4 < 2 else []))
        yield case, Report(clone.graph, clues_in(case.text), known, clone.paths, clone.lines_of)


def of_files(clone, _):
    for case, report in reports(clone):
        yield Question.of(report.paths, report.signs_of_files(), {symbol.path for symbol in case.answers})


def of_definitions(clone, _):
    for case, report in reports(clone):
        signs = report.signs_of_definitions(weighed(report.paths, report.signs_of_files(), weights.OF_FILE))
        yield Question.of(list(signs["its file"]), signs, case.answers)
