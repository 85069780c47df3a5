"""Two replicas of the relay on one PostgreSQL, with Redis between them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from tests.support.agency import Member, card
from tests.support.servers import redis_server
from tests.support.stack import eventually

pytestmark = pytest.mark.servers


@pytest.mark.thorough
def test_redis_carries_wake_ups_and_losing_it_only_slows_them(new_stack, postgresql, tmp_path):
    def replica(poll_seconds):
        stack = new_stack(**shared, BACKSTAY_AGENCY_POLL_SECONDS=poll_seconds)
        (member := Member(tmp_path / "repo", stack.client())).call("agency_publish_card", card=card("worker"))
        return member

    def deliver(sender, receiver):
        task_id = sender.send("worker")
        task = receiver.take("worker")
        waiting = pool.submit(receiver.status, task_id, wait_seconds=900)
        eventually(lambda: waiting.running() and receiver.status(task_id))
        sender.finish(task)
        assert waiting.result(60)["status"] == "closed"

    with ThreadPoolExecutor(8) as pool:
        with redis_server() as url, redis.Redis.from_url(url) as server:
            shared = {"BACKSTAY_DATABASE_URL": postgresql.new_database(), "BACKSTAY_AGENCY_REDIS_URL": url}
            never_polls, polls = replica(900), replica(0.1)
            eventually(lambda: server.pubsub_numsub("backstay:agency")[0][1] == 2)
            deliver(polls, never_polls)
        deliver(never_polls, polls)

        sent = sorted(pool.map(lambda member: member.send("worker"), [never_polls, polls] * 20))
        taken = pool.map(lambda member: member.take("worker"), [never_polls, polls] * 25)
        assert sorted(task["task_id"] for task in taken if task) == sent and len(set(sent)) == 40
