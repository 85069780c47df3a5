"""Rust projects, and a registry on loopback from which the real cargo fills a user's home."""

import functools
import hashlib
import http.server
import io
import json
import subprocess
import tarfile
import threading

from tests.support.needs import program


def manifest(name, more="", version="0.1.0"):
    return f'[package]\nname = "{name}"\nversion = "{version}"\nedition = "2021"\n{more}'


def cargo(folder, *words):
    done = subprocess.run([program("cargo"), *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Registry:
    """It stands for the default registry in the settings of `home`."""

    def __init__(self, folder, home):
        self._folder = folder
        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Quiet, directory=folder))
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{self._server.server_port}"
        for each in (folder, home):
            each.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_text(json.dumps({"dl": address + "/{crate}-{version}.crate"}))
        (home / "config.toml").write_text(
            f'source.crates-io.replace-with = "near"\nsource.near.registry = "sparse+{address}/"\n'
            f'registries.firm.index = "sparse+{address}/./"\nhttp.proxy = ""\n'
        )

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def publish(self, name, files, version="1.0.0", needs=(), features=(), more=""):
        """The name has over three letters."""
        dependencies = "".join(f'{each} = "1"\n' for each in needs)
        switches = "".join(f"{each} = []\n" for each in features)
        settings = manifest(name, f"{more}[dependencies]\n{dependencies}[features]\n{switches}", version)
        archive = self._folder / f"{name}-{version}.crate"
        with tarfile.open(archive, "w:gz") as packed:
            for path, content in {"Cargo.toml": settings, **files}.items():
                data = content if isinstance(content, bytes) else content.encode()
                member = tarfile.TarInfo(f"{name}-{version}/{path}")
                member.size = len(data)
                packed.addfile(member, io.BytesIO(data))
        usual = {"req": "^1", "features": [], "optional": False, "default_features": True, "kind": "normal"}
        entry = {"name": name, "vers": version, "deps": [{"name": each, **usual} for each in needs]}
        entry |= {"cksum": hashlib.sha256(archive.read_bytes()).hexdigest(), "features": {f: [] for f in features}}
        (index := self._folder / name[:2] / name[2:4] / name).parent.mkdir(parents=True, exist_ok=True)
        with index.open("a") as file:
            file.write(json.dumps(entry) + "\n")
