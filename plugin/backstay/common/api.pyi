# Generated from the .proto files by `make generate`.

from typing import Any, Required, TypedDict

from .signature import Signature

class AdviceRequest(TypedDict, total=False):
    focus: str
    preset: str

class AdviceResponse(TypedDict, total=False):
    advice: str
    advisor: str
    preset: str

class AnalyzeRequest(TypedDict, total=False):
    type: str
    symbol: str
    repo: str

class AnchoringRequest(TypedDict, total=False):
    ...

class AnchoringResponse(TypedDict, total=False):
    enabled: bool
    first_tools: list[str]
    promoted: bool
    note: str

class Answer(TypedDict, total=False):
    symbol: str
    results: list[Row]
    total: int
    candidates: list[Row]
    note: str
    snapshot: str

class ArchiveRequest(TypedDict, total=False):
    origin: Origin
    change: Required[str]

class ArchivedChange(TypedDict, total=False):
    change: str
    added: int
    modified: int
    removed: int
    specs: list[SpecReport]

class Artifact(TypedDict, total=False):
    name: Required[str]
    text: str
    base64: str

class ArtifactContent(TypedDict, total=False):
    text: str
    base64: str
    bytes: int
    note: str
    untrusted: str

class ArtifactInfo(TypedDict, total=False):
    name: str
    bytes: int

class Assignment(TypedDict, total=False):
    task_id: str
    fence: int
    sender: str
    message: str
    coding: bool
    projects: list[str]
    commit: str
    metadata: dict[str, Any]
    earlier: list[AssignmentEarlier]

class AssignmentEarlier(TypedDict, total=False):
    task_id: str
    title: str
    result: str
    has_patch: bool

class Auction(TypedDict, total=False):
    task_id: str
    winner: str
    assigned: bool
    bids: list[AuctionBid]
    asleep: list[str]

class AuctionBid(TypedDict, total=False):
    agent: str
    available: bool
    matching_skills: int
    success_rate: float
    estimated_minutes: float

class AutoFixRequest(TypedDict, total=False):
    filepath: Required[str]
    diagnostic_index: int

class Autonomy(TypedDict, total=False):
    level: str
    needs_person: bool
    rule: str
    note: str

class AutonomyRequest(TypedDict, total=False):
    action: Required[str]
    agent: str

class BidRequest(TypedDict, total=False):
    origin: Origin
    task_id: Required[str]
    title: str
    description: str
    skills: list[str]
    bids: list[dict[str, Any]]
    assign_winner: bool

class Board(TypedDict, total=False):
    counts: dict[str, int]
    tasks: list[TaskRow]
    projects: list[str]

class BoardRequest(TypedDict, total=False):
    origin: Origin
    all_projects: bool
    limit: int
    column: str
    offset: int
    details: bool

class BrowserStatus(TypedDict, total=False):
    running: bool
    tabs: list[BrowserStatusTab]
    note: str

class BrowserStatusRequest(TypedDict, total=False):
    conversation: str

class BrowserStatusTab(TypedDict, total=False):
    target_id: str
    url: str

class CallChainRequest(TypedDict, total=False):
    symbol: Required[str]
    to: str
    depth: int
    repo: str

class CallToolRequest(TypedDict, total=False):
    name: Required[str]
    arguments: dict[str, Any]

class CallersResponse(TypedDict, total=False):
    symbol: str
    results: list[Row]
    total: int
    indirect: list[Row]
    candidates: list[Row]
    note: str
    snapshot: str
    undecided: list[Row]

class CancelResponse(TypedDict, total=False):
    cancelled: bool

class CaptureRequest(TypedDict, total=False):
    projects: list[str]
    hashes: dict[str, str]
    host: str
    messages: Required[list[CaptureRequestMessage]]
    session_id: str
    cwd: str

class CaptureRequestMessage(TypedDict, total=False):
    role: Required[str]
    content: Required[str]
    name: str
    timestamp: str

class CategoriesResponse(TypedDict, total=False):
    categories: dict[str, int]

class CheckChangeRequest(TypedDict, total=False):
    patch: str
    baseline: str
    repo: str
    full: bool
    hints: TestHints

class CheckChangeResponse(TypedDict, total=False):
    verdict: str
    reason: str
    new_problems: list[Problem]
    unchecked: list[CheckChangeResponseUnchecked]
    changed_files: list[str]
    changed_symbols: list[Row]
    callers: list[Row]
    tests: list[Row]
    test_command: str
    snapshot: str
    baseline: str
    advisories: list[Problem]
    checkers: list[str]
    notes: list[str]
    left_out: str
    unresolved_imports: list[str]
    tests_chosen: str

class CheckChangeResponseUnchecked(TypedDict, total=False):
    file_path: str
    reason: str

class ChooseTestsRequest(TypedDict, total=False):
    baseline: str
    repo: str
    also_changed: list[str]
    hints: TestHints

class ChooseTestsResponse(TypedDict, total=False):
    tests: list[Row]
    changed_files: list[str]
    untested: list[str]
    chosen_by: str
    withheld: str
    snapshot: str
    baseline: str

class ClaimRequest(TypedDict, total=False):
    origin: Origin
    issue_id: Required[str]
    agent_id: str
    lease_seconds: float

class ClaudeFact(TypedDict, total=False):
    name: str
    description: str
    type: str
    indexed: bool
    body: str

class ClaudeFacts(TypedDict, total=False):
    results: list[ClaudeFact]

class ClaudePlace(TypedDict, total=False):
    cwd: str
    claude_dir: str

class ClaudeReadRequest(TypedDict, total=False):
    name: Required[str]
    cwd: str
    claude_dir: str

class ClaudeWriteRequest(TypedDict, total=False):
    name: Required[str]
    body: Required[str]
    description: str
    type: str
    cwd: str
    claude_dir: str

class ClickRequest(TypedDict, total=False):
    conversation: str
    element: Required[str]
    target_id: str

class CloseRequest(TypedDict, total=False):
    conversation: str
    target_id: str

class CodeContextRequest(TypedDict, total=False):
    task: str
    token_budget: int
    repo: str
    projects: list[str]
    history: TaskHistory

class CodeHistoryRequest(TypedDict, total=False):
    symbol: str
    file_path: str
    start_line: int
    end_line: int
    limit: int
    repo: str

class CodeHistoryResponse(TypedDict, total=False):
    file_path: str
    commits: list[HistoryCommit]
    changes_with: list[HistoryCompanion]
    note: str

class CodePatternRequest(TypedDict, total=False):
    pattern: Required[str]
    language: str
    rewrite: str
    filter_paths: list[str]
    limit: int
    repo: str

class CodePatternResponse(TypedDict, total=False):
    results: list[CodePatternResponseMatch]
    total: int
    patch: str
    verdict: str
    reason: str
    new_problems: list[Problem]
    note: str
    snapshot: str

class CodePatternResponseMatch(TypedDict, total=False):
    file_path: str
    line: int
    end_line: int
    text: str

class CommunityRequest(TypedDict, total=False):
    community_id: int
    limit: int
    repo: str

class CompletionsResponse(TypedDict, total=False):
    total: int
    results: list[CompletionsResponseCompletion]
    snapshot: str

class CompletionsResponseCompletion(TypedDict, total=False):
    label: str
    kind: str
    detail: str

class ComplexityRequest(TypedDict, total=False):
    symbol: str
    filter_paths: list[str]
    limit: int
    repo: str

class CompressRequest(TypedDict, total=False):
    text: Required[str]
    command: str
    exit_code: int
    cwd: str
    session: str
    max_output_chars: int
    keep: bool

class CompressResponse(TypedDict, total=False):
    text: str
    hash: str
    note: str

class ContextResponse(TypedDict, total=False):
    text: str
    files: list[str]
    note: str
    snapshot: str
    symbols: list[ContextResponseDefinition]
    reranker: str

class ContextResponseDefinition(TypedDict, total=False):
    name: str
    file_path: str
    start_line: int
    end_line: int

