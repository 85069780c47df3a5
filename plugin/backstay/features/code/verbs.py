"""The code tools, as a person types them."""

from ...core.verbs import Command, Verb

LSP = Command(
    "Language servers",
    {
        "status": Verb("lsp_servers", arguments={"action": "status"}),
        "servers": Verb("lsp_servers", arguments={"action": "list"}),
        "diagnostics": Verb("lsp_diagnostics", "filepath"),
        "verify": Verb("lsp_verify", "filepath"),
        "definition": Verb("lsp_definition", "symbol"),
        "references": Verb("lsp_references", "symbol"),
    },
)
SEMBLE = Command(
    "Code search",
    {
        "status": Verb("semble_status"),
        "search": Verb("semble_search", "query"),
        "stats": Verb("semble_stats", "repo"),
        "reindex": Verb("semble_reindex", "repo"),
    },
)
GRAPHIFY = Command(
    "The architecture, from the code graph",
    {
        "status": Verb("graphify_stats"),
        "query": Verb("graphify_query", "question"),
        "path": Verb("graphify_path", "source target"),
        "explain": Verb("graphify_explain", "label"),
        "god": Verb("graphify_god_nodes", "top_n"),
        "community": Verb("graphify_community", "community_id"),
        "stats": Verb("graphify_stats"),
    },
)
CODEGRAPH = Command(
    "Callers, callees and impact",
    {
        "status": Verb("codegraph_status"),
        "init": Verb("codegraph_status", "project"),
        "search": Verb("codegraph_search", "query"),
        "callers": Verb("codegraph_callers", "symbol"),
        "callees": Verb("codegraph_callees", "symbol"),
        "impact": Verb("codegraph_impact", "symbol"),
        "explore": Verb("codegraph_explore", "task"),
        "files": Verb("codegraph_files", "filter_paths"),
        "check": Verb("check_change", "baseline"),
    },
)
CGC = Command(
    "Analyses of the code graph",
    {
        "analyze": Verb("cgc_analyze", "type symbol"),
        "dead-code": Verb("cgc_dead_code", "filter_paths"),
        "complexity": Verb("cgc_complexity", "symbol"),
        "top-complex": Verb("cgc_top_complex", "limit"),
        "call-chain": Verb("cgc_call_chain", "symbol to"),
        "module-deps": Verb("cgc_module_deps", "module"),
        "spring": Verb("cgc_spring"),
        "cypher": Verb("cgc_cypher", "query"),
    },
)
