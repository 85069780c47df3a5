"""Real server programs, each a process of the test's own on loopback."""

import contextlib
import itertools
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path

import psutil
import psycopg

from .needs import program
from .stack import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving(name, *arguments, port, **options):
    """Yields once the program listens on the port."""
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([program(name), *map(str, arguments)], stdout=log, stderr=log, **options)
        try:
            eventually(lambda: is_listening(port) or process.poll() is not None)
            assert process.poll() is None, (log.seek(0), log.read())[1]
            yield process
        finally:
            process.kill()
            process.wait()


@contextlib.contextmanager
def redis_server():
    port = free_port()
    with serving("redis-server", "--port", port, "--bind", "127.0.0.1", "--save", "", port=port):
        yield f"redis://127.0.0.1:{port}"


@contextlib.contextmanager
def caddy_before(gateway_port, name, folder):
    """Compose's Caddyfile, on loopback. For `localhost` and names under it, Caddy signs the certificate itself."""
    port, config = free_port(), folder / "Caddyfile"
    shipped = (Path(__file__).parents[2] / "deploy/compose/Caddyfile").read_text()
    config.write_text(shipped.replace("{\n", "{\ndefault_bind 127.0.0.1\n", 1))
    settings = {"BACKSTAY_DOMAIN": f"{name}:{port}", "HTTP_PORT": str(free_port()), "HOME": str(folder)}
    settings |= {"GATEWAY_HOST": "localhost", "GATEWAY_PORT": str(gateway_port), "PATH": os.environ["PATH"]}
    with serving("caddy", "run", "--config", config, port=port, env=settings):
        eventually(lambda: _shakes_hands(name, port))
        yield f"https://{name}:{port}"


def _shakes_hands(name, port):
    """Caddy listens before it has made its certificate."""
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with socket.create_connection(("127.0.0.1", port)) as plain, context.wrap_socket(plain, server_hostname=name):
        return True


class PostgreSQL:
    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="backstay-postgresql-")), free_port()
        self._names = (f"stack_{number}" for number in itertools.count())
        # It refuses to run as root.
        self._as = {"user": "nobody", "cwd": self.folder} if os.getuid() == 0 else {}
        if self._as:
            shutil.chown(self.folder, "nobody")
        options = ["--auth=trust", "--username=backstay", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([self._program("initdb"), *options, self.folder], check=True, capture_output=True, **self._as)
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    def _program(self, name):
        return os.path.realpath(program(name))

    def url(self, database="postgres"):
        return f"postgresql://backstay@127.0.0.1:{self.port}/{database}"

    def start(self):
        command = [self._program("postgres"), "-D", self.folder, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = psutil.Popen([*command, "-N", "200"], stderr=subprocess.DEVNULL, **self._as)
        eventually(self._answers)

    def _answers(self):
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True
        return False

    def new_database(self):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := next(self._names))}")
        return self.url(name)

    def _each(self, action):
        self.process.suspend()
        processes = [*self.process.children(), self.process]
        for process in processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                action(process)
        return processes

    def kill(self):
        psutil.wait_procs(self._each(psutil.Process.kill), timeout=3)

    def pause(self):
        self._each(psutil.Process.suspend)

    def resume(self):
        self._each(psutil.Process.resume)
