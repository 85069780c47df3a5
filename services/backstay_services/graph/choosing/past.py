"""What the client knows of the past: git's history, and earlier runs of the tests."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from backstay.common.snapshots import short_hash

from ..answers import address
from ..values import Symbol

# A commit that is this many back counts half as much as the latest.
_HALF_WEIGHT_AT = 50
# Added to a file's total, so that one old or wide commit does not count as its whole history.
_DOUBT = 0.2


@dataclass(frozen=True)
class Past:
    """See `TestHints` in graph.proto."""

    commits: Sequence[str] = ()
    failed: Sequence[str] = ()
    covers: Mapping[str, str] = field(default_factory=dict)

    def changed_together(self, changed: Collection[str], tests: Collection[str]) -> dict[str, float]:
        """By test file, its share of the commits that changed these files."""
        wanted, by_hash = set(map(short_hash, changed)), {short_hash(test): test for test in tests}
        # Each changed file has the same say, however often it changes.
        by_file: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for age, commit in enumerate(self.commits):
            files = commit.split()
            for source in wanted.intersection(files):
                own = [by_hash[each] for each in files if each in by_hash]
                for test in own:
                    by_file[source][test] += 1 / len(own) / len(files) ** 0.5 / (1 + age / _HALF_WEIGHT_AT)
        together: defaultdict[str, float] = defaultdict(float)
        for _, weights in sorted(by_file.items()):
            total = sum(weights.values())
            for test, weight in weights.items():
                together[test] += weight / (total + _DOUBT)
        return together

    def runners_of(self, symbols: Collection[Symbol]) -> dict[Symbol, list[str]]:
        """The test files that ran each of these functions, where any did."""
        found = {symbol: self.covers.get(short_hash(address(symbol)), "") for symbol in symbols}
        return {symbol: tests.split() for symbol, tests in found.items() if tests}

    def coverage(self, symbols: Collection[Symbol], tests: Collection[str]) -> dict[str, float]:
        shares: defaultdict[str, float] = defaultdict(float)
        for runners in self.runners_of(symbols).values():
            for test in runners:
                shares[test] += 1 + 1 / len(runners)
        return {test: shares[short_hash(test)] for test in tests if short_hash(test) in shares}

    def failures(self, tests: Collection[str]) -> dict[str, float]:
        return {test: 1 / place**0.5 for place, test in enumerate(self.failed, 1) if test in tests}