class Correction(TypedDict, total=False):
    note: str

class CorrectionRequest(TypedDict, total=False):
    task_type: Required[str]
    wrong_target: Required[str]
    correct_target: Required[str]
    note: str

class CrossChange(TypedDict, total=False):
    path: str
    changed: bool
    note: str

class CrossEntries(TypedDict, total=False):
    results: list[CrossEntriesEntry]

class CrossEntriesEntry(TypedDict, total=False):
    store: str
    path: str
    name: str
    body: str

class CrossForgetRequest(TypedDict, total=False):
    name: Required[str]
    store: str
    file: str
    confirm: bool
    cwd: str
    hermes_dir: str
    claude_dir: str

class CrossPlaces(TypedDict, total=False):
    cwd: str
    hermes_dir: str
    claude_dir: str

class CrossQuery(TypedDict, total=False):
    query: Required[str]
    limit: int
    cwd: str
    hermes_dir: str
    claude_dir: str

class CrossStatus(TypedDict, total=False):
    hermes_dir: str
    hermes_files: list[CrossStatusFile]
    claude_dir: str
    claude_facts: int
    note: str

class CrossStatusFile(TypedDict, total=False):
    file: str
    entries: int
    characters: int
    limit: int

class CrossSync(TypedDict, total=False):
    dry_run: bool
    to_hermes: list[str]
    to_claude: list[str]
    not_copied: list[CrossSyncSkipped]

class CrossSyncRequest(TypedDict, total=False):
    dry_run: bool
    confirm: bool
    cwd: str
    hermes_dir: str
    claude_dir: str

class CrossSyncSkipped(TypedDict, total=False):
    name: str
    reason: str

class CypherRequest(TypedDict, total=False):
    query: Required[str]
    repo: str

class CypherResponse(TypedDict, total=False):
    results: list[dict[str, Any]]
    note: str
    snapshot: str

class DecomposeRequest(TypedDict, total=False):
    origin: Origin
    task_description: Required[str]
    steps: list[PlanStep]
    dispatch: bool

class DefinitionResponse(TypedDict, total=False):
    results: list[Location]
    note: str
    snapshot: str

class DepartmentRequest(TypedDict, total=False):
    department: Required[str]

class DiagnosticsRequest(TypedDict, total=False):
    filepath: Required[str]
    content: str

class DiagnosticsResponse(TypedDict, total=False):
    summary: dict[str, int]
    diagnostics: list[Problem]
    unresolved_imports: list[str]
    snapshot: str
    note: str

class Diagram(TypedDict, total=False):
    title: str
    nodes: list[Row]
    links: list[DiagramLink]
    note: str
    snapshot: str

class DiagramLink(TypedDict, total=False):
    source: int
    target: int
    weight: int

class DiscoverRequest(TypedDict, total=False):
    skill: Required[str]
    tags: dict[str, Any]
    limit: int
    include_skills: bool

class DistillerChecks(TypedDict, total=False):
    ok: bool
    checks: list[DistillerChecksCheck]

class DistillerChecksCheck(TypedDict, total=False):
    name: str
    ok: bool
    detail: str

class DistillerDoctorRequest(TypedDict, total=False):
    fix: bool

class DistillerStatus(TypedDict, total=False):
    enabled: bool
    service: str
    version: str
    config_path: str
    config: dict[str, Any]
    problems: list[str]

class DistillerStatusRequest(TypedDict, total=False):
    ...

class DshAnswer(TypedDict, total=False):
    session_id: str
    status: str
    attempts: int
    untrusted: str
    text: str

class DshBootstrapRequest(TypedDict, total=False):
    force: bool
    dsh_home: str

class DshEvents(TypedDict, total=False):
    events: list[DshEventsEvent]
    total: int
    next_offset: int
    untrusted: str

class DshEventsEvent(TypedDict, total=False):
    seq: int
    type: str
    time: str
    data: str

class DshEventsRequest(TypedDict, total=False):
    session_id: Required[str]
    limit: int
    offset: int
    dsh_home: str

class DshExport(TypedDict, total=False):
    exported: int
    total: int
    path: str
    untrusted: str
    text: str

class DshExportRequest(TypedDict, total=False):
    session_id: Required[str]
    max_events: int
    full_data: bool
    dsh_home: str

class DshHomeRequest(TypedDict, total=False):
    dsh_home: str

class DshLineage(TypedDict, total=False):
    session: DshSession
    ancestors: list[DshSession]
    children: list[DshSession]

class DshRunRequest(TypedDict, total=False):
    task: Required[str]
    timeout: int
    retries: int
    dsh_home: str
    cwd: str

class DshSession(TypedDict, total=False):
    session_id: str
    created_at: str
    status: str
    task: str
    cwd: str
    parent_session: str

class DshSessionRequest(TypedDict, total=False):
    session_id: Required[str]
    dsh_home: str

class DshSessions(TypedDict, total=False):
    results: list[DshSession]
    total: int

class DshSessionsRequest(TypedDict, total=False):
    limit: int
    dsh_home: str

class DshStatus(TypedDict, total=False):
    installed: bool
    version: str
    model: str
    base_url: str
    api_key_set: bool
    dsh_home: str
    sessions: int
    note: str

class EditSymbolRequest(TypedDict, total=False):
    symbol: Required[str]
    action: Required[str]
    text: str
    line: int
    repo: str

class EditSymbolResponse(TypedDict, total=False):
    file_path: str
    patch: str
    verdict: str
    reason: str
    new_problems: list[Problem]
    absolute_path: str

class EnginesRequest(TypedDict, total=False):
    category: str

class EnginesResponse(TypedDict, total=False):
    engines: list[EnginesResponseEngine]

class EnginesResponseEngine(TypedDict, total=False):
    name: str
    categories: list[str]
    state: str
    queries: int
    results: int
    last_failure: str

class EscalateRequest(TypedDict, total=False):
    origin: Origin
    task_description: str
    task_id: str
    reason: Required[str]

class Explanation(TypedDict, total=False):
    name: str
    kind: str
    file_path: str
    line: int
    end_line: int
    signature: str
    snippet: str
    members: list[Row]
    incoming: list[Row]
    outgoing: list[Row]
    candidates: list[Row]
    note: str
    snapshot: str
    overloads: list[Row]

class ExportSpecsRequest(TypedDict, total=False):
    origin: Origin
    spec: str

class ExportedSpecs(TypedDict, total=False):
    files: dict[str, str]

class FactQuery(TypedDict, total=False):
    projects: list[str]
    cwd: str
    query: Required[str]
    limit: int
    type: str

class FibersRequest(TypedDict, total=False):
    action: Required[str]
    fiber_id: str
    operations: list[FibersRequestJob]
    timeout_ms: float

class FibersRequestJob(TypedDict, total=False):
    name: str
    command: Required[str]

class FibersResponse(TypedDict, total=False):
    success: bool
    fibers: list[FibersResponseFiber]

class FibersResponseFiber(TypedDict, total=False):
    fiber_id: str
    name: str
    status: str
    output: Any
    error: dict[str, Any]
    truncated: bool

class FilesRequest(TypedDict, total=False):
    filter_paths: list[str]
    limit: int
    repo: str

class FindRelatedRequest(TypedDict, total=False):
    file_path: Required[str]
    line: Required[int]
    repo: str
    top_k: int
    max_snippet_lines: int
    filter_languages: list[str]
    filter_paths: list[str]

class FindRequest(TypedDict, total=False):
    query: Required[str]
    limit: int
    repo: str

class FindToolsRequest(TypedDict, total=False):
    query: str

class FindToolsResponse(TypedDict, total=False):
    results: list[dict[str, Any]]
    toolsets: dict[str, Any]
    note: str

class FinishRequest(TypedDict, total=False):
    task_id: Required[str]
    fence: Required[int]
    outcome: str
    result: str
    artifacts: list[Artifact]
    verdict: str

class GithubSyncRequest(TypedDict, total=False):
    direction: Required[str]
    repo: Required[str]
    issue_id: str
    max_issues: int
    token: str

