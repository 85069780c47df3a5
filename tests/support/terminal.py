"""An interactive program in a terminal of its own: tmux, on a private socket."""

import contextlib
import re
import tempfile

from .needs import program
from .stack import eventually


class Terminal:
    def __init__(self, user, cwd, *command, width=180):
        # A socket's path must be short.
        self._folder = tempfile.TemporaryDirectory(prefix="tmux-")
        self._user = user
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", width, "-y", 60, "-c", cwd, *command)

    def tmux(self, *arguments, check=True):
        return self._user.run(
            program("tmux"), "-u", "-S", f"{self._folder.name}/socket", *arguments, check=check
        ).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J")

    def type(self, line):
        self.tmux("send-keys", "-l", line)
        self.shows(re.escape(line))
        self.tmux("send-keys", "Enter")

    def shows(self, pattern):
        with contextlib.suppress(AssertionError):
            return eventually(lambda: re.search(pattern, self.screen(), re.MULTILINE), 90).group()
        raise AssertionError(f"{pattern} is not on the screen:\n{self.screen()}")

    def resize(self, width):
        self.tmux("resize-window", "-x", width, "-y", 60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tmux("kill-server", check=False)
        self._folder.cleanup()
