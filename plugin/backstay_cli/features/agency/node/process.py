"""A node in the foreground, with a worker for each of its profiles."""

import logging
import signal
import threading
from collections.abc import Sequence

from backstay.core.caller import Caller

from . import control
from .worker import Worker

_POLL_SECONDS = 0.2


def serve(client: Caller, profiles: Sequence[str]) -> None:
    """Until a signal, or until each profile has been asked to stop."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    ending = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: ending.set())
    workers = [Worker(client, profile) for profile in profiles]
    for worker in workers:
        threading.Thread(target=worker.serve, daemon=True).start()
    logging.info("serving %s", ", ".join(profiles))
    while workers:
        everyone = ending.wait(_POLL_SECONDS)
        leaving = [worker for worker in workers if everyone or control.stop_request(worker.profile).exists()]
        for worker in leaving:
            worker.interrupt()
        for worker in leaving:
            worker.stop()
            workers.remove(worker)