class GithubSyncResponse(TypedDict, total=False):
    pushed: list[str]
    pulled: list[str]
    conflicts: list[str]
    note: str

class GraphRequest(TypedDict, total=False):
    repo: str

class GraphStats(TypedDict, total=False):
    files: int
    nodes: int
    edges: int
    languages: dict[str, int]
    relations: dict[str, int]
    confidence: dict[str, int]
    communities: int
    problems: list[Row]
    note: str
    snapshot: str

class HeartbeatRequest(TypedDict, total=False):
    origin: Origin
    agent_id: str
    issue_id: str
    fence: int

class HermesAddRequest(TypedDict, total=False):
    body: Required[str]
    file: str
    tags: list[str]
    hermes_dir: str

class HermesPlace(TypedDict, total=False):
    hermes_dir: str

class HistoryCommit(TypedDict, total=False):
    id: str
    date: str
    author: str
    subject: str
    body: str

class HistoryCompanion(TypedDict, total=False):
    file_path: str
    commits: int
    of: int

class HoverResponse(TypedDict, total=False):
    contents: str
    snapshot: str

class HtmlRequest(TypedDict, total=False):
    conversation: str
    target_id: str
    max_chars: int

class HubsRequest(TypedDict, total=False):
    top_n: int
    repo: str

class ImpactRequest(TypedDict, total=False):
    symbol: Required[str]
    depth: int
    limit: int
    repo: str

class ImportStoreRequest(TypedDict, total=False):
    origin: Origin
    issues: list[ImportStoreRequestOldIssue]
    specs: list[ImportStoreRequestOldSpec]
    dry_run: bool

class ImportStoreRequestOldIssue(TypedDict, total=False):
    id: Required[str]
    key: Required[str]
    title: Required[str]
    description: str
    type: str
    priority: int
    status: str
    assignee: str
    created_at: float
    depends_on: list[str]

class ImportStoreRequestOldSpec(TypedDict, total=False):
    name: Required[str]
    overview: str
    requirements: list[str]
    scenarios: list[str]
    epic: str

class ImportedStore(TypedDict, total=False):
    issues: int
    specs: int
    skipped: int
    ids: dict[str, str]
    notes: list[str]

class InboxRequest(TypedDict, total=False):
    origin: Origin
    limit: int
    agent: str

class IndexRequest(TypedDict, total=False):
    repo: str

class IndexStats(TypedDict, total=False):
    files: int
    chunks: int
    languages: dict[str, int]
    mode: str
    snapshot: str

class InitRequest(TypedDict, total=False):
    origin: Origin
    proposal: str
    overview: str

class InspectEffectsRequest(TypedDict, total=False):
    target: str

class InspectEffectsResponse(TypedDict, total=False):
    services: list[NamedService]
    fibers: list[FibersResponseFiber]
    operations: dict[str, str]
    tools: list[str]
    errors: dict[str, str]
    operation: dict[str, Any]

class IssueLink(TypedDict, total=False):
    issue_id: str
    number: int
    local: SyncedFields
    agreed: SyncedFields
    marker: str

class IssueLinks(TypedDict, total=False):
    links: list[IssueLink]

class LaunchRequest(TypedDict, total=False):
    conversation: str
    fingerprint: str
    proxy: str

class LinkRequest(TypedDict, total=False):
    origin: Origin
    repo: Required[str]
    link: Required[IssueLink]

class LinksRequest(TypedDict, total=False):
    origin: Origin
    repo: Required[str]
    after: str

class ListPeersRequest(TypedDict, total=False):
    ...

class ListTasksRequest(TypedDict, total=False):
    origin: Origin
    limit: int
    include_completed: bool
    status: str
    assignee: str
    sent: bool

class LocateSymbolRequest(TypedDict, total=False):
    symbol: Required[str]
    line: int
    repo: str

class Location(TypedDict, total=False):
    file_path: str
    line: int
    column: int
    text: str
    origin: str

class Memory(TypedDict, total=False):
    id: int
    content: Required[str]
    kind: str
    scope: str
    source: str
    time: str
    project: str
    session_id: str
    role: str
    name: str
    topic: str
    tags: list[str]
    files: dict[str, str]
    hashes: dict[str, str]
    stale: str
    superseded: bool
    cites: list[int]
    replaces: list[int]
    truncated: bool
    by_context: bool
    by_meaning: bool
    expires: str
    outdates: list[int]
    cues: list[str]

class MemoryBriefRequest(TypedDict, total=False):
    projects: list[str]
    cwd: str
    prompt: str
    session_id: str
    compacted: str
    shown: list[int]

class MemoryEditRequest(TypedDict, total=False):
    projects: list[str]
    hashes: dict[str, str]
    id: Required[int]
    content: str
    kind: str
    scope: str
    expires: str
    replaces: int
    confirm: bool
    cwd: str

class MemoryForgotten(TypedDict, total=False):
    id: int
    derived: list[int]
    note: str

class MemoryId(TypedDict, total=False):
    projects: list[str]
    id: Required[int]

class MemoryLayers(TypedDict, total=False):
    results: list[Memory]
    scenarios: list[str]
    persona: str
    note: str

class MemoryListRequest(TypedDict, total=False):
    projects: list[str]
    cwd: str
    kind: str
    limit: int
    after: int
    all_projects: bool
    export: bool
    stale: bool

class MemoryOrigin(TypedDict, total=False):
    entry: Memory
    sources: list[Memory]
    history: list[Memory]
    replaced_by: list[Memory]
    conversation: list[Memory]

class MemoryPlace(TypedDict, total=False):
    projects: list[str]
    cwd: str

class MemoryQuery(TypedDict, total=False):
    projects: list[str]
    cwd: str
    query: Required[str]
    limit: int

class MemoryRestoreRequest(TypedDict, total=False):
    entries: Required[list[Memory]]
    learn: bool
    skip_forgotten: bool
    dry_run: bool

class MemoryResults(TypedDict, total=False):
    results: list[Memory]
    note: str
    mode: str
    mode_note: str

class MemorySaved(TypedDict, total=False):
    id: int
    created: bool
    scope: str
    merged: list[int]
    similar: list[Memory]
    note: str

class MemoryStatus(TypedDict, total=False):
    total_entries: int
    by_kind: dict[str, int]
    project: str
    learning: str
    model: str
    pending: int
    note: str
    capture: bool
    spooled: int
    dropped: int
    mode: str
    mode_note: str
    vectors_pending: int
    by_project: dict[str, int]
    share: bool

class MemoryStored(TypedDict, total=False):
    stored: int
    skipped: int
    ids: list[int]

class MissingSymbol(TypedDict, total=False):
    symbol: str
    reason: str
    origins: list[str]

class MoaAdvice(TypedDict, total=False):
    recommended: bool
    reason: str
    trigger: str
    preset: str
    next: str

class MoaAdviceRequest(TypedDict, total=False):
    task_text: str
    trigger: str

class MoaPolicy(TypedDict, total=False):
    available: bool
    enabled: bool
    default_preset: str
    presets: list[str]
    triggers: dict[str, str]
    note: str

class MoaPreset(TypedDict, total=False):
    name: str
    enabled: bool
    reference_models: list[str]
    aggregator: str
    fanout: str
    warnings: list[str]

class MoaPresetRequest(TypedDict, total=False):
    preset: Required[str]

class MoaPresets(TypedDict, total=False):
    presets: list[MoaPreset]
    default_preset: str
    note: str

class MoaPresetsRequest(TypedDict, total=False):
    ...

class ModuleDepsRequest(TypedDict, total=False):
    module: str
    repo: str

class NamedService(TypedDict, total=False):
    name: str
    description: str
    deps: list[str]

class NavigateRequest(TypedDict, total=False):
    conversation: str
    url: Required[str]
    target_id: str
    timeout: int

class NewProblemsRequest(TypedDict, total=False):
    baseline: str
    since: str

