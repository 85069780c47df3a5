"""MemoryService: converts requests for the engines, and their answers back."""

import functools
from typing import Any

from backstay.common import recalling
from backstay.common.memories import check_files
from backstay.common.words import keywords
from backstay_proto.v1 import memory_pb2 as pb
from backstay_proto.v1 import vault_pb2

from ..runtime import calls
from ..runtime.snapshots import Snapshots
from ..runtime.wire import message_from, tree_from
from . import intake, modes, observing, rules, views
from .archive import StoreArchive
from .briefing import Briefer
from .entry import PROJECT, SUMMARY, TURN, USER, Entry, Viewer, utc
from .finding import Finder, scenario_path
from .keeping import RULES_HEADING, Keeper, scope_for, summary_text
from .learning.chat import chat
from .learning.learner import Learner
from .saving import Edit, Saved
from .settings import MemorySettings
from .store import Store
from .upkeep import Upkeep
from .vault import engine as vault

_RECALL_SECONDS = 90


def _viewer(request: Any) -> Viewer:
    folder = getattr(request, "cwd", "")
    keys = request.projects
    if folder and not keys:
        keys = [f"path:{folder.rstrip('/')}"]
    return Viewer(calls.current().user, tuple(map(intake.project_key, keys[:10])))


def _results(found: list[Entry], viewer: Viewer, query: str = "") -> pb.MemoryResults:
    note = "The query has no word to search for." if query and not keywords(query) else None
    return pb.MemoryResults(results=views.results(found, viewer, query), note=note)


def _entry(memory: pb.Memory) -> Entry:
    kind = memory.kind or "memory"
    entry = Entry(calls.current().user, memory.content, kind, scope_for(memory.scope, kind), memory.source or "import")
    for name in ("project", "time", "session_id", "role", "name", "topic", "superseded", "expires"):
        setattr(entry, name, getattr(memory, name))
    entry.tags, entry.hashes = list(memory.tags), dict(memory.hashes)
    entry.cites, entry.replaces = list(memory.cites), list(memory.replaces)
    entry.outdates, entry.cues = list(memory.outdates), list(memory.cues)
    return entry


def _saved(saved: Saved, viewer: Viewer) -> pb.MemorySaved:
    return message_from(pb.MemorySaved, saved, similar=views.previews(saved.similar, viewer))


