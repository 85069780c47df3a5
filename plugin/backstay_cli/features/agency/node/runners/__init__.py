"""What does a task. A runner is a module here with `def run(job: Job) -> str`, which returns the answer.

It raises BackstayError to fail the attempt, and with the code `permission_denied` to reject the task for good.
"""

import importlib
import pkgutil
from collections.abc import Callable
from typing import cast

from backstay.common.errors import BackstayError, Code

from ..job import Job


def find(name: str) -> Callable[[Job], str]:
    if name not in (known := [module.name for module in pkgutil.iter_modules(__path__)]):
        raise BackstayError(Code.FAILED_PRECONDITION, f"There is no runner {name!r}. Choose {' or '.join(known)}.")
    return cast(Callable[[Job], str], importlib.import_module(f"{__name__}.{name}").run)