class NewProblemsResponse(TypedDict, total=False):
    verdict: str
    reason: str
    problems: list[Problem]
    is_partial: bool
    snapshot: str
    baseline: str

class NextTaskRequest(TypedDict, total=False):
    agent: Required[str]
    wait_seconds: float
    lease_seconds: float

class NextTaskResponse(TypedDict, total=False):
    task: Assignment
    retry_after: float

class NodeInfo(TypedDict, total=False):
    profile: str
    peer_id: str
    node_running: bool
    orchestrator: bool
    allow_remote_tasks: bool
    relay: str
    senders: dict[str, str]
    repositories: list[str]
    runner: str
    settings_file: str

class NodeInfoRequest(TypedDict, total=False):
    compact: bool
    profile: str

class NodeRequest(TypedDict, total=False):
    profile: str

class NodeState(TypedDict, total=False):
    profile: str
    running: bool
    pid: int
    log: str
    note: str

class Note(TypedDict, total=False):
    title: str
    file_path: str
    content: str
    aliases: list[str]
    tags: list[str]
    properties: dict[str, str]
    links: list[str]
    backlinks: list[str]
    note: str

class NoteRequest(TypedDict, total=False):
    vault: str
    title: Required[str]
    offset: int

class Notes(TypedDict, total=False):
    results: list[Note]
    missing: dict[str, str]

class NotesRequest(TypedDict, total=False):
    vault: str
    titles: Required[list[str]]

class ObserveRequest(TypedDict, total=False):
    projects: list[str]
    cwd: str
    host: str
    session_id: str
    turn: Required[str]
    began: str
    time: str
    files: list[str]
    definitions: list[str]
    commands: list[ObserveRequestRun]
    verdict: str
    fixes: list[ObserveRequestFix]
    share: bool

class ObserveRequestFix(TypedDict, total=False):
    command: str
    error: str
    cues: list[str]
    between: list[str]
    changes: list[str]
    passed_as: str

class ObserveRequestRun(TypedDict, total=False):
    command: str
    outcome: str
    error: str
    purpose: str
    operands: int

class Origin(TypedDict, total=False):
    projects: list[str]
    agent: str
    parent: str
    commit: str

class PatchResponse(TypedDict, total=False):
    changes: list[str]
    files: list[str]
    patch: str
    note: str
    snapshot: str
    mentions: list[Location]

class PathRequest(TypedDict, total=False):
    source: Required[str]
    target: Required[str]
    max_hops: int
    repo: str

class Peer(TypedDict, total=False):
    peer_id: str
    name: str
    description: str
    online: bool
    disabled: bool
    queued: int
    running: int
    skills: list[str]
    card: dict[str, Any]

class Peers(TypedDict, total=False):
    agents: list[Peer]
    note: str
    total: int

class Persona(TypedDict, total=False):
    content: str
    learned: str
    note: str

class PersonaRequest(TypedDict, total=False):
    name: Required[str]

class PersonaTask(TypedDict, total=False):
    agent: str
    goal: str
    tier: str
    read_only: bool
    next: str

class PersonaTaskRequest(TypedDict, total=False):
    agent: Required[str]
    task: Required[str]

class Personas(TypedDict, total=False):
    agents: list[Specialist]

class PersonasRequest(TypedDict, total=False):
    ...

class PictureRequest(TypedDict, total=False):
    symbol: str
    depth: int
    repo: str

class PinBaselineRequest(TypedDict, total=False):
    name: Required[str]
    start: str
    paths: list[str]

class PinBaselineResponse(TypedDict, total=False):
    baseline: str
    files: int
    snapshot: str

class Plan(TypedDict, total=False):
    task_id: str
    tasks: list[TaskRow]
    note: str
    asleep: list[str]

class PlanRequest(TypedDict, total=False):
    origin: Origin
    proposal: Required[str]

class PlanStep(TypedDict, total=False):
    title: Required[str]
    description: str
    skill: str
    after: list[int]
    coding: bool
    hold: str

class PositionRequest(TypedDict, total=False):
    symbol: str
    filepath: str
    line: int
    character: int

class PrepareResponse(TypedDict, total=False):
    snapshot: str

class ProactiveTaskRequest(TypedDict, total=False):
    origin: Origin
    title: Required[str]
    description: Required[str]
    priority: int
    skills: list[str]
    assigned_to: str
    hold: str

class Problem(TypedDict, total=False):
    file_path: str
    line: int
    column: int
    severity: str
    message: str
    code: str
    source: str

class ProjectRequest(TypedDict, total=False):
    origin: Origin

class ProjectStatus(TypedDict, total=False):
    project: str
    specs: list[str]
    changes: list[str]
    issues: dict[str, int]
    ready: int
    leases: int
    note: str

class ProposeRequest(TypedDict, total=False):
    origin: Origin
    name: Required[str]
    overview: str
    requirements: list[str]
    scenarios: list[str]
    priority: int

class ProposeSkillRequest(TypedDict, total=False):
    projects: list[str]
    cwd: str
    query: str
    name: str
    description: str
    limit: int

class PublishCardRequest(TypedDict, total=False):
    card: Required[dict[str, Any]]

class QueryRequest(TypedDict, total=False):
    question: Required[str]
    depth: int
    token_budget: int
    repo: str

class ReadArtifactRequest(TypedDict, total=False):
    task_id: Required[str]
    name: Required[str]
    offset: int
    full: bool

class ReadPersonaRequest(TypedDict, total=False):
    ...

class ReadRequest(TypedDict, total=False):
    url: Required[str]
    query: str
    page: int
    max_chars: int
    links: bool
    render: str

class ReadResponse(TypedDict, total=False):
    untrusted: str
    title: str
    text: str
    url: str
    page: int
    pages: int
    rendered: bool
    note: str

class ReadScenarioRequest(TypedDict, total=False):
    projects: list[str]
    cwd: str
    path: Required[str]

class ReadSymbolRequest(TypedDict, total=False):
    symbol: str
    symbols: list[str]
    dependency: str
    full: bool
    repo: str

class ReadSymbolResponse(TypedDict, total=False):
    results: list[SymbolSource]
    candidates: list[Row]
    note: str
    snapshot: str
    missing: list[MissingSymbol]
    file_hashes: dict[str, str]

class ReadyIssues(TypedDict, total=False):
    issues: list[TaskRow]
    total: int

class ReadyRequest(TypedDict, total=False):
    origin: Origin
    limit: int

class RecallAnswer(TypedDict, total=False):
    answer: str
    sources: list[RecallSource]
    method: str
    note: str

class RecallRequest(TypedDict, total=False):
    projects: list[str]
    history: list[RecallSource]
    query: Required[str]

class RecallSource(TypedDict, total=False):
    id: str
    content: str
    source: str
    time: str
    role: str
    session_id: str
    stale: str
    files: dict[str, str]
    hashes: dict[str, str]

class ReferencesResponse(TypedDict, total=False):
    total: int
    complete: bool
    results: list[Location]
    possible: list[Location]
    note: str
    snapshot: str

class RegistryRequest(TypedDict, total=False):
    tenant: str
    include_stale: bool
    limit: int
    offset: int

class RememberRequest(TypedDict, total=False):
    projects: list[str]
    hashes: dict[str, str]
    content: Required[str]
    kind: str
    scope: str
    files: list[str]
    replaces: int
    tags: list[str]
    source: str
    cwd: str
    expires: str

class RememberSummaryRequest(TypedDict, total=False):
    projects: list[str]
    hashes: dict[str, str]
    goal: Required[str]
    outcome: str
    decisions: list[str]
    rules_learned: list[str]
    files_touched: list[str]
    open_questions: list[str]
    keywords: list[str]
    tags: list[str]
    session_id: str
    turn_id: str
    cwd: str

class RemindRequest(TypedDict, total=False):
    projects: list[str]
    cwd: str
    cues: list[str]
    files: list[str]
    definitions: list[str]
    shown: list[int]

class RenameRequest(TypedDict, total=False):
    new_name: Required[str]
    symbol: str
    filepath: str
    line: int
    character: int

