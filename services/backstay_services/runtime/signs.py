"""Ranking by a weighted sum of signs. `benchmarks/weights` fits the weights, so that a sum is the log of odds."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
# By the name of each sign, how much of it each candidate has. One that is left out has none.
Signs = Mapping[str, Mapping[K, float]]


def scaled(values: Mapping[K, float], least: float = 0.0) -> dict[K, float]:
    """So that the best is 1. If the best is under `least`, the sign is weak, and stays so."""
    best = max([least, *values.values()]) or 1
    return {key: value / best for key, value in values.items()}


def weighed(candidates: Iterable[K], signs: Signs[K], weights: Mapping[str, float]) -> dict[K, float]:
    sums = dict.fromkeys(candidates, 0.0)
    for name, values in signs.items():
        weight = weights[name]
        for key, value in values.items():
            if value and key in sums:
                sums[key] += weight * value
    return sums


def odds(sums: Mapping[K, float], evenness: float = 1.0) -> dict[K, float]:
    """Against the best, which gets 1. A greater `evenness` keeps the order, and brings the others closer."""
    best = max(sums.values(), default=0)
    return {key: math.exp((value - best) / evenness) for key, value in sums.items()}
