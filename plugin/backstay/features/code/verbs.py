"""The code tools, as a person types them."""

from ...core.verbs import Command, Verb

SEARCH = Verb("semble_search", "query", summary="Search the code, by meaning or by name.")
CONTEXT = Verb("code_context", summary="Gather the code that a task needs or, with no task, a map of the repository.")
DEFINITION = Verb("lsp_definition", "symbol", summary="Show where a symbol is defined.")
REFERENCES = Verb("lsp_references", "symbol", summary="List every use of a symbol.")
READ = Verb("read_symbol", "symbol", summary="Print a definition, from the repository or an installed package.")
PATTERN = Verb("code_pattern", "pattern", summary="Find code by its structure, or print a patch that rewrites it.")
HISTORY = Verb("code_history", "symbol", summary="List the commits that shaped a definition or some lines.")
EDIT = Verb("edit_symbol", "action symbol", summary="Replace or delete a definition, or insert code beside it.")
OUTLINE = Verb("lsp_symbols", "filepath", summary="List the classes and functions of one file.")
SYMBOLS = Verb("lsp_symbols", "query", summary="Find symbols by name, across the repository.")
CALLERS = Verb("codegraph_callers", "symbol", summary="List the functions that call a symbol.")
IMPACT = Verb("codegraph_impact", "symbol", summary="Show what a change to a symbol could break.")
CHECK = Verb("check_change", summary="Check your whole change for new problems, and name the tests to run.")
TEST = Verb("run_tests", summary="Run the tests that can reach your change, and show which it broke.")
VERIFY = Verb("lsp_verify", "filepath", summary="Check one file for errors.")
PIN = Verb("pin_baseline", "name", summary="Name the files as they are now, for `check --baseline pin:NAME`.")
RENAME = Verb("lsp_rename", "symbol new_name", summary="Print a patch that renames a symbol everywhere.")
FIX = Verb("lsp_auto_fix", "filepath", summary="Print a patch with the language server's fixes for a file.")

LSP = Command(
    "Language servers",
    {
        "status": Verb("lsp_servers", arguments={"action": "status"}),
        "servers": Verb("lsp_servers", arguments={"action": "list"}),
        "diagnostics": Verb("lsp_diagnostics", "filepath"),
        "verify": VERIFY,
        "definition": DEFINITION,
        "references": REFERENCES,
    },
)
SEMBLE = Command(
    "Code search",
    {
        "status": Verb("semble_status"),
        "search": SEARCH,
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
        "callers": CALLERS,
        "callees": Verb("codegraph_callees", "symbol"),
        "impact": IMPACT,
        "explore": Verb("codegraph_explore", "task"),
        "files": Verb("codegraph_files", "filter_paths"),
        "check": CHECK._replace(takes="baseline"),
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