class Renewal(TypedDict, total=False):
    renewed: list[TaskReceipt]

class RewindRequest(TypedDict, total=False):
    hash: Required[str]
    start_line: int
    end_line: int
    pattern: str
    full: bool

class RewindResponse(TypedDict, total=False):
    text: str
    truncated: bool
    total_lines: int
    note: str

class RouteRequest(TypedDict, total=False):
    origin: Origin
    task_description: str
    target_agent: str
    dependencies: list[str]
    validation: str
    wait_seconds: float
    approved: bool
    coding: bool
    task_id: str
    hold: str

class Row(TypedDict, total=False):
    name: str
    file_path: str
    line: int
    kind: str
    relation: str
    confidence: str
    depth: int
    via: str
    signature: str
    reason: str
    complexity: int
    edges: int
    files: int
    definitions: int
    community_id: int

class RunStepsRequest(TypedDict, total=False):
    steps: Required[list[RunStepsRequestStep]]
    timeout_ms: float
    indirect: bool

class RunStepsRequestStep(TypedDict, total=False):
    operation: Required[str]
    params: dict[str, Any]
    id: str
    retries: int
    quiet: bool

class RunStepsResponse(TypedDict, total=False):
    success: bool
    steps_completed: int
    results: list[RunStepsResponseResult]
    errors: list[dict[str, Any]]

class RunStepsResponseResult(TypedDict, total=False):
    id: str
    operation: str
    output: Any
    truncated: bool

class RunTestsRequest(TypedDict, total=False):
    baseline: str
    budget_seconds: int
    repo: str
    full: bool

class RunTestsResponse(TypedDict, total=False):
    verdict: str
    reason: str
    regressions: list[RunTestsResponseFailure]
    preexisting: list[RunTestsResponseFailure]
    flaky: list[RunTestsResponseFailure]
    ran: int
    not_run: int
    reused: int
    hash: str
    notes: list[str]
    snapshot: str
    baseline: str

class RunTestsResponseFailure(TypedDict, total=False):
    file_path: str
    test: str
    message: str
    frame: str

class Savings(TypedDict, total=False):
    period: str
    commands_processed: int
    rewind_archived: int
    rewind_retrieved: int
    input_bytes: int
    output_bytes: int
    rewound_bytes: int
    bytes_saved: int
    percent_saved: float
    estimated_input_tokens: int
    estimated_output_tokens: int
    estimated_tokens_saved: int
    average_latency_ms: float
    note: str
    days: list[SavingsDay]

class SavingsDay(TypedDict, total=False):
    day: str
    commands_processed: int
    estimated_tokens_saved: int

class SavingsRequest(TypedDict, total=False):
    period: str
    daily: bool

class Scenario(TypedDict, total=False):
    id: int
    path: str
    content: str
    time: str
    cites: list[int]

class Scenarios(TypedDict, total=False):
    results: list[Scenario]
    note: str

class ScreenshotRequest(TypedDict, total=False):
    conversation: str
    target_id: str

class ScreenshotResponse(TypedDict, total=False):
    url: str
    png_base64: str
    path: str

class SearchHit(TypedDict, total=False):
    file_path: str
    start_line: int
    end_line: int
    language: str
    score: float
    snippet: str

class SearchRequest(TypedDict, total=False):
    query: Required[str]
    repo: str
    top_k: int
    max_snippet_lines: int
    filter_languages: list[str]
    filter_paths: list[str]
    content: str
    dependency: str

class SearchResponse(TypedDict, total=False):
    results: list[SearchHit]
    mode: str
    note: str
    snapshot: str

class SearchStatus(TypedDict, total=False):
    mode: str
    model: str
    note: str
    indexes: list[SearchStatusIndex]

class SearchStatusIndex(TypedDict, total=False):
    repository: str
    content: str
    files: int
    chunks: int

class SearchStatusRequest(TypedDict, total=False):
    ...

class SearchWarmUpResponse(TypedDict, total=False):
    snapshot: str

class SendRequest(TypedDict, total=False):
    origin: Origin
    peer_id: str
    skill: str
    message: Required[str]
    context_id: str
    wait_seconds: float
    metadata: dict[str, Any]
    coding: bool
    idempotency_key: str
    priority: int
    depends_on: list[str]
    max_attempts: int

class ServersRequest(TypedDict, total=False):
    action: str

class ServersResponse(TypedDict, total=False):
    languages: list[ServersResponseLanguage]
    running: list[ServersResponseRunning]

class ServersResponseLanguage(TypedDict, total=False):
    language: str
    files: list[str]
    server: str
    installed: bool
    install: str
    status: str

class ServersResponseRunning(TypedDict, total=False):
    server: str
    repository: str
    project: str
    pid: int
    memory_mb: int
    idle_seconds: int

class ServiceGraphRequest(TypedDict, total=False):
    action: Required[str]
    name: str
    description: str
    deps: list[str]

class ServiceGraphResponse(TypedDict, total=False):
    success: bool
    services: list[NamedService]
    errors: list[dict[str, Any]]

class SetAgentRequest(TypedDict, total=False):
    name: Required[str]
    state: Required[str]

class ShellRequest(TypedDict, total=False):
    command: Required[str]
    cwd: str
    timeout_seconds: int

class ShellResponse(TypedDict, total=False):
    text: str
    hash: str
    exit_code: int
    stderr: str
    note: str

class SkillAcquisition(TypedDict, total=False):
    acquisition_id: str
    identifier: str
    state: str
    profile: str
    task_id: str
    path: str
    hash: str
    modified: bool
    nominated: bool
    report: dict[str, Any]
    history: list[str]
    untrusted: str
    text: str

class SkillAcquisitionRequest(TypedDict, total=False):
    acquisition_id: Required[str]

class SkillCleanupRequest(TypedDict, total=False):
    acquisition_id: Required[str]
    reason: Required[str]

class SkillDraft(TypedDict, total=False):
    name: str
    description: str
    rules: list[str]
    text: str
    note: str

class SkillInspectRequest(TypedDict, total=False):
    identifier: Required[str]
    task_id: Required[str]

class SkillInspection(TypedDict, total=False):
    verdict: str
    identifier: str
    inspection_token: str
    hash: str
    files: list[str]
    findings: list[SkillInspectionFinding]

class SkillInspectionFinding(TypedDict, total=False):
    file_path: str
    line: int
    message: str
    blocks: bool

class SkillInstallRequest(TypedDict, total=False):
    inspection_token: Required[str]

class SkillReportRequest(TypedDict, total=False):
    acquisition_id: Required[str]
    outcome: Required[str]
    materiality: Required[list[str]]
    summary: Required[str]
    validation: Required[list[dict[str, Any]]]

class SkillSearchRequest(TypedDict, total=False):
    query: Required[str]
    source: str
    limit: int
    task_id: str

class SkillSources(TypedDict, total=False):
    sources: list[SkillSourcesSource]
    personas: int
    installed: int
    note: str

class SkillSourcesRequest(TypedDict, total=False):
    ...

class SkillSourcesSource(TypedDict, total=False):
    name: str
    location: str
    skills: int
    commit: str
    changed: bool
    problem: str

class SkillWritten(TypedDict, total=False):
    name: str
    path: str

class SourceSkill(TypedDict, total=False):
    identifier: str
    description: str
    nominations: int

class SourceSkillRequest(TypedDict, total=False):
    source: Required[str]
    name: Required[str]

class SourceSkillText(TypedDict, total=False):
    identifier: str
    untrusted: str
    text: str
    note: str

class SourceSkills(TypedDict, total=False):
    results: list[SourceSkill]
    total: int
    note: str

class SourceSkillsRequest(TypedDict, total=False):
    source: str
    limit: int
    offset: int

class SpecReport(TypedDict, total=False):
    spec: str
    valid: bool
    errors: list[str]
    warnings: list[str]
    requirements: list[str]
    issue_id: str

class Specialist(TypedDict, total=False):
    name: str
    department: str
    description: str
    tier: str
    read_only: bool
    skills: list[str]
    aliases: list[str]
    text: str

