"""A softmax over each question's candidates, fitted by Newton's method and drawn towards a first guess."""

from dataclasses import dataclass

import numpy as np

STEPS = 25


@dataclass
class Question:
    names: list[str]
    # A row for each candidate, and a column for each name.
    signs: np.ndarray
    is_right: np.ndarray

    @classmethod
    def of(cls, candidates, signs, right):
        table = [[values.get(candidate, 0) for values in signs.values()] for candidate in candidates]
        table = np.array(table, np.float32).reshape(len(candidates), len(signs))
        return cls(list(signs), table, np.array([c in right for c in candidates], bool))

    def sums(self, weights):
        return self.signs @ np.array([weights.get(name, 0) for name in self.names])

    def rank(self, weights):
        """Of the first right candidate, from 1."""
        ranks = np.flatnonzero(self.is_right[np.argsort(-self.sums(weights), kind="stable")])
        return ranks[0] + 1 if len(ranks) else np.inf


def softmax(sums):
    odds = np.exp(sums - sums.max())
    return odds / odds.sum()


def fit(questions, guess, pull, fixed=()):
    """`pull` keeps a sign that commits seldom show near its guess. The `fixed` are choices, and are not fitted."""
    questions = [question for question in questions if question.is_right.any()]
    names = questions[0].names
    start = np.array([guess.get(name, 0) for name in names], float)
    pulls, weights = np.array([1e9 if name in fixed else pull for name in names], float), start.copy()
    for _ in range(STEPS):
        slope, curve = pulls * (weights - start), np.diag(pulls)
        for question in questions:
            sums, right = question.signs @ weights, question.is_right
            chances = softmax(sums)
            mean = chances @ question.signs
            slope += mean - softmax(sums[right]) @ question.signs[right]
            curve += (question.signs.T * chances) @ question.signs - np.outer(mean, mean)
        step = np.linalg.solve(curve, slope)
        weights -= step / max(1, np.abs(step).max())
        if np.abs(step).max() < 0.01:
            break
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def summary(ranks):
    ranks = np.array(ranks)
    return f"of {len(ranks)}, {np.mean(ranks <= 1):.1%} are first and {np.mean(ranks <= 5):.1%} in the first 5"
