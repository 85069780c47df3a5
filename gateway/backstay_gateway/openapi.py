"""The OpenAPI description behind /docs, derived from the catalog."""

from backstay.common import catalog
from backstay.common.catalog import Json, Tool
from backstay.common.errors import Code
from backstay.common.version import VERSION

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


def _operation(tool: Tool) -> Json:
    client_note = "\n\nIt works on your files, so call it through a Backstay client." if needs_client(tool) else ""
    return {
        "operationId": tool.name,
        "summary": tool.name,
        "tags": [tool.toolset],
        "description": tool.description + client_note,
        "requestBody": _json(tool.input_schema, "The arguments."),
        "responses": {
            "200": _json(tool.output_schema, "The reply."),
            "default": _json({"type": "object", "properties": {"error": _ERROR}}, "An error."),
        },
    }


def describe() -> Json:
    listing = {"summary": "List the tools", "responses": {"200": _json({"type": "array"}, "The tools.")}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Backstay", "version": VERSION},
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}],
        "paths": {"/v1/tools": {"get": listing}}
        | {f"/v1/tools/{tool.name}": {"post": _operation(tool)} for tool in catalog.tools()},
    }
