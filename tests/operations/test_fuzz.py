"""schemathesis finds no 500, with arguments that fit the API's description or with ones that do not."""

import base64
import zlib

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

from backstay.common import catalog
from backstay.common.manifest import Manifest
from backstay.common.snapshots import content_hash
from backstay_gateway.dispatch import needs_client
from tests.support.outside import Searxng, Server

pytestmark = pytest.mark.servers
SOURCE = b"def total(prices):\n    return sum(prices)\n\n\ntotal([])\n"
EXAMPLES = 8


@pytest.mark.thorough
def test_no_input_causes_an_internal_error(new_stack):
    with Server() as site, Searxng(site) as searxng:
        stack, page = new_stack(SEARXNG_URL=searxng.url, BACKSTAY_WEB_ALLOW=site.address), site.serve("<p>A page</p>")
        manifest = {"a.py": content_hash(SOURCE)}
        snapshot, blob = Manifest.of(manifest).id, base64.b64encode(zlib.compress(SOURCE)).decode()
        sync = {"snapshots": [{"id": snapshot, "changed": manifest}], "blobs": {manifest["a.py"]: blob}}
        assert stack.http("/v1/sync", sync)[0] == 200
        tree = {"_tree": {"workspace": "fuzz", "snapshot": snapshot, "baseline": snapshot}}
        schema, failures = schemathesis.openapi.from_dict(stack.http("/openapi.json")[1]), {}

        def fuzz(tool, mode):
            operation = schema[f"/v1/tools/{tool.name}"]["POST"]

            @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(operation.as_strategy(generation_mode=mode))
            def call(case):
                body = case.body if isinstance(case.body, dict | list | str | int | float) else {}
                if isinstance(body, dict):
                    # With a tree, a code tool gets past the gateway. A made-up address must not be opened.
                    body = body | (tree if tool.needs else {}) | ({"url": page} if "url" in body else {})
                status, reply = stack.http(operation.path, body, headers={"X-Backstay-Timeout": "1"})
                if status == 500:
                    failures[tool.name] = (body, reply)

            call()

        for tool in catalog.tools():
            if tool.needs or not needs_client(tool):
                for mode in schemathesis.GenerationMode:
                    fuzz(tool, mode)
    assert failures == {}
