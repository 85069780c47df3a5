"""Plain BM25, as a peer."""

import math
import re
import statistics
from collections import Counter, defaultdict

SATURATION, LENGTH_EFFECT = 1.5, 0.75


def words(text):
    return Counter(map(str.lower, re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)))


class BM25:
    def __init__(self, texts):
        """`texts` has each one's `words`."""
        self.keys, self.postings = list(texts), defaultdict(list)
        usual = statistics.mean(counts.total() for counts in texts.values())
        for number, counts in enumerate(texts.values()):
            damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * counts.total() / usual)
            for word, count in counts.items():
                self.postings[word].append((number, count / (count + damping)))

    def ranked(self, query):
        scores = Counter()
        for word, repeats in words(query).items():
            weight = repeats * math.log((len(self.keys) + 1) / (len(self.postings[word]) + 0.5))
            for number, share in self.postings[word]:
                scores[number] += weight * share
        return [self.keys[number] for number, _ in scores.most_common(10)]


def of_chunks(chunks):
    return BM25({chunk: words(f"{chunk.file_path} {chunk.content}") for chunk in chunks})
