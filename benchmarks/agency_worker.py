"""A real node's worker, whose work is to note when it got the task. It takes a profile and a log file."""

import random
import sys
import time

from backstay import Client
from backstay_cli.features.agency.node.worker import Worker

LONGEST_WORK_SECONDS = 0.05


def main(profile, log):
    def work(client, profile, task, stopped):
        with open(log, "a") as file:
            file.write(f"{task['task_id']} {task['fence']} {time.time()}\n")
        time.sleep(random.uniform(0, LONGEST_WORK_SECONDS))
        proof = f"{task['message']} {task['fence']}"
        return {"outcome": "done", "result": proof, "artifacts": [{"name": "proof", "text": proof}]}

    Worker(Client(), profile, work).serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
