"""Listing and calling tools, over REST and MCP, and the sync of the files that they work on."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from backstay.common import catalog
from backstay_services.runtime import calls

from ..admission import Admitted, admit, call_for, json_body
from ..dispatch import Dispatcher
from ..openapi import ERRORS

router = APIRouter(tags=["gateway"], responses=ERRORS)


async def call_tool(request: Request) -> Response:
    dispatcher = await admit(request)
    call = call_for(request, dispatcher)
    with calls.serving(call):
        reply = await dispatcher.call(request.path_params["name"], await json_body(request))
    return JSONResponse(reply, headers={"X-Request-Id": call.request_id})


# The one route that calls its dependency itself: FastAPI's solver would add a seventh to the gateway's time for a call.
# The description has a path for each tool in its place.
router.add_route("/v1/tools/{name}", call_tool, ["POST"], include_in_schema=False)


@router.get("/v1/tools")
async def list_tools(dispatcher: Admitted) -> Response:
    """The tools that the token may call."""
    return JSONResponse([tool.summary() for tool in catalog.tools() if dispatcher.caller.may(tool.scope)])


@router.post("/v1/sync")
async def sync(request: Request, dispatcher: Admitted) -> Response:
    """Takes blobs and snapshots from a Backstay client."""
    # Any scope that has a tool on files may send files.
    scopes = sorted({tool.scope for tool in catalog.tools() if tool.needs})
    dispatcher.caller.require(next(filter(dispatcher.caller.may, scopes), scopes[0]))
    with calls.serving(call_for(request, dispatcher)):
        await dispatcher.sync(await json_body(request))
    return JSONResponse({})


@router.api_route("/mcp", methods=["GET", "POST", "DELETE"], include_in_schema=False)
async def mcp(request: Request, dispatcher: Admitted) -> Response:
    if request.method != "POST":
        raise HTTPException(405)
    return _McpResponse(dispatcher, call_for(request, dispatcher))


class _McpResponse(Response):
    """Hands the connection to the MCP SDK, which reads the request and writes the answer itself."""

    def __init__(self, dispatcher: Dispatcher, call: calls.Call) -> None:
        super().__init__()
        self._dispatcher, self._call = dispatcher, call

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK takes a second to import, and many stacks never use it.
        from .. import mcp_endpoint

        with calls.serving(self._call):
            await mcp_endpoint.handle(self._dispatcher, scope, receive, send)
