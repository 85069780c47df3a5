"""The API's description. FastAPI's own routes for it would ask for no token."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import JSONResponse

from .. import openapi
from ..admission import ANY_TOKEN

router = APIRouter(dependencies=[ANY_TOKEN], include_in_schema=False)


@router.get("/docs")
async def docs() -> Response:
    return get_swagger_ui_html(openapi_url="openapi.json", title="Backstay")


@router.get("/openapi.json")
async def description(request: Request) -> Response:
    return JSONResponse(openapi.describe(request.app))


@router.api_route("/v1/{rest:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
async def unknown() -> Response:
    """Without a token, nobody learns which routes there are."""
    raise HTTPException(404)
