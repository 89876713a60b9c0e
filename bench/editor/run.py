"""Times the language server on a project: loading, diagnostics after a keystroke, completion, and memory.

It types a statement, key by key, into blocks picked at random, and closes the file unsaved. Files are
picked in proportion to their size. Other options, such as --game and --base, go to the server.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Message = dict[str, Any]
TYPED = "if = { limit = { always = yes } add_gold = 5 }"
BLOCK = re.compile(r"^\s+[^#]*= \{\s*$")


class Server:
    def __init__(self, bsm: Path, options: list[str], by_cpu: bool) -> None:
        self.process = subprocess.Popen([bsm, "lsp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.requests = 0
        self.by_cpu = by_cpu
        self.started = 0.0 if by_cpu else self.now()

    def now(self) -> float:
        """Linux makes the id of a process's CPU clock from the id of the process."""
        return time.clock_gettime(~self.process.pid << 3 | 2) if self.by_cpu else time.perf_counter()

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, wanted: Callable[[Message], bool]) -> Message:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            message: Message = json.loads(self.process.stdout.read(length + 2))
            if wanted(message):
                return message

    def ask(self, method: str, params: Message) -> Any:
        self.requests += 1
        self.send(id=self.requests, method=method, params=params)
        return self.wait_for(lambda message: "method" not in message and message["id"] == self.requests)[
            "result"
        ]

    def wait_for_diagnostics(self, uri: str, version: int) -> None:
        wanted = {"uri": uri, "version": version}.items()
        self.wait_for(lambda message: wanted <= message.get("params", {}).items())

    def resident_mb(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) / 1024


class Typist:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.edits: list[float] = []
        self.warnings: list[float] = []
        self.completions: list[float] = []

    def open(self, path: Path) -> list[str]:
        text = path.read_text("utf-8-sig", errors="replace")
        document = {"uri": path.as_uri(), "languageId": "bsm", "version": 0, "text": text}
        self.server.send(method="textDocument/didOpen", params={"textDocument": document})
        self.server.wait_for_diagnostics(path.as_uri(), 0)
        return text.split("\n")

    def close(self, path: Path) -> None:
        self.server.send(method="textDocument/didClose", params={"textDocument": {"uri": path.as_uri()}})

    def wait_for_warnings(self, uri: str) -> None:
        """Hints need the analysis, and the server has published it by the second reply."""
        start = {"line": 0, "character": 0}
        params = {"textDocument": {"uri": uri}, "range": {"start": start, "end": start}}
        for _ in range(2):
            self.server.ask("textDocument/inlayHint", params)

    def type_into(self, uri: str, line: int, column: int) -> None:
        """Every fifth key also asks for a completion, before the diagnostics have come."""
        for at, key in enumerate(TYPED):
            start = {"line": line, "character": column + at}
            change = {"range": {"start": start, "end": start}, "text": key}
            document = {"uri": uri, "version": at + 1}
            began = self.server.now()
            self.server.send(
                method="textDocument/didChange", params={"textDocument": document, "contentChanges": [change]}
            )
            if at % 5 == 4:
                cursor = {"line": line, "character": column + at + 1}
                self.server.ask("textDocument/completion", {"textDocument": document, "position": cursor})
                self.completions.append(self.server.now() - began)
                self.wait_for_warnings(uri)
            else:
                self.server.wait_for_diagnostics(uri, at + 1)
                self.edits.append(self.server.now() - began)
                self.wait_for_warnings(uri)
                self.warnings.append(self.server.now() - began)


def describe(seconds: list[float]) -> str:
    marks = statistics.quantiles(seconds, n=100)
    return f"median {marks[49] * 1000:.1f} ms, 95th percentile {marks[94] * 1000:.1f} ms, of {len(seconds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds bsm")
    parser.add_argument("project", type=Path, nargs="?", default=Path(__file__).parents[2] / "samples/hearth")
    parser.add_argument("--cpu", action="store_true", help="give the server's CPU time, for a busy machine")
    parser.add_argument("--edits", type=int, default=1000)
    arguments, options = parser.parse_known_args()
    root = arguments.project.resolve()
    scripts = sorted(
        path for path in root.rglob("*") if re.search(r"/(events|\w*effects)/.*\.(txt|bsm)$", path.as_posix())
    )
    sizes = [path.stat().st_size for path in scripts]
    choices = random.Random(0)

    server = Server(arguments.build / "bsm", options, arguments.cpu)
    watches = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
    server.ask("initialize", {"capabilities": watches, "rootUri": root.as_uri()})
    server.send(method="initialized", params={})
    typist = Typist(server)
    typist.open(scripts[0])
    print(f"first diagnostics: {(server.now() - server.started) * 1000:.0f} ms")
    typist.close(scripts[0])

    memory = [server.resident_mb()]
    while len(typist.edits) + len(typist.completions) < arguments.edits:
        [path] = choices.choices(scripts, sizes)
        lines = typist.open(path)
        if blocks := [at for at, line in enumerate(lines) if BLOCK.match(line) and line.isascii()]:
            line = choices.choice(blocks)
            typist.type_into(path.as_uri(), line, len(lines[line]))
        typist.close(path)
        server.ask("workspace/symbol", {"query": "#"})
        memory.append(server.resident_mb())
    print(f"first diagnostics after a key: {describe(typist.edits)}")
    print(f"all diagnostics after a key: {describe(typist.warnings)}")
    print(f"completion after a key: {describe(typist.completions)}")
    print(
        "memory, from start to end:",
        ", ".join(f"{memory[(len(memory) - 1) * n // 5]:.0f}" for n in range(6)),
        "MB",
    )
    server.ask("shutdown", {})
    server.send(method="exit")


if __name__ == "__main__":
    main()
