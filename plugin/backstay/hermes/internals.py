"""Every name of Hermes that Backstay uses and the plugin context does not offer. No other module may name one.

When Hermes moves a name, add its new place in front. Keep the form `module:name`: Hermes skips a whole plugin whose
source has an old place as an import or a dotted string, even one that only an older Hermes would reach.
`support.NEEDS` says which piece is lost with each name.
"""

from typing import Any

from .lookup import Attribute, Name

# Members of the plugin context, for `support` to check.
REGISTER_MIDDLEWARE = Name("hermes_cli.plugins:PluginContext.register_middleware")
DISPATCH_TOOL = Name("hermes_cli.plugins:PluginContext.dispatch_tool")
MAIN_MODEL = Name("hermes_cli.plugins:PluginContext.llm")
MODEL_MIDDLEWARE = Name("hermes_cli.middleware:LLM_EXECUTION_MIDDLEWARE")
WEB_SEARCH_PROVIDER = Name("agent.web_search_provider:WebSearchProvider")

# `ctx.get_config` reads only the plugin's own settings.
LOAD_CONFIG = Name("hermes_cli.config:load_config")
# `ctx.llm` takes no tools.
CALL_MODEL = Name("agent.auxiliary_client:call_llm")
FOLDER_AFTER_CD = Name("tools.terminal_tool:get_session_cwd")
STARTING_FOLDER = Name("agent.runtime_cwd:resolve_agent_cwd")

# `ctx.dispatch_tool` skips other plugins' hooks.
CALL_TOOL = Name("model_tools:handle_function_call")
VETO = Name("hermes_cli.plugins:resolve_pre_tool_block")
# `ctx.subagent_lifecycle` ignores the model and the limits that the user has set for delegation.
DELEGATE = Name("tools.delegate_tool:delegate_task")
CARRY_CONTEXT = Name("tools.thread_context:propagate_context_to_thread")
IS_INTERRUPTED = Name("tools.interrupt:is_interrupted")
SET_INTERRUPT = Name("tools.interrupt:set_interrupt")
PROGRAMMATIC_READ = Name("tools.file_tools_read_tracking:programmatic_file_read")
FORGET_READS = Name("tools.file_tools_read_tracking:reset_file_dedup", "tools.file_tools:reset_file_dedup")
# The first gives the agent whose turn it is; the others give one of its methods.
CURRENT_AGENT = Name(
    "agent.subagent_lifecycle:get_active_subagent_parent",
    "tools.environments.base:get_activity_callback",
    "tools.environments.base:_get_activity_callback",
)

NORMALIZE_MOA = Name("hermes_cli.moa_config:normalize_moa_config")
RUN_REFERENCE = Name("agent.moa_loop:_run_reference")
REFERENCE_MESSAGES = Name("agent.moa_loop:_reference_messages")

KANBAN_PATH = Name("hermes_cli.kanban_db:kanban_db_path")
KANBAN_CONNECT = Name("hermes_cli.kanban_db_connect:connect", "hermes_cli.kanban_db:connect")
LIST_CARDS = Name("hermes_cli.kanban_db:list_tasks")
GET_CARD = Name("hermes_cli.kanban_db:get_task")
CREATE_CARD = Name("hermes_cli.kanban_db:create_task")
COMPLETE_CARD = Name("hermes_cli.kanban_db:complete_task")
ARCHIVE_CARD = Name("hermes_cli.kanban_db:archive_task")
BLOCK_CARD = Name("hermes_cli.kanban_db:block_task")
UNBLOCK_CARD = Name("hermes_cli.kanban_db:unblock_task")

PLUGIN_MANAGER = Name("hermes_cli.plugins:get_plugin_manager")


def _plugin_manager() -> Any:
    return None if PLUGIN_MANAGER.is_missing() else PLUGIN_MANAGER()


# Its value is None unless the classic CLI is what runs.
CLI = Attribute("PluginManager._cli_ref", _plugin_manager)
CLI_AGENT = Attribute("HermesCLI.agent", CLI.find)
BAR_FRAGMENTS = Attribute("HermesCLI._get_status_bar_fragments", CLI.find)
TERMINAL_WIDTH = Attribute("HermesCLI._get_tui_terminal_width", CLI.find)
TEXT_WIDTH = Attribute("HermesCLI._status_bar_display_width", CLI.find)
REPAINT = Attribute("HermesCLI._invalidate", CLI.find)


def acting_agent() -> Any:
    """Hermes does not tell a tool which agent calls it. A slash command runs outside any turn."""
    found = None if CURRENT_AGENT.is_missing() else CURRENT_AGENT()
    return getattr(found, "__self__", found) or CLI_AGENT.find()


GRANTED_TOOLS = Attribute("AIAgent.valid_tool_names", acting_agent)
SUBAGENTS = Attribute("AIAgent._active_children", acting_agent)
INTERRUPT_AGENT = Attribute("AIAgent.interrupt", acting_agent)


def _running_mixture() -> Any:
    agent = CLI_AGENT.find()
    if getattr(agent, "provider", "") != "moa":
        return None
    chat = getattr(getattr(agent, "client", None), "chat", None)
    return getattr(chat, "completions", None)


CACHED_ADVICE_KEY = Attribute("MoAChatCompletions._ref_cache_key", _running_mixture)

# The tool that writes the plan, the newest name first.
PLAN_TOOLS = ("todo_list", "todo")
# What the model is offered in place of a plugin's tools, when Hermes hides those.
TOOL_SEARCH = "tool_search"
