"""The OpenAPI description behind /docs: FastAPI's of the routes, and a path for each tool in the catalog."""

from fastapi import FastAPI
from pydantic import BaseModel

from backstay.common import catalog
from backstay.common.catalog import Json, Tool
from backstay.common.errors import Code

from .dispatch import needs_client

_ERROR = {
    "type": "object",
    "required": ["code", "message"],
    "properties": {
        "code": {"type": "string", "enum": list(Code)},
        "message": {"type": "string"},
        "details": {"type": "object"},
    },
}


def _json(schema: Json, description: str) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


ERRORS: dict[int | str, Json] = {"default": _json({"type": "object", "properties": {"error": _ERROR}}, "An error.")}


def _operation(tool: Tool) -> Json:
    client_note = "\n\nIt works on your files, so call it through a Backstay client." if needs_client(tool) else ""
    return {
        "operationId": tool.name,
        "summary": tool.name,
        "tags": [tool.toolset],
        "description": tool.description + client_note,
        "requestBody": _json(tool.input_schema, "The arguments."),
        "responses": {"200": _json(tool.output_schema, "The reply."), "default": ERRORS["default"]},
        "security": [{"token": []}],
    }


def taking(body: type[BaseModel]) -> Json:
    """The `openapi_extra` of a route that reads its body with `admission.body_as`."""
    return {"requestBody": _json(body.model_json_schema(), "The arguments.") | {"required": True}}


def describe(app: FastAPI) -> Json:
    described = app.openapi()
    tools = {f"/v1/tools/{tool.name}": {"post": _operation(tool)} for tool in catalog.tools()}
    return described | {"paths": described["paths"] | tools}