class StackStatus(TypedDict, total=False):
    ready: bool
    services: dict[str, str]
    version: str
    user: str
    scopes: list[str]
    figures: dict[str, int]

class StackStatusRequest(TypedDict, total=False):
    figures: bool

class StaffChange(TypedDict, total=False):
    name: str
    state: str
    path: str
    note: str

class StaffChanges(TypedDict, total=False):
    results: list[StaffChange]

class StaffCreateRequest(TypedDict, total=False):
    name: Required[str]
    department: str
    skills: list[str]
    description: str

class StaffInstalled(TypedDict, total=False):
    created: list[str]
    updated: list[str]
    unchanged: list[str]
    spared: list[str]
    note: str

class StaffMemberRequest(TypedDict, total=False):
    name: Required[str]

class StaffPruneRequest(TypedDict, total=False):
    name: Required[str]
    force: bool

class StaffResetRequest(TypedDict, total=False):
    ...

class StaffRoster(TypedDict, total=False):
    results: list[StaffRosterMember]
    note: str

class StaffRosterMember(TypedDict, total=False):
    name: str
    state: str
    department: str
    skills: list[str]
    queued: int
    problem: str

class StaffRosterRequest(TypedDict, total=False):
    query: str

class StaffWork(TypedDict, total=False):
    task_id: str
    status: str
    delivery: str
    note: str

class StaffWorkRequest(TypedDict, total=False):
    name: Required[str]
    message: Required[str]

class SymbolPlace(TypedDict, total=False):
    name: str
    file_path: str
    start_line: int
    code_line: int
    end_line: int
    obstacle: str
    uses: list[Row]
    file_hash: str
    encoding: str
    snapshot: str

class SymbolRequest(TypedDict, total=False):
    symbol: Required[str]
    limit: int
    repo: str
    offset: int

class SymbolSource(TypedDict, total=False):
    name: str
    kind: str
    file_path: str
    start_line: int
    end_line: int
    source: str
    is_outline: bool
    dependency: str

class SymbolsRequest(TypedDict, total=False):
    filepath: str
    query: str

class SymbolsResponse(TypedDict, total=False):
    results: list[SymbolsResponseSymbol]
    note: str
    snapshot: str

class SymbolsResponseSymbol(TypedDict, total=False):
    name: str
    kind: str
    file_path: str
    line: int
    end_line: int

class SyncedFields(TypedDict, total=False):
    title: str
    body: str
    closed: bool

class TabState(TypedDict, total=False):
    untrusted: str
    target_id: str
    url: str
    title: str
    status: int
    text: str
    html: str
    note: str

class TabTextRequest(TypedDict, total=False):
    conversation: str
    target_id: str
    max_chars: int

class TaskEvent(TypedDict, total=False):
    time: str
    kind: str
    actor: str
    detail: str

class TaskHistory(TypedDict, total=False):
    similar: dict[str, float]
    changes: dict[str, int]

class TaskList(TypedDict, total=False):
    tasks: list[TaskRow]
    total: int

class TaskReceipt(TypedDict, total=False):
    task_id: str
    issue_id: str
    status: str
    holder: str
    fence: int
    lease_expires: str
    note: str

class TaskReport(TypedDict, total=False):
    task_id: str
    title: str
    status: str
    column: str
    delivery: str
    note: str
    result: str
    verdict: str
    artifacts: list[ArtifactInfo]
    reason: str
    untrusted: str
    sender: str
    assignee: str
    holder: str
    waits_for: str
    attempts: int
    description: str
    context_id: str
    metadata: dict[str, Any]
    events: list[TaskEvent]
    asleep: list[str]

class TaskRow(TypedDict, total=False):
    task_id: str
    issue_id: str
    title: str
    status: str
    column: str
    type: str
    priority: int
    assignee: str
    holder: str
    waits_for: str
    reason: str
    project: str
    verdict: str
    latest: TaskEvent

class TaskStatusRequest(TypedDict, total=False):
    task_id: Required[str]
    wait_seconds: float
    history: bool

class TestHints(TypedDict, total=False):
    commits: list[str]
    failed: list[str]
    covers: dict[str, str]

class TrackRequest(TypedDict, total=False):
    origin: Origin
    title: Required[str]
    description: str
    type: str
    priority: int
    assignee: str
    depends_on: list[str]
    idempotency_key: str

class TypeRequest(TypedDict, total=False):
    conversation: str
    element: Required[str]
    text: Required[str]
    submit: bool
    target_id: str

class UpdateRequest(TypedDict, total=False):
    origin: Origin
    issue_id: str
    status: str
    title: str
    assignee: str
    description: str
    priority: int
    depends_on: list[str]
    independent_of: list[str]
    note: str
    agent_id: str
    fence: int
    change: str
    spec: str
    added: list[str]
    modified: list[str]
    removed: list[str]

class ValidateRequest(TypedDict, total=False):
    origin: Origin
    spec: Required[str]

class VaultBriefing(TypedDict, total=False):
    text: str

class VaultHits(TypedDict, total=False):
    results: list[VaultHitsHit]

class VaultHitsHit(TypedDict, total=False):
    title: str
    file_path: str
    line: int
    snippet: str

class VaultQuery(TypedDict, total=False):
    vault: str
    query: Required[str]
    limit: int

class VaultRequest(TypedDict, total=False):
    vault: str

class VaultStatus(TypedDict, total=False):
    ready: bool
    folder: str
    notes: int
    links: int
    unresolved_links: int
    snapshot: str

class Verification(TypedDict, total=False):
    verdict: str
    passed: bool
    reason: str
    file_path: str
    errors: list[Problem]
    warnings: list[Problem]
    elsewhere: list[Problem]
    preexisting: int
    unresolved_imports: list[str]
    snapshot: str
    baseline: str
    advisories: list[Problem]
    warning: str

class VerifyRequest(TypedDict, total=False):
    filepath: Required[str]
    content: str
    severity_threshold: str
    baseline: str

class WarmUpRequest(TypedDict, total=False):
    ...

class WarmUpResponse(TypedDict, total=False):
    files: int
    snapshot: str

class WebSearchRequest(TypedDict, total=False):
    query: Required[str]
    categories: list[str]
    lang: str
    safesearch: int
    pageno: int
    time_range: str
    engines: list[str]
    max_results: int

class WebSearchResponse(TypedDict, total=False):
    untrusted: str
    results: list[WebSearchResponseResult]
    answers: list[str]
    failed_engines: dict[str, str]
    cached: bool
    note: str

class WebSearchResponseResult(TypedDict, total=False):
    title: str
    url: str
    content: str
    date: str

class WebSearchStatus(TypedDict, total=False):
    available: bool
    url: str
    engines: int
    resting: list[str]
    note: str

class WebStatusRequest(TypedDict, total=False):
    ...

class WorkflowRequest(TypedDict, total=False):
    origin: Origin
    name: Required[str]
    context: dict[str, Any]
    steps: list[PlanStep]

class WritePersonaRequest(TypedDict, total=False):
    content: Required[str]

class WriteSkillRequest(TypedDict, total=False):
    name: Required[str]
    description: Required[str]
    rules: Required[list[str]]
    skills_root: str
    overwrite: bool

