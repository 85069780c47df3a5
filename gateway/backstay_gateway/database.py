"""The gateway's own database. Importing this brings SQLAlchemy, which an idle gateway does without."""

from pathlib import Path

import sqlalchemy as sa

from backstay_services.runtime.caches import once
from backstay_services.runtime.database import open_database


def open_own() -> sa.Engine:
    return open_database("gateway", Path(__file__).with_name("migrations"))


_shared = once(lambda _: open_own())


def database() -> sa.Engine:
    """The one pool of a running gateway. The first call opens it, which may take long."""
    return _shared(None)
