"""Options of the distiller. Each may also stand in a config.json; see options.py."""

from ...common.environment import Settings, setting

# What makes a shell, an interpreter, the loader or git run code that the command does not name.
_RISKY = (
    "BASH_ENV BASH_PROFILE ENV IFS PROMPT_COMMAND ZDOTDIR SHELLOPTS PS4 "
    "JAVA_TOOL_OPTIONS NODE_OPTIONS PERL5OPT PYTHONHOME PYTHONINSPECT PYTHONPATH PYTHONSTARTUP RUBYLIB RUBYOPT "
    "DYLD_FORCE_FLAT_NAMESPACE DYLD_INSERT_LIBRARIES LD_AUDIT LD_LIBRARY_PATH LD_PRELOAD "
    "GIT_ASKPASS GIT_EXEC_PATH GIT_TEMPLATE_DIR SSH_ASKPASS"
)


class OmniOptions(Settings):
    """Distiller (client)."""

    enabled: bool = setting(True, "Distil at all.", variable="BACKSTAY_OMNI_ENABLED")
    enable_transform_terminal_output: bool = setting(
        True, "Distil the output of a host's own terminal.", variable="BACKSTAY_OMNI_TERMINAL"
    )
    enable_omni_cmd: bool = setting(False, "Offer the tool `omni_cmd`.", variable="BACKSTAY_OMNI_CMD")
    timeout_seconds: int = setting(
        120, "Seconds for a command of `omni_cmd`, from 1 to 3,600.", variable="BACKSTAY_OMNI_TIMEOUT_SECONDS"
    )
    sanitize_env: bool = setting(
        True, "Run `omni_cmd` without the variables below.", variable="BACKSTAY_OMNI_SANITIZE_ENV"
    )
    dangerous_env_vars: str = setting(_RISKY, "Those variables.", variable="BACKSTAY_OMNI_DANGEROUS_ENV_VARS")
    include_stderr_in_distillation: bool = setting(
        True, "Let `omni_cmd` distil stderr along with stdout.", variable="BACKSTAY_OMNI_INCLUDE_STDERR"
    )
    max_input_chars: int = setting(
        8_000_000,
        "Length of an output, from 1,000 to 20,000,000. Of a longer one, only the two ends are read and stored.",
        variable="BACKSTAY_OMNI_MAX_INPUT_CHARS",
    )
    max_output_chars: int = setting(
        80_000, "Length of distilled text, from 1,000 to 2,000,000.", variable="BACKSTAY_OMNI_MAX_OUTPUT_CHARS"
    )
    preserve_raw_on_omni_failure: bool = setting(
        True, "Let the tools return raw text, not an error, in an outage.", variable="BACKSTAY_OMNI_PRESERVE_RAW"
    )
