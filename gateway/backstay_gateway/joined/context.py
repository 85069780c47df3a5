"""`code_context`: search finds the places, and the graph lays out what stands there and around it."""

import asyncio
import contextlib
from collections.abc import Sequence

from backstay.common.errors import BackstayError, Code
from backstay.common.units import CHARS_PER_TOKEN
from backstay_proto.v1 import context_pb2 as pb
from backstay_proto.v1 import graph_pb2, search_pb2
from backstay_services.runtime import calls

from ..dispatch import Dispatcher
from .memories import bearing_on

_LONGEST_TASK = 200_000
_LONGEST_QUERY = 4000
_HITS = 50
_SNIPPET_LINES = 40
# Long enough for an edit or a small repository; a large first build is not waited for.
_GRAPH_WAIT_SECONDS = 8


async def code_context(dispatcher: Dispatcher, request: pb.CodeContextRequest) -> graph_pb2.ContextResponse:
    if len(request.task) > _LONGEST_TASK:
        message = f"`task` may have {_LONGEST_TASK:,} characters. Leave out the middle of a long log."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    chars, gist = request.token_budget * CHARS_PER_TOKEN, _gist(request.task)
    preparing = asyncio.ensure_future(_prepare_graph(dispatcher, request))
    try:
        found = await _search(dispatcher, request) if request.task.strip() else search_pb2.PlacesResponse()
    finally:
        preparing.cancel()
    asked = graph_pb2.ContextRequest(
        tree=request.tree,
        task=request.task.strip(),
        hits=_places(found.results),
        keyword_hits=_places(found.keyword_hits),
        history=request.history,
        chars=chars,
    )
    # The graph is waited for once, however often it is asked.
    with calls.at_most(_GRAPH_WAIT_SECONDS if found.results else calls.current().remaining()):
        reranker = await _rerank(dispatcher, asked) if found.reranker == "on" else found.reranker
        reply = await _code(dispatcher, asked, found.results)
    # Memories depend on the files that were chosen. They come first, and the code makes room for them.
    memories, memory_note = await bearing_on(dispatcher, request.tree, request.projects, gist, reply.files, chars // 4)
    preface = f"{memories}\n\n".lstrip()
    if len(preface + reply.text) > chars:
        asked.chars -= len(preface)
        with calls.at_most(_GRAPH_WAIT_SECONDS if found.results else calls.current().remaining()):
            reply = await _code(dispatcher, asked, found.results)
    reply.text = (preface + reply.text).strip()
    if found.note or memory_note:
        reply.note = " ".join(filter(None, [found.note, reply.note, memory_note]))
    if reranker:
        reply.reranker = reranker
    return reply


def _places(hits: Sequence[search_pb2.SearchHit]) -> list[graph_pb2.ContextRequest.Hit]:
    place = graph_pb2.ContextRequest.Hit
    return [place(file_path=hit.file_path, start_line=hit.start_line, end_line=hit.end_line) for hit in hits]


def _gist(task: str) -> str:
    """For search and memory. A long report starts with what is wrong, and its logs end with the error."""
    half = _LONGEST_QUERY // 2
    return task if len(task) <= _LONGEST_QUERY else f"{task[:half]}\n{task[-half:]}"


async def _prepare_graph(dispatcher: Dispatcher, request: pb.CodeContextRequest) -> None:
    """While search takes in an edit, so can the graph. It goes on when this is cancelled, and fails again if asked."""
    with contextlib.suppress(BackstayError), calls.at_most(_GRAPH_WAIT_SECONDS):
        await dispatcher.backends.call("graph", "Prepare", graph_pb2.GraphRequest(tree=request.tree))


async def _rerank(dispatcher: Dispatcher, asked: graph_pb2.ContextRequest) -> str:
    """Adds the reranker's opinion to `asked`, and returns its state. Only search may download, so it has the model."""
    try:
        with calls.at_most(calls.current().remaining() / 2):
            shortlist = (await dispatcher.backends.call("graph", "Shortlist", asked)).definitions
            request = search_pb2.RerankRequest(query=asked.task, passages=[each.passage for each in shortlist])
            leads = (await dispatcher.backends.call("search", "Rerank", request)).leads
    except BackstayError as error:
        if not (error.is_outage or error.code == Code.CONFLICT):
            raise
        return f"off: {error.message}"
    for each, lead in zip(shortlist, leads, strict=True):
        asked.reranked.add(file_path=each.file_path, name=each.name, lead=lead)
    return "on" if shortlist else ""


async def _code(
    dispatcher: Dispatcher, asked: graph_pb2.ContextRequest, hits: Sequence[search_pb2.SearchHit]
) -> graph_pb2.ContextResponse:
    try:
        reply: graph_pb2.ContextResponse = await dispatcher.backends.call("graph", "Context", asked)
    except BackstayError as error:
        if not (hits and (error.is_outage or error.code == Code.CONFLICT)):
            raise
        return _from_search(asked, hits, f"From search alone, without callers or tests. {error.message}")
    if hits and not reply.text:
        return _from_search(asked, hits, "From search alone: the graph has no definitions for this.")
    return reply


async def _search(dispatcher: Dispatcher, request: pb.CodeContextRequest) -> search_pb2.PlacesResponse:
    asked = search_pb2.SearchRequest(
        tree=request.tree, query=_gist(request.task), top_k=_HITS, max_snippet_lines=_SNIPPET_LINES
    )
    try:
        # The graph needs some of the time, should it have to answer alone.
        with calls.at_most(calls.current().remaining() * 0.7):
            found: search_pb2.PlacesResponse = await dispatcher.backends.call("search", "Places", asked)
        return found
    except BackstayError as error:
        if error.code == Code.INVALID_ARGUMENT:
            raise BackstayError(error.code, error.message.replace("`query`", "`task`")) from None
        if not error.is_outage:
            raise
        return search_pb2.PlacesResponse(note=f"Matched by names alone, without search. {error.message}")


def _from_search(
    asked: graph_pb2.ContextRequest, hits: Sequence[search_pb2.SearchHit], note: str
) -> graph_pb2.ContextResponse:
    text, files, chars = "", [], asked.chars
    for hit in hits:
        piece = f"## {hit.file_path}:{hit.start_line}\n{hit.snippet}\n\n"
        if text and len(text + piece) > chars:
            break
        text += piece[:chars]
        if hit.file_path not in files:
            files.append(hit.file_path)
    return graph_pb2.ContextResponse(text=text.strip(), files=files, note=note, snapshot=asked.tree.snapshot)
