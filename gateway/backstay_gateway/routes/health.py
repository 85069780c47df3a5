"""The routes that probes and scrapers use."""

import asyncio

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse

from ..admission import METRICS_TOKEN, shared_by
from ..openapi import ERRORS

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The gateway is up."""
    return {"status": "ok"}


@router.get("/readyz", responses={503: {"description": "A service is down."}})
async def readiness(request: Request) -> Response:
    """Every service is up."""
    services = await shared_by(request).backends.health()
    ready = all(services.values())
    return JSONResponse({"ready": ready, "services": services}, 200 if ready else 503)


@router.get("/metrics", dependencies=[METRICS_TOKEN], response_class=PlainTextResponse, responses=ERRORS)
async def metrics(request: Request, of: str = "") -> Response:
    """For Prometheus. `of=gateway` or `of=services` leaves out the others."""
    # An idle gateway does without the memory of the metrics library.
    from .. import monitoring

    found = await monitoring.collect(shared_by(request).backends, gateway=of != "services", services=of != "gateway")
    return Response(await asyncio.to_thread(monitoring.as_text, found), media_type="text/plain; version=0.0.4")
