"""Fits one table of weights, and prints it. Each stage ranks with the product's weights for the stages before it."""

import argparse

from backstay_services.graph.context import weights
from backstay_services.search import ranking
from backstay_services.search.model import Model
from backstay_services.search.reranker import Reranker
from backstay_services.search.settings import SearchSettings

from . import questions
from .clone import Clone
from .fitting import fit, summary

# Each stage's questions, its weights today, and those that are choices: mined answers are never tests, for example.
STAGES = {
    "search": (questions.of_search, ranking.WEIGHTS, ()),
    "tasks": (questions.of_tasks, weights.FOR_TASK, ("value", "type", "spelled out", "test", "aside")),
    # The product's weight for the reranker is its ratio to that of the rest.
    "reranker": (questions.of_reranker, {"the rest": 1, "reranker": weights.FOR_TASK["reranker"]}, ()),
    "files": (questions.of_files, weights.OF_FILE, ("aside",)),
    "definitions": (questions.of_definitions, weights.OF_DEFINITION, ("function", "aside")),
}
PULL = 5

parser = argparse.ArgumentParser(prog="python -m benchmarks.weights", description=__doc__)
parser.add_argument("stage", choices=STAGES)
parser.add_argument("clones", nargs="+", metavar="CLONE@REVISION", help="a revision that is some years old")
parser.add_argument("--model", required=True, help="the embedding model")
options = parser.parse_args()

ask, today, fixed = STAGES[options.stage]
model, reranker = Model(options.model, ""), Reranker(SearchSettings.load().search_reranker, patience=600)
if options.stage == "reranker" and (state := reranker.state_for("any phrase")) != "on":
    parser.error(f"the reranker is {state}")
asked = [question for each in options.clones for question in ask(Clone(*each.rsplit("@", 1), model), reranker)]
fitted = fit(asked, today, PULL, fixed)
for name, table in (("Today", today), ("Fitted", fitted)):
    print(f"{name}: {summary([question.rank(table) for question in asked])}")
print(fitted)
