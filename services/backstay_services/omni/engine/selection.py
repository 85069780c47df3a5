"""Chooses the lines to keep. Every line stays unless one of these steps has a reason to cut it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from . import diagnostics, traces
from .changes import unnamed_changes
from .chatter import chatter, gist_of
from .data import patch_lines, table_lines
from .kinds import ARROW, LIBRARY, PLACE, ROUTINE, Kind, positions
from .lines import Lines, indentation
from .narration import debugging_details, headings, narration
from .templates import MANY, repetitions

_DECORATION = (Kind.FILLER, Kind.EXCERPT, Kind.UNDERLINE)
_TROUBLE = (Kind.FAILURE, Kind.ERROR)
# Lines that repeat between others that are kept are usually their details, so only a stretch of them is noise.
_LEAST_STRETCH = 4
_DETAILS = (Kind.PLAIN, Kind.ROW, Kind.ERROR)
_LEAST_IN_BACKGROUND = 8
_WORDS_OF_A_LEVEL = 3
_MOST_DETAILS = 12
_MOST_LISTED = 100
_LAST_STEPS = 3
_SHORT_PARAGRAPH = 6
_PYTEST_PLACE = re.compile(r"\S+\.py:0: [\w.]+")
_TEST_NAME = re.compile(r"::(.+?)(?: - |$| FAILED| ERROR)")


class Selection:
    def __init__(self, lines: Lines, kinds: list[Kind], *, failed: bool) -> None:
        self._failed = failed
        self._lines, self._shapes, self._kinds = lines, lines.shapes, list(kinds)
        self.kept = [text is not None for text in lines.texts]
        # Whether it tells of the steps of some work, which a document does not.
        self.narrates = False
        self._steps: set[int] = set()

    def cut_routine(self) -> None:
        """Cut passing tests and progress, which no file or listing is mistaken for."""
        self._cut_routine()
        self._keep_data_and_ending()

    def cut_noise(self) -> None:
        lines, shapes, kinds = self._lines, self._shapes, self._kinds
        for index in [*traces.quoted_source(shapes, kinds), *traces.numbered_source(lines)]:
            kinds[index] = Kind.EXCERPT
        for index in [
            *traces.logs_of_passed_tests(lines, kinds),
            *traces.announcements(lines, kinds),
            *traces.titles_of_passes(shapes, kinds),
        ]:
            kinds[index] = Kind.PASSED
        self._set(self._indexes(*_DECORATION), False)
        self._cut_routine()
        self._set(traces.library_frames(shapes, kinds), False)
        self._set(traces.recursion(lines, kinds), False)
        self._set(diagnostics.copies(lines, kinds), False)
        self._set(traces.flagged_source(kinds), True)
        self._set(diagnostics.floods(lines, kinds), False)
        self._set(diagnostics.about_libraries(lines, kinds), False)
        self._cut_repetition()
        self._set(diagnostics.boilerplate(lines, kinds), False)
        self._cut_stranded_signs()
        self._cut_spare_titles()
        self._keep_ends_of_traces()
        self._keep_context()
        self._set(diagnostics.echoes(lines), False)
        self._keep_data_and_ending()

    def _indexes(self, *kinds: Kind) -> list[int]:
        return positions(self._kinds, *kinds)

    def _set(self, indexes: Iterable[int], kept: bool) -> None:
        for index in indexes:
            self.kept[index] = kept

    def _cut_routine(self) -> None:
        for kind in ROUTINE:
            indexes = self._indexes(kind)
            if len(indexes) >= _LEAST_STRETCH:
                # The first shows what the marker after it stands for.
                self._set(indexes[1:], False)

    def _cut_repetition(self) -> None:
        candidates = [index for index in self._indexes(Kind.PLAIN) if self.kept[index]]
        groups = list(repetitions(self._lines, candidates, failed=self._failed))
        groups += self._chatter(set(itertools.chain.from_iterable(groups)))
        repeated = set(itertools.chain.from_iterable(groups))
        told = narration(self._lines, [index for index in candidates if index not in repeated], groups)
        self.narrates, self._steps = told.shows_work, told.steps
        quiet = [not kept for kept in self.kept]
        for index in repeated | told.steps:
            quiet[index] = True
        for index in list(debugging_details(self._shapes, self._kinds, quiet)):
            quiet[index] |= self._kinds[index] in (Kind.PLAIN, Kind.ROW)
        stretches = list(self._long_stretches(quiet))
        for stretch in stretches:
            self.kept[stretch.start : stretch.stop] = [False] * len(stretch)
        self._set(headings(self._shapes, stretches, told.steps - repeated), True)
        self._set((members[0] for members in groups if members[0] not in told.steps), True)
        self._set(told.examples, True)
        # The last steps say where the result is.
        self._set((index for index in told.steps if index >= len(quiet) - _LAST_STEPS), True)
        for index in [index for index in self._indexes(Kind.PLAIN, Kind.ROW) if not quiet[index]]:
            self._keep_start_of_paragraph(index)
        # The last of a long run says how far the work got.
        self._set((members[-1] for members in groups if 4 * len(members) >= len(candidates)), True)

    def _long_stretches(self, quiet: list[bool]) -> Iterator[range]:
        start = 0
        for is_quiet, stretch in itertools.groupby(quiet):
            end = start + len(list(stretch))
            if is_quiet and sum(map(bool, self._shapes[start:end])) >= _LEAST_STRETCH:
                yield range(start, end)
            start = end

    def _chatter(self, known: set[int]) -> list[list[int]]:
        """Beside a failure that is named, the rest is background. Otherwise a rare line may be the only news."""
        lines, shapes = self._lines, self._shapes
        is_background = self._failed and bool(self._indexes(*_TROUBLE))
        left = [*self._indexes(Kind.PLAIN), *(self._idle_rows() if is_background else ())]
        left = sorted(index for index in left if self.kept[index] and index not in known)
        groups = list(chatter(lines, left, least=_LEAST_IN_BACKGROUND if is_background else MANY + 1))
        # One with a place, or with no words but a file's name, is a finding.
        warnings = [i for i in self._indexes(Kind.WARNING) if self.kept[i] and not PLACE.match(shapes[i].lstrip())]
        worded = [index for index in warnings if len(gist_of(shapes[index])) > _WORDS_OF_A_LEVEL]
        return groups + list(chatter(lines, worded, least=_LEAST_IN_BACKGROUND))

    def _idle_rows(self) -> list[int]:
        """A row is usually an answer, such as a file that failed or a line of a difference. These are not."""
        shapes, rows = self._shapes, self._indexes(Kind.ROW)
        copies = Counter(self._lines.texts[index] for index in rows)
        # A shell's trace has pluses and no minus.
        is_trace = not any(shapes[index].lstrip().startswith("- ") for index in rows)
        # Then a test's name alone says only that it began.
        names_failures = bool(self._indexes(Kind.FAILURE))
        return [
            index
            for index in rows
            if LIBRARY.search(shapes[index])
            or (names_failures and "::" in shapes[index])
            or (is_trace and shapes[index].startswith("+ "))
            or (copies[self._lines.texts[index]] >= _LEAST_IN_BACKGROUND and shapes[index][0].isalpha())
        ]

    def _cut_stranded_signs(self) -> None:
        """A line of mere signs, such as `!!`, says nothing between two cuts."""
        for index in self._indexes(Kind.ROW):
            is_stranded = 0 < index < len(self.kept) - 1 and not self.kept[index - 1] and not self.kept[index + 1]
            if is_stranded and not any(map(str.isalnum, self._shapes[index])):
                self.kept[index] = False

    def _cut_spare_titles(self) -> None:
        """A title with nothing left under it goes, if another line names its test."""
        if not (titles := self._indexes(Kind.TITLE)):
            return
        named = {name for i in self._indexes(Kind.FAILURE) for name in _TEST_NAME.findall(self._lines.texts[i] or "")}
        named = {name.replace("::", ".") for name in named}
        for title, end in itertools.pairwise([*titles, len(self.kept)]):
            name = (self._lines.texts[title] or "").strip("_ ").rpartition(" of ")[2]
            if name in named and not any(self.kept[title + 1 : end]):
                self.kept[title] = False

    def _keep_context(self) -> None:
        """Keep what an error needs to be understood: the step before it, its message, and its details."""
        shapes, kinds, kept = self._shapes, self._kinds, self.kept
        for index in [index for index in self._indexes(*_TROUBLE, Kind.WARNING) if kept[index]]:
            is_trouble = kinds[index] is not Kind.WARNING
            if index and (shapes[index].lstrip().startswith(ARROW) or (is_trouble and kinds[index - 1] is Kind.PLAIN)):
                kept[index - 1] = True
            if is_trouble:
                self._keep_start_of_paragraph(index)
                self._keep_indented_under(index, _MOST_LISTED if shapes[index].endswith(":") else _MOST_DETAILS)
        for index in self._indexes(Kind.PLAIN) if self._failed else ():
            if kept[index] and shapes[index].endswith(":"):
                self._keep_indented_under(index, _MOST_LISTED)

    def _keep_start_of_paragraph(self, index: int) -> None:
        """Where each item has a short paragraph, its first line says which item a rare line is about."""
        for start in range(index - 1, max(0, index - _SHORT_PARAGRAPH), -1):
            if not self._shapes[start]:
                return
            if not self._shapes[start - 1]:
                self.kept[start] |= self._kinds[start] is Kind.PLAIN
                return

    def _keep_indented_under(self, index: int, most: int) -> None:
        shapes, kinds, depth = self._shapes, self._kinds, indentation(self._shapes[index])
        for below in range(index + 1, min(index + 1 + most, len(shapes))):
            names_a_frame = kinds[below + 1 : below + 2] == [Kind.FRAME]
            if indentation(shapes[below]) <= depth or kinds[below] not in _DETAILS or names_a_frame:
                return
            self.kept[below] = self.kept[below] or (kinds[below] is Kind.PLAIN and below not in self._steps)

    def _keep_ends_of_traces(self) -> None:
        """Python names the error under the last frame's code. A new place needs it, even if it was seen before."""
        shapes, kinds, kept = self._shapes, self._kinds, self.kept
        for index in self._indexes(Kind.ERROR):
            frame = index - (3 if kinds[index - 1] is Kind.UNDERLINE else 2)
            if frame >= 0 and kinds[frame] is Kind.FRAME and kept[frame] and not indentation(shapes[index]):
                kept[index] = True
            # pytest names it first, and the place two lines on.
            place = index + 2
            if shapes[index].startswith("E  ") and place < len(kept) and _PYTEST_PLACE.fullmatch(shapes[place]):
                kept[index] |= kept[place]

    def _keep_data_and_ending(self) -> None:
        self._set(patch_lines(self._shapes), True)
        self._set(table_lines(self._shapes, self._kinds), True)
        self._set(itertools.islice((i for i in reversed(range(len(self.kept))) if self._shapes[i]), 1), True)
        self._set(list(unnamed_changes(self._lines, self._kinds, self.kept)), True)
