"""Settings of the graph service."""

from backstay.common.environment import Settings, setting


class GraphSettings(Settings):
    """Code graph."""

    graphs: int = setting(4, "Graphs kept in memory. Others are linked again from the disk cache.")
    graph_max_file_bytes: int = setting(1_000_000, "Size of a source file. Larger ones are listed as not read.")
    graph_community_wait: float = setting(2.0, "Seconds to wait for fresh communities before using the last ones.")
    graph_cypher_seconds: float = setting(10.0, "Seconds that one Cypher query may run.")
