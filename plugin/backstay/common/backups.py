"""A backup is a zip file with a manifest and one SQLite file for each owner of data. Client and gateway make them."""

import json
from collections.abc import Mapping
from datetime import datetime

from .version import VERSION

FORMAT = 1
MANIFEST = "manifest.json"


def file_name(now: datetime) -> str:
    return f"backstay-{now:%Y%m%d-%H%M%S}.zip"


def manifest(now: datetime, formats: Mapping[str, str]) -> str:
    """Write it last, so that a backup that was cut short has none. `now` is in UTC."""
    fields = {"format": FORMAT, "version": VERSION, "time": f"{now:%Y-%m-%dT%H:%M:%SZ}", "data": formats}
    return json.dumps(fields, indent=2)