AGENCY_ARTIFACT: Signature[ReadArtifactRequest, ArtifactContent]
AGENCY_BID_TASK: Signature[BidRequest, Auction]
AGENCY_BOARD: Signature[BoardRequest, Board]
AGENCY_CHECK_AUTONOMY: Signature[AutonomyRequest, Autonomy]
AGENCY_CREATE_AGENT: Signature[StaffCreateRequest, StaffChange]
AGENCY_CREATE_PROACTIVE_TASK: Signature[ProactiveTaskRequest, TaskReport]
AGENCY_DEPARTMENT_ROSTER: Signature[DepartmentRequest, StaffRoster]
AGENCY_DEPARTMENT_SLEEP: Signature[DepartmentRequest, StaffChanges]
AGENCY_DEPARTMENT_WAKE: Signature[DepartmentRequest, StaffChanges]
AGENCY_DISABLE_AGENT: Signature[StaffMemberRequest, StaffChange]
AGENCY_DISCOVER: Signature[DiscoverRequest, Peers]
AGENCY_ENABLE_AGENT: Signature[StaffMemberRequest, StaffChange]
AGENCY_EXECUTE_WORKFLOW: Signature[WorkflowRequest, Plan]
AGENCY_FINISH: Signature[FinishRequest, TaskReceipt]
AGENCY_INBOX: Signature[InboxRequest, TaskList]
AGENCY_INFO: Signature[NodeInfoRequest, NodeInfo]
AGENCY_LIST_PEERS: Signature[ListPeersRequest, Peers]
AGENCY_LOG_ROUTING_CORRECTION: Signature[CorrectionRequest, Correction]
AGENCY_MOA_PRESETS: Signature[MoaPresetsRequest, MoaPresets]
AGENCY_MOA_RECOMMEND: Signature[MoaAdviceRequest, MoaAdvice]
AGENCY_MOA_SHOW: Signature[MoaPresetRequest, MoaPreset]
AGENCY_MOA_STATUS: Signature[MoaPresetsRequest, MoaPolicy]
AGENCY_NEXT_TASK: Signature[NextTaskRequest, NextTaskResponse]
AGENCY_POOL_SEND: Signature[StaffWorkRequest, StaffWork]
AGENCY_PRUNE_AGENT: Signature[StaffPruneRequest, StaffChange]
AGENCY_PUBLISH_CARD: Signature[PublishCardRequest, Peer]
AGENCY_REGISTRY: Signature[RegistryRequest, Peers]
AGENCY_RESET_AGENTS: Signature[StaffResetRequest, StaffInstalled]
AGENCY_ROSTER: Signature[StaffRosterRequest, StaffRoster]
AGENCY_SEND: Signature[SendRequest, TaskReport]
AGENCY_SET_AGENT: Signature[SetAgentRequest, Peers]
AGENCY_SKILL_ACTIVATE: Signature[SkillAcquisitionRequest, SkillAcquisition]
AGENCY_SKILL_CLEANUP: Signature[SkillCleanupRequest, SkillAcquisition]
AGENCY_SKILL_INSPECT: Signature[SkillInspectRequest, SkillInspection]
AGENCY_SKILL_INSTALL: Signature[SkillInstallRequest, SkillAcquisition]
AGENCY_SKILL_REPORT: Signature[SkillReportRequest, SkillAcquisition]
AGENCY_SKILL_SEARCH: Signature[SkillSearchRequest, SourceSkills]
AGENCY_SKILL_STATUS: Signature[SkillAcquisitionRequest, SkillAcquisition]
AGENCY_SLEEP: Signature[StaffMemberRequest, StaffChange]
AGENCY_START_NODE: Signature[NodeRequest, NodeState]
AGENCY_STATUS: Signature[TaskStatusRequest, TaskReport]
AGENCY_STOP_NODE: Signature[NodeRequest, NodeState]
AGENCY_WAKE: Signature[StaffMemberRequest, StaffChange]
AGENTS_DELEGATE: Signature[PersonaTaskRequest, PersonaTask]
AGENTS_GET: Signature[PersonaRequest, Specialist]
AGENTS_GET_SKILL: Signature[SourceSkillRequest, SourceSkillText]
AGENTS_LIST: Signature[PersonasRequest, Personas]
AGENTS_SKILLS: Signature[SourceSkillsRequest, SourceSkills]
AGENTS_STATUS: Signature[SkillSourcesRequest, SkillSources]
AGENTS_UPDATE: Signature[SkillSourcesRequest, SkillSources]
ANCHORED_STATUS: Signature[AnchoringRequest, AnchoringResponse]
BACKSTAY_CALL: Signature[CallToolRequest, dict[str, Any]]
BACKSTAY_STATUS: Signature[StackStatusRequest, StackStatus]
CGC_ANALYZE: Signature[AnalyzeRequest, Answer]
CGC_CALL_CHAIN: Signature[CallChainRequest, Answer]
CGC_COMPLEXITY: Signature[ComplexityRequest, Answer]
CGC_CYPHER: Signature[CypherRequest, CypherResponse]
CGC_DEAD_CODE: Signature[FilesRequest, Answer]
CGC_MODULE_DEPS: Signature[ModuleDepsRequest, Answer]
CGC_SPRING: Signature[GraphRequest, Answer]
CHECK_CHANGE: Signature[CheckChangeRequest, CheckChangeResponse]
CHOOSE_TESTS: Signature[ChooseTestsRequest, ChooseTestsResponse]
CLOAKBROWSER_CLICK: Signature[ClickRequest, TabState]
CLOAKBROWSER_CLOSE: Signature[CloseRequest, BrowserStatus]
CLOAKBROWSER_HTML: Signature[HtmlRequest, TabState]
CLOAKBROWSER_LAUNCH: Signature[LaunchRequest, BrowserStatus]
CLOAKBROWSER_NAVIGATE: Signature[NavigateRequest, TabState]
CLOAKBROWSER_SCREENSHOT: Signature[ScreenshotRequest, ScreenshotResponse]
CLOAKBROWSER_SNAPSHOT: Signature[TabTextRequest, TabState]
CLOAKBROWSER_STATUS: Signature[BrowserStatusRequest, BrowserStatus]
CLOAKBROWSER_TYPE: Signature[TypeRequest, TabState]
CODE_CONTEXT: Signature[CodeContextRequest, ContextResponse]
CODE_HISTORY: Signature[CodeHistoryRequest, CodeHistoryResponse]
CODE_PATTERN: Signature[CodePatternRequest, CodePatternResponse]
CODEGRAPH_CALLEES: Signature[SymbolRequest, Answer]
CODEGRAPH_CALLERS: Signature[SymbolRequest, CallersResponse]
CODEGRAPH_FILES: Signature[FilesRequest, Answer]
CODEGRAPH_IMPACT: Signature[ImpactRequest, Answer]
CODEGRAPH_NODE: Signature[SymbolRequest, Explanation]
CODEGRAPH_SEARCH: Signature[FindRequest, Answer]
CODEGRAPH_STATUS: Signature[GraphRequest, GraphStats]
CODEGRAPH_WARM_UP: Signature[GraphRequest, PrepareResponse]
CROSS_MEMORY_CLAUDE_LIST: Signature[ClaudePlace, ClaudeFacts]
CROSS_MEMORY_CLAUDE_READ: Signature[ClaudeReadRequest, ClaudeFact]
CROSS_MEMORY_CLAUDE_WRITE: Signature[ClaudeWriteRequest, CrossChange]
CROSS_MEMORY_FORGET: Signature[CrossForgetRequest, CrossChange]
CROSS_MEMORY_HERMES_ADD: Signature[HermesAddRequest, CrossChange]
CROSS_MEMORY_HERMES_LIST: Signature[HermesPlace, CrossEntries]
CROSS_MEMORY_SEARCH: Signature[CrossQuery, CrossEntries]
CROSS_MEMORY_STATUS: Signature[CrossPlaces, CrossStatus]
CROSS_MEMORY_SYNC: Signature[CrossSyncRequest, CrossSync]
DEV_TOOL_SEARCH: Signature[FindToolsRequest, FindToolsResponse]
DSH_BOOTSTRAP: Signature[DshBootstrapRequest, DshStatus]
DSH_LINEAGE: Signature[DshSessionRequest, DshLineage]
DSH_RUN: Signature[DshRunRequest, DshAnswer]
DSH_SESSION_EVENTS: Signature[DshEventsRequest, DshEvents]
DSH_SESSION_EXPORT: Signature[DshExportRequest, DshExport]
DSH_SESSIONS: Signature[DshSessionsRequest, DshSessions]
DSH_STATUS: Signature[DshHomeRequest, DshStatus]
EDIT_SYMBOL: Signature[EditSymbolRequest, EditSymbolResponse]
EFFECT_INSPECT: Signature[InspectEffectsRequest, InspectEffectsResponse]
EFFECT_RUN: Signature[RunStepsRequest, RunStepsResponse]
EFFECT_SCOPE: Signature[FibersRequest, FibersResponse]
EFFECT_SERVICE: Signature[ServiceGraphRequest, ServiceGraphResponse]
GRAPHIFY_CANCEL: Signature[GraphRequest, CancelResponse]
GRAPHIFY_COMMUNITY: Signature[CommunityRequest, Answer]
GRAPHIFY_GOD_NODES: Signature[HubsRequest, Answer]
GRAPHIFY_PATH: Signature[PathRequest, Answer]
GRAPHIFY_PICTURE: Signature[PictureRequest, Diagram]
GRAPHIFY_QUERY: Signature[QueryRequest, ContextResponse]
HERMES_CODEX_FORGET: Signature[MemoryId, MemoryForgotten]
HERMES_CODEX_PROPOSE_SKILL: Signature[ProposeSkillRequest, SkillDraft]
HERMES_CODEX_REMEMBER_SUMMARY: Signature[RememberSummaryRequest, MemorySaved]
HERMES_CODEX_SEARCH: Signature[MemoryQuery, MemoryResults]
HERMES_CODEX_SEARCH_CHATS: Signature[MemoryQuery, MemoryResults]
HERMES_CODEX_WRITE_SKILL: Signature[WriteSkillRequest, SkillWritten]
LOCATE_SYMBOL: Signature[LocateSymbolRequest, SymbolPlace]
LSP_AUTO_FIX: Signature[AutoFixRequest, PatchResponse]
LSP_COMPLETIONS: Signature[PositionRequest, CompletionsResponse]
LSP_DEFINITION: Signature[PositionRequest, DefinitionResponse]
LSP_DIAGNOSTICS: Signature[DiagnosticsRequest, DiagnosticsResponse]
LSP_HOVER: Signature[PositionRequest, HoverResponse]
LSP_REFERENCES: Signature[PositionRequest, ReferencesResponse]
LSP_RENAME: Signature[RenameRequest, PatchResponse]
LSP_SERVERS: Signature[ServersRequest, ServersResponse]
LSP_SYMBOLS: Signature[SymbolsRequest, SymbolsResponse]
LSP_VERIFY: Signature[VerifyRequest, Verification]
LSP_WARM_UP: Signature[WarmUpRequest, WarmUpResponse]
MEMORY_BRIEF: Signature[MemoryBriefRequest, MemoryResults]
MEMORY_EDIT: Signature[MemoryEditRequest, MemorySaved]
MEMORY_LIST: Signature[MemoryListRequest, MemoryResults]
MEMORY_OBSERVE: Signature[ObserveRequest, MemoryStored]
MEMORY_REMIND: Signature[RemindRequest, MemoryResults]
MEMORY_RESTORE: Signature[MemoryRestoreRequest, MemoryStored]
MEMORY_SHOW: Signature[MemoryId, MemoryOrigin]
NEW_PROBLEMS: Signature[NewProblemsRequest, NewProblemsResponse]
OMNI_CMD: Signature[ShellRequest, ShellResponse]
OMNI_COMPRESS: Signature[CompressRequest, CompressResponse]
OMNI_DOCTOR: Signature[DistillerDoctorRequest, DistillerChecks]
OMNI_REWIND: Signature[RewindRequest, RewindResponse]
OMNI_STATS: Signature[SavingsRequest, Savings]
OMNI_STATUS: Signature[DistillerStatusRequest, DistillerStatus]
ORCH_DECOMPOSE: Signature[DecomposeRequest, Plan]
ORCH_ESCALATE: Signature[EscalateRequest, TaskReport]
ORCH_LIST_TASKS: Signature[ListTasksRequest, TaskList]
ORCH_ROUTE: Signature[RouteRequest, TaskReport]
ORCH_STATUS: Signature[TaskStatusRequest, TaskReport]
ORCHESTRA_ARCHIVE: Signature[ArchiveRequest, ArchivedChange]
ORCHESTRA_CLAIM: Signature[ClaimRequest, TaskReceipt]
ORCHESTRA_EXPORT: Signature[ExportSpecsRequest, ExportedSpecs]
ORCHESTRA_HEARTBEAT: Signature[HeartbeatRequest, Renewal]
ORCHESTRA_IMPORT: Signature[ImportStoreRequest, ImportedStore]
ORCHESTRA_INIT: Signature[InitRequest, ProjectStatus]
ORCHESTRA_LINK: Signature[LinkRequest, TaskReceipt]
ORCHESTRA_LINKS: Signature[LinksRequest, IssueLinks]
ORCHESTRA_PLAN: Signature[PlanRequest, ReadyIssues]
ORCHESTRA_PROPOSE: Signature[ProposeRequest, SpecReport]
ORCHESTRA_READY: Signature[ReadyRequest, ReadyIssues]
ORCHESTRA_STATUS: Signature[ProjectRequest, ProjectStatus]
ORCHESTRA_SYNC: Signature[GithubSyncRequest, GithubSyncResponse]
ORCHESTRA_TRACK: Signature[TrackRequest, TaskReceipt]
ORCHESTRA_UPDATE: Signature[UpdateRequest, TaskReceipt]
ORCHESTRA_VALIDATE: Signature[ValidateRequest, SpecReport]
PIN_BASELINE: Signature[PinBaselineRequest, PinBaselineResponse]
PLANNING_TRIGGER: Signature[AdviceRequest, AdviceResponse]
READ_SYMBOL: Signature[ReadSymbolRequest, ReadSymbolResponse]
RECALL: Signature[RecallRequest, RecallAnswer]
REMEMBER: Signature[RememberRequest, MemorySaved]
RUN_TESTS: Signature[RunTestsRequest, RunTestsResponse]
SEARXNG_CATEGORIES: Signature[WebStatusRequest, CategoriesResponse]
SEARXNG_ENGINES: Signature[EnginesRequest, EnginesResponse]
SEARXNG_PROBE: Signature[EnginesRequest, EnginesResponse]
SEARXNG_QUERY: Signature[WebSearchRequest, WebSearchResponse]
SEARXNG_STATUS: Signature[WebStatusRequest, WebSearchStatus]
SEMBLE_FIND_RELATED: Signature[FindRelatedRequest, SearchResponse]
SEMBLE_REINDEX: Signature[IndexRequest, IndexStats]
SEMBLE_SEARCH: Signature[SearchRequest, SearchResponse]
SEMBLE_STATS: Signature[IndexRequest, IndexStats]
SEMBLE_STATUS: Signature[SearchStatusRequest, SearchStatus]
SEMBLE_WARM_UP: Signature[IndexRequest, SearchWarmUpResponse]
TDAI_CAPTURE: Signature[CaptureRequest, MemoryStored]
TDAI_CONVERSATIONS: Signature[MemoryQuery, MemoryResults]
TDAI_CORE: Signature[ReadPersonaRequest, Persona]
TDAI_READ_SCENARIO: Signature[ReadScenarioRequest, Scenario]
TDAI_RECALL: Signature[MemoryQuery, MemoryLayers]
TDAI_SCENARIOS: Signature[MemoryPlace, Scenarios]
TDAI_SEARCH: Signature[FactQuery, MemoryResults]
TDAI_STATUS: Signature[MemoryPlace, MemoryStatus]
TDAI_WRITE_CORE: Signature[WritePersonaRequest, MemorySaved]
VAULT_GET: Signature[NoteRequest, Note]
VAULT_MULTI_GET: Signature[NotesRequest, Notes]
VAULT_REINDEX: Signature[VaultRequest, VaultStatus]
VAULT_SEARCH: Signature[VaultQuery, VaultHits]
VAULT_STANDUP: Signature[VaultRequest, VaultBriefing]
VAULT_STATUS: Signature[VaultRequest, VaultStatus]
WEB_READ: Signature[ReadRequest, ReadResponse]
