"""The floor for a call: bare FastAPI in front of a gRPC echo. Arguments: `service` or `gateway`, a socket, a port."""

import functools
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import uvicorn
from fastapi import FastAPI, Request, Response

role, address = sys.argv[1], f"unix:{sys.argv[2]}"
app = FastAPI()


@functools.cache
def stub():
    return grpc.aio.insecure_channel(address).unary_unary("/echo/Echo")


@app.post("/v1/tools/{name}")
async def call(request: Request):
    return Response(await stub()(await request.body(), wait_for_ready=True), media_type="application/json")


if role == "gateway":
    uvicorn.run(app, port=int(sys.argv[3]), log_level="error", access_log=False)
else:
    server = grpc.server(ThreadPoolExecutor(64))
    echo = grpc.unary_unary_rpc_method_handler(lambda request, _: request)
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("echo", {"Echo": echo})])
    server.add_insecure_port(address)
    server.start()
    server.wait_for_termination()
