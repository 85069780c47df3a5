"""What an agent is shown unasked: as a conversation starts, and with a prompt, a task or a result."""

from collections.abc import Collection, Sequence

from backstay.common.words import comparable

from . import intake, reminding, terms
from .entry import FACT, PROJECT, RULES, SUMMARY, TURN, Entry, Viewer
from .finding import personas
from .reader import Reader
from .store import Store
from .tables import entries
from .upkeep import Upkeep

_STANDING = 100
_RECENT_SUMMARIES = 3
_MATCHES = 6


class Briefer:
    def __init__(self, store: Store, upkeep: Upkeep, max_chars: int) -> None:
        self._store, self._upkeep, self._max_chars = store, upkeep, max_chars

    def brief(
        self, viewer: Viewer, prompt: str, session_id: str, compacted: str, shown: Collection[int]
    ) -> list[Entry]:
        """What matches the prompt, then the rules; as a conversation starts, also the persona and recent work."""
        from .ranking import bearing_on

        # As a conversation starts, this sets the model loading for its first prompt.
        meaning = self._upkeep.meaning_for(viewer, wait=bool(prompt))
        said = comparable(intake.bounded("The prompt", prompt, self._max_chars))
        with self._store.reading() as reader:
            had = reader.with_links(reader.by_ids(sorted(shown)[-1000:]))
            ids = {*shown, *(cited for entry in had if entry.kind == FACT for cited in entry.cites)}
            texts = {comparable(entry.content) for entry in had if entry.author == viewer.user}

            def is_news(entry: Entry) -> bool:
                in_sight = session_id and entry.session_id == session_id and entry.time > compacted
                text = comparable(entry.content)
                return not (entry.id in ids or in_sight or text in texts or text in said)

            def is_match(entry: Entry) -> bool:
                return is_news(entry) and not entry.is_work

            lasting = [space.id for space in reader.spaces(viewer, turns=False)]
            found = _with_answers(
                reader, bearing_on(reader, reader.spaces(viewer), prompt, _MATCHES, is_match, meaning)
            )
            found = [entry for entry in found if is_match(entry) and not (entry.stale and entry.kind == TURN)]
            standing = _rules(reader, lasting)
            if not prompt:
                # Rules that find no room come with the first prompt, which this would not.
                standing[:0] = reminding.where_work_stood(reader, viewer, session_id)
                standing += reminding.commands(reader, viewer)
                standing += personas(reader, viewer)
                standing += reader.live(lasting, [SUMMARY], entries.c.scope == PROJECT, limit=_RECENT_SUMMARIES)
            return _each_once([*found, *reader.with_links(list(filter(is_news, standing)))])

    def reminders(
        self, viewer: Viewer, cues: Sequence[str], files: Sequence[str], names: Sequence[str], shown: set[int]
    ) -> list[Entry]:
        with self._store.reading() as reader:
            found = reminding.fix_for(reader, viewer, cues) if cues else []
            found += reminding.notes_on(reader, viewer, files, names) if files or names else []
            return reminding.news(reader, found, shown)

    def bearing_on(self, viewer: Viewer, task: str, files: Sequence[str]) -> list[Entry]:
        """Lasting entries that match a task or are about its files, then the rules."""
        from .ranking import bearing_on

        meaning = self._upkeep.meaning_for(viewer, wait=False)
        with self._store.reading() as reader:
            spaces = reader.spaces(viewer, turns=False)
            if not spaces:
                return []
            ids = [space.id for space in spaces]
            found = bearing_on(reader, spaces, task, _MATCHES, lambda entry: not entry.is_work, meaning)
            about = reader.holding(ids, [terms.file_label(path) for path in files[:50]], _STANDING)
            found += [entry for entry in about if entry.project in viewer.projects][:_MATCHES]
            return _each_once([*found, *_rules(reader, ids)])


def _with_answers(reader: Reader, found: list[Entry]) -> list[Entry]:
    """An earlier question is of little use without what was said to it."""
    questions = [entry.slot for entry in found if entry.role == "user" and entry.content.endswith(("?", "\uff1f"))]
    answers = reader.select(entries.c.slot.in_([slot + 1 for slot in questions]), entries.c.role == "assistant")
    by_question = {answer.slot - 1: [answer] for answer in reader.with_links(answers) if not answer.superseded}
    return [each for entry in found for each in (entry, *by_question.get(entry.slot, ()))]


def _rules(reader: Reader, spaces: list[int]) -> list[Entry]:
    """Those that someone saved before those that were learned, and the project's own first."""
    found = reader.live(spaces, RULES, limit=_STANDING) + reader.live(spaces, [FACT], limit=_STANDING)
    return sorted((entry for entry in found if entry.is_rule), key=lambda e: (e.kind == FACT, not e.home[1]))


def _each_once(found: list[Entry]) -> list[Entry]:
    texts: dict[str, Entry] = {}
    for entry in found:
        texts.setdefault(comparable(entry.content), entry)
    return list(texts.values())
