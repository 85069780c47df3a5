"""An admin's routes for the tokens of others."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from ..admission import ADMIN_TOKEN, body_as
from ..authentication import directory
from ..callers import tool_scopes
from ..openapi import ERRORS, taking

router = APIRouter(prefix="/v1/tokens", tags=["tokens"], dependencies=[ADMIN_TOKEN], responses=ERRORS)
# What a 64-bit column holds.
_Limit = Annotated[int, Field(ge=0, lt=2**63)]


class TokenRequest(BaseModel, extra="forbid"):
    user: str
    scopes: list[str] | None = Field(None, description="None means the scope of every tool, but not `admin`.")
    rate_limit: _Limit | None = Field(None, description="Calls a minute; 0 means any, and null the stack's setting.")
    quota: _Limit | None = Field(None, description="Bytes; 0 means any, and null the stack's setting.")


class NewToken(BaseModel):
    id: str
    token: str


class Revocation(BaseModel, extra="forbid"):
    id: str = Field(pattern=r"^[ -~]+$", description="The token's id, or the token itself.")


class ListedToken(BaseModel):
    id: str
    user: str
    scopes: str = Field(description="Separated by spaces.")
    created: str
    revoked: str | None
    rate_limit: int | None
    quota: int | None


class TokenList(BaseModel):
    tokens: list[ListedToken]
    scopes: list[str] = Field(description="Those of the tools, which a new token has by default.")


@router.get("")
async def list_tokens() -> TokenList:
    """Every token that was made, oldest first."""
    rows = await asyncio.to_thread(lambda: directory().tokens().all())
    return TokenList(tokens=[ListedToken(**row) for row in rows], scopes=sorted(tool_scopes()))


@router.post("", openapi_extra=taking(TokenRequest))
async def create_token(request: Request) -> NewToken:
    """The token is not stored, and cannot be shown again."""
    wanted = await body_as(TokenRequest, request)
    scopes = set(wanted.scopes or tool_scopes())
    token_id, secret = await asyncio.to_thread(
        lambda: directory().tokens().create(wanted.user, scopes, wanted.rate_limit, wanted.quota)
    )
    return NewToken(id=token_id, token=secret)


@router.post("/revoke", openapi_extra=taking(Revocation))
async def revoke_token(request: Request) -> dict[str, str]:
    """It takes effect at once."""
    revocation = await body_as(Revocation, request)
    await asyncio.to_thread(lambda: directory().tokens().revoke(revocation.id))
    return {}
