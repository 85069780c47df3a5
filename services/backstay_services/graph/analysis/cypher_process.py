"""The process that builds a Ladybug database from CSV files, or answers one query from it. It prints JSON."""

import json
import math
import os
import resource
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

MOST_ROWS = 500
_NODES = ("File", "Class", "Function", "Variable")
_EDGES = ("CALLS", "REFERENCES", "IMPORTS", "INHERITS", "OVERRIDES", "DECLARES", "CONTAINS")
_COLUMNS = "name STRING, full_name STRING, kind STRING, path STRING, signature STRING, line INT64, end_line INT64"


def _connect(path: str, *, read_only: bool) -> Any:
    import ladybug

    limits: dict[str, Any] = {"buffer_pool_size": 2**29, "max_db_size": 2**33, "max_num_threads": 2}
    return ladybug.Connection(ladybug.Database(path, read_only=read_only, **limits))


def build(folder: str) -> object:
    os.chdir(folder)
    connection = _connect("graph.db", read_only=False)
    for table in _NODES:
        connection.execute(f"CREATE NODE TABLE {table} (id INT64 PRIMARY KEY, {_COLUMNS})")
    files = sorted((file.stem.split("-") for file in Path().glob("*.csv")), key=len)
    for table in _EDGES:
        ends = [f"FROM {parts[1]} TO {parts[2]}" for parts in files if parts[0] == table] or ["FROM File TO File"]
        connection.execute(f"CREATE REL TABLE `{table}` ({', '.join(ends)}, line INT64, confidence STRING)")
    for table, *pair in files:
        options = "header=false, auto_detect=false" + (", from='{}', to='{}'".format(*pair) if pair else "")
        connection.execute(f"COPY `{table}` FROM '{'-'.join([table, *pair])}.csv' ({options})")
    connection.execute("CHECKPOINT")
    return {}


def query(database: str) -> object:
    connection = _connect(database, read_only=True)
    connection.execute("RETURN 1").get_all()
    # From here on the process cannot open a file or a socket.
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))
    try:
        result = connection.execute(sys.stdin.buffer.read().decode())
        rows = [dict(zip(result.get_column_names(), row, strict=True)) for row in result.get_n(MOST_ROWS)]
    except (RuntimeError, OSError, ImportError) as error:
        return {"error": str(error)}
    return {"rows": _plain(rows), "more": result.has_next()}


def _plain(value: Any) -> Any:
    """Without Ladybug's own ids, and with only such numbers as JSON has."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if str(key).lower() not in ("_id", "_src", "_dst")}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, Decimal | float):
        return float(value) if math.isfinite(value) else None
    return value


if __name__ == "__main__":
    print(json.dumps({"build": build, "query": query}[sys.argv[1]](sys.argv[2]), default=str), flush=True)
    os._exit(0)
