"""A folder that serves as a proxy, from which the real go command fills a user's module cache."""

import json
import os
import re
import subprocess
import zipfile

from tests.support.needs import program


class Proxy:
    def __init__(self, folder):
        self.folder = folder

    def publish(self, module, files, version="v1.0.0", more="go 1.21\n"):
        folder = self.folder / re.sub("[A-Z]", lambda letter: f"!{letter[0].lower()}", module) / "@v"
        folder.mkdir(parents=True, exist_ok=True)
        files = {"go.mod": f"module {module}\n\n{more}"} | files
        (folder / f"{version}.mod").write_text(files["go.mod"])
        (folder / f"{version}.info").write_text(json.dumps({"Version": version}))
        with (folder / "list").open("a") as versions:
            versions.write(f"{version}\n")
        with zipfile.ZipFile(folder / f"{version}.zip", "w") as archive:
            for path, content in files.items():
                archive.writestr(f"{module}@{version}/{path}", content)

    def go(self, folder, *words):
        variables = {"GOPROXY": self.folder.as_uri(), "GONOSUMDB": "*", "GOFLAGS": "-modcacherw"}
        done = subprocess.run([program("go"), *words], cwd=folder, env=os.environ | variables, capture_output=True)
        assert done.returncode == 0, done.stderr