class MemoryServicer:
    def __init__(self) -> None:
        settings, store, self._snapshots = MemorySettings.load(), Store(), Snapshots()
        self._store, self._upkeep = store, Upkeep(store, settings)
        self._keeper = Keeper(store, settings)
        self._finder = Finder(store, self._upkeep, settings.memory_max_chars)
        self._briefer = Briefer(store, self._upkeep, settings.memory_max_chars)
        self._learner = Learner(store, settings)
        self._vaults = vault.Vaults(self._snapshots)

    def capture(self, request: pb.CaptureRequest) -> pb.MemoryStored:
        viewer = _viewer(request)
        place = (TURN, PROJECT if viewer.project else USER, request.host or "capture", viewer.project)
        turns = [
            Entry(
                viewer.user, message.content, *place, message.timestamp, request.session_id, message.role, message.name
            )
            for message in request.messages
        ]
        stored = self._keeper.capture(turns, dict(request.hashes), by_hook=bool(request.host))
        return message_from(pb.MemoryStored, stored)

    def restore(self, request: pb.MemoryRestoreRequest) -> pb.MemoryStored:
        given = list(map(_entry, request.entries))
        stored = self._keeper.restore(
            given, learn=request.learn, skip_forgotten=request.skip_forgotten, dry_run=request.dry_run
        )
        return message_from(pb.MemoryStored, stored)

    def remember(self, request: pb.RememberRequest) -> pb.MemorySaved:
        viewer = _viewer(request)
        entry = Entry(viewer.user, request.content, request.kind, request.scope, request.source, viewer.project)
        entry.tags, entry.hashes, entry.expires = list(request.tags), dict(request.hashes), request.expires
        entry.replaces = [request.replaces] if request.replaces else []
        return _saved(self._keeper.remember(entry, viewer), viewer)

    def edit(self, request: pb.MemoryEditRequest) -> pb.MemorySaved:
        viewer, scope = _viewer(request), scope_for(request.scope, "") if request.scope else ""
        edit = Edit(
            request.content,
            request.kind,
            scope,
            request.expires,
            request.replaces,
            request.confirm,
            dict(request.hashes),
        )
        return _saved(self._keeper.edit(viewer, request.id, edit), viewer)

    def remember_summary(self, request: pb.RememberSummaryRequest) -> pb.MemorySaved:
        sections = {
            "Decisions": request.decisions,
            RULES_HEADING: request.rules_learned,
            "Files": request.files_touched,
            "Open questions": request.open_questions,
            "Keywords": request.keywords,
        }
        viewer, text = _viewer(request), summary_text(request.goal, request.outcome, sections)
        source = f"summary of turn {request.turn_id}" if request.turn_id else "summary"
        entry = Entry(viewer.user, text, SUMMARY, PROJECT if viewer.project else USER, source, viewer.project)
        entry.session_id, entry.tags, entry.hashes = request.session_id, list(request.tags), dict(request.hashes)
        return _saved(self._keeper.remember(entry, viewer), viewer)

    def write_persona(self, request: pb.WritePersonaRequest) -> pb.MemorySaved:
        return message_from(pb.MemorySaved, self._keeper.write_persona(calls.current().user, request.content))

    def forget(self, request: pb.MemoryId) -> pb.MemoryForgotten:
        return message_from(pb.MemoryForgotten, self._keeper.forget(_viewer(request), request.id))

    def search(self, request: pb.MemoryQuery | pb.FactQuery, **among: Any) -> pb.MemoryResults:
        viewer = _viewer(request)
        reply = _results(self._finder.search(viewer, request.query, request.limit, **among), viewer, request.query)
        if mode := modes.of_search(self._upkeep, viewer, request.query):
            reply.MergeFrom(pb.MemoryResults(mode=mode.name, mode_note=mode.note))
        return reply

    def search_chats(self, request: pb.MemoryQuery) -> pb.MemoryResults:
        return self.search(request, all_projects=True)

    def search_conversations(self, request: pb.MemoryQuery) -> pb.MemoryResults:
        return self.search(request, turns=True)

    def search_facts(self, request: pb.FactQuery) -> pb.MemoryResults:
        found = self.search(request, turns=False, label=request.type)
        if not (found.results or found.note):
            found.MergeFrom(pb.MemoryResults(note=self._learner.hindrance()))
        return found

    def recall_layers(self, request: pb.MemoryQuery) -> pb.MemoryLayers:
        found, viewer = self.search(request), _viewer(request)
        topics = {(memory.scope, memory.topic) for memory in found.results}
        paths = [scenario_path(each) for each in self._finder.scenarios(viewer) if (each.scope, each.topic) in topics]
        persona = "\n\n".join(each.content for each in self._finder.personas(viewer))
        return pb.MemoryLayers(results=found.results, scenarios=paths, persona=persona, note=found.note or None)

    def recall(self, request: pb.RecallRequest) -> pb.RecallAnswer:
        fields = ("id", "content", "source", "time", "role", "session_id")
        history = [{name: getattr(sent, name) for name in fields} for sent in request.history[: recalling.RESULTS]]
        archive, endpoint = StoreArchive(self._finder, _viewer(request), history), self._learner.endpoint()
        model = functools.partial(chat, endpoint) if endpoint else None
        seconds = min(_RECALL_SECONDS, calls.current().remaining())
        return pb.RecallAnswer(**recalling.recall(request.query, archive, model, seconds))

    def show(self, request: pb.MemoryId) -> pb.MemoryOrigin:
        viewer = _viewer(request)
        related = dict(vars(self._finder.origin(viewer.user, request.id)))
        entry = views.whole(related.pop("entry"), viewer)
        return pb.MemoryOrigin(entry=entry, **{name: views.results(found, viewer) for name, found in related.items()})

    def list_entries(self, request: pb.MemoryListRequest) -> pb.MemoryResults:
        viewer = _viewer(request)
        if request.export:
            own = self._finder.export(viewer.user, request.limit, request.after)
            return pb.MemoryResults(results=map(views.exported, own))
        found = self._finder.newest(
            viewer, request.kind, request.limit, request.after, all_projects=request.all_projects, stale=request.stale
        )
        return _results(found, viewer)

    def brief(self, request: pb.MemoryBriefRequest) -> pb.MemoryResults:
        viewer, compacted = _viewer(request), utc(request.compacted) if request.compacted else ""
        found = self._briefer.brief(viewer, request.prompt, request.session_id, compacted, set(request.shown))
        return _results(found, viewer, request.prompt)

    def remind(self, request: pb.RemindRequest) -> pb.MemoryResults:
        viewer, asked = _viewer(request), (request.cues, request.files, request.definitions)
        cues, files, names = ([text[: intake.LABEL_CHARS] for text in texts] for texts in asked)
        return _results(self._briefer.reminders(viewer, cues, files, names, set(request.shown)), viewer)

    def observe(self, request: pb.ObserveRequest) -> pb.MemoryStored:
        turn = observing.Turn(
            *(request.host[:100], request.session_id, request.turn, request.began, request.time),
            files=list(request.files),
            definitions=list(request.definitions),
            runs=[observing.Run(r.command, r.outcome[:20], r.error, r.purpose, r.operands) for r in request.commands],
            verdict=request.verdict,
            fixes=[
                observing.Fix(f.command, f.error, list(f.cues), list(f.between), list(f.changes), f.passed_as)
                for f in request.fixes
            ],
            share=request.share,
        )
        ids = observing.observe(self._store, _viewer(request), turn)
        return pb.MemoryStored(stored=len(ids), ids=ids)

    def bearing_on(self, request: pb.MemoryTaskRequest) -> pb.MemoryResults:
        viewer = _viewer(request)
        found = views.results(self._briefer.bearing_on(viewer, request.task, request.files), viewer, request.task)
        manifest = self._snapshots.manifest(request.tree.snapshot) if any("hashes" in each for each in found) else {}
        return pb.MemoryResults(results=[check_files(memory, manifest.get) for memory in found])

    def propose_skill(self, request: pb.ProposeSkillRequest) -> pb.SkillDraft:
        candidates = self._finder.rule_candidates(_viewer(request), request.query)
        draft = rules.draft(candidates, request.name, request.description, request.query, request.limit)
        return message_from(pb.SkillDraft, draft)

    def list_scenarios(self, request: pb.MemoryPlace) -> pb.Scenarios:
        found = [
            message_from(pb.Scenario, each, path=scenario_path(each), content=each.content.partition("\n")[0])
            for each in self._finder.scenarios(_viewer(request))
        ]
        return pb.Scenarios(results=found, note=None if found else self._learner.hindrance())

    def read_scenario(self, request: pb.ReadScenarioRequest) -> pb.Scenario:
        scenario = self._finder.scenario(_viewer(request), request.path)
        return message_from(pb.Scenario, scenario, path=scenario_path(scenario))

    def read_persona(self, request: pb.ReadPersonaRequest) -> pb.Persona:
        texts = [persona.content for persona in self._finder.personas(Viewer(calls.current().user))]
        if not texts:
            return pb.Persona(note=self._learner.hindrance())
        return pb.Persona(content=texts[0], learned=texts[1] if texts[1:] else None)

    def status(self, request: pb.MemoryPlace) -> pb.MemoryStatus:
        viewer, endpoint = _viewer(request), self._learner.endpoint()
        by_kind, by_project, pending = self._finder.counts(viewer)
        mode = modes.of_store(self._store, self._upkeep, viewer)
        learning = "failing" if self._learner.problem else "on"
        return pb.MemoryStatus(
            total_entries=sum(by_kind.values()),
            by_kind=by_kind,
            by_project=by_project,
            mode=mode.name,
            mode_note=mode.note,
            vectors_pending=mode.vectors_pending,
            project=viewer.project,
            learning=learning if endpoint else "off",
            model=str(endpoint) if endpoint else None,
            pending=pending,
            note=self._learner.hindrance(),
        )

    def search_vault(self, request: vault_pb2.VaultQuery) -> vault_pb2.VaultHits:
        hits = self._vaults.index(tree_from(request.tree)).search(request.query, request.limit)
        return vault_pb2.VaultHits(results=[message_from(vault_pb2.VaultHits.Hit, hit) for hit in hits])

    def get_note(self, request: vault_pb2.NoteRequest) -> vault_pb2.Note:
        index = self._vaults.index(tree_from(request.tree))
        return message_from(vault_pb2.Note, vault.read(index, request.title, request.offset))

    def get_notes(self, request: vault_pb2.NotesRequest) -> vault_pb2.Notes:
        notes, missing = vault.read_many(self._vaults.index(tree_from(request.tree)), request.titles)
        return vault_pb2.Notes(results=[message_from(vault_pb2.Note, note) for note in notes], missing=missing)

    def describe_vault(self, request: vault_pb2.VaultRequest) -> vault_pb2.VaultStatus:
        return message_from(vault_pb2.VaultStatus, self._vaults.status(tree_from(request.tree)))

    def reindex_vault(self, request: vault_pb2.VaultRequest) -> vault_pb2.VaultStatus:
        return message_from(vault_pb2.VaultStatus, self._vaults.status(tree_from(request.tree), afresh=True))

    def standup(self, request: vault_pb2.VaultRequest) -> vault_pb2.VaultBriefing:
        return vault_pb2.VaultBriefing(text=vault.standup(self._vaults.index(tree_from(request.tree))))
