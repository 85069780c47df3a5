"""What people and scripts may type that click alone refuses: shortened flags, and text that starts with a dash."""

import re

import click

_NEGATIVE_NUMBER = re.compile(r"-\d*\.?\d+")


def spelled_out(command: click.Command, words: list[str]) -> list[str]:
    """The same command line, with each flag in full, and with a command's text after `--`."""
    is_group = isinstance(command, click.Group)
    if not is_group and not command.context_settings.get("allow_interspersed_args", True):
        return words  # They are another program's.
    takes_value = _flags(command)
    options: list[str] = []
    texts: list[str] = []
    rest = iter(words)
    for word in rest:
        typed, equals, value = word.partition("=")
        flag = _in_full(typed, takes_value)
        if word == "--":
            texts += rest
        elif flag in takes_value:
            options.append(flag + equals + value)
            if takes_value[flag] and not equals:
                following = next(rest, None)
                if following is None or not _is_text(following):
                    # Left last, click says that it needs a value, and does not take the next flag for one.
                    return options
                options.append(following)
        elif not _is_text(word):
            options.append(word)
        elif isinstance(command, click.Group):
            verb = command.get_command(click.Context(command), word)
            return [*options, word, *(spelled_out(verb, list(rest)) if verb else rest)]
        else:
            texts.append(word)
    return [*options, "--", *texts] if texts else options


def _flags(command: click.Command) -> dict[str, bool]:
    """Each flag, and whether a value follows it."""
    flags = {"--help": False}
    for option in command.params:
        if isinstance(option, click.Option):
            flags |= dict.fromkeys([*option.opts, *option.secondary_opts], not (option.is_flag or option.count))
    return flags


def _in_full(typed: str, flags: dict[str, bool]) -> str:
    matches = [flag for flag in flags if flag.startswith(typed)]
    return matches[0] if typed.startswith("--") and len(matches) == 1 else typed


def _is_text(word: str) -> bool:
    return not word.startswith("-") or word == "-" or " " in word or bool(_NEGATIVE_NUMBER.fullmatch(word))
