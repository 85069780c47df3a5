"""`backstay completion`."""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete commands and flags.

    \b
    In ~/.bashrc:                 eval "$(backstay completion bash)"
    In ~/.zshrc, after compinit:  eval "$(backstay completion zsh)"
    In fish's config.fish:        backstay completion fish | source
    """
    script = get_completion_class(shell)
    assert script
    click.echo(script(context.find_root().command, {}, "backstay", "_BACKSTAY_COMPLETE").source())
