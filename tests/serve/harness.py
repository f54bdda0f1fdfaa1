"""Runs bow-serve on a free loopback port, and talks to it."""

import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("BOW_BIN", ROOT / "build/bin")).resolve()
SAMPLES = Path("/usr/share/doc/opencv-doc/examples/data")
TOKEN = "sixteen-letters!"
PATIENCE = 120  # seconds; only a failure takes this long
# Nothing inherited may lock the server, or send its requests through a proxy.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "BOW_TOKEN" and not k.lower().endswith("_proxy")}


def sample(name):
    return (SAMPLES / name).read_bytes()


def run(folder, command, *arguments, check=True):
    return subprocess.run(
        [BIN / f"bow-{command}", *arguments],
        cwd=folder,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        check=check,
        timeout=PATIENCE,
    )


def copy_samples(folder, names):
    """`names` maps each path within `folder` to the name of a sample."""
    for path, name in names.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SAMPLES / name, folder / path)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.body)


def read_reply(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return Reply(response.status, response.headers, response.read())


class Server:
    def __init__(self, folder, *arguments, environment=()):
        self.folder = folder
        self.uploads = folder / "models/uploads"
        self.messages = tempfile.NamedTemporaryFile("a")  # noqa: SIM115
        self.process = subprocess.Popen(
            [BIN / "bow-serve", "--port", "0", *arguments],
            cwd=folder,
            env=ENVIRONMENT | dict(environment),
            stdout=subprocess.PIPE,
            stderr=self.messages,
            text=True,
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:")
        self.port = urlsplit(self.url).port

    def said(self):
        return Path(self.messages.name).read_text()

    @property
    def owner_url(self):
        wait_until(lambda: "#key=" in self.said())
        return re.search(r"http\S+#key=\w+", self.said())[0]

    @property
    def owner(self):
        """The headers of whoever started it."""
        return {"Owner-Key": self.owner_url.partition("=")[2]}

    def call(self, method, route, body=None, headers=(), **parameters):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        query = "?" + urlencode(parameters, doseq=True, errors="surrogateescape") if parameters else ""
        try:
            connection.request(method, route + query, body, dict(headers))
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, route, **parameters):
        return self.call("GET", route, **parameters)

    def search(self, photo, **parameters):
        return self.call("POST", "/api/search", photo, **parameters)

    def add(self, name, photo):
        return self.call("POST", "/api/images", photo, name=name)

    def remove(self, path):
        return self.call("DELETE", "/api/images", path=path)

    def paths(self):
        return [image["path"] for image in self.get("/api/images", limit=1000).json["images"]]

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=PATIENCE)

    def begin_post(self, route, length):
        """Sends a header, and returns once the server has read it."""
        connection = self.connect()
        head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
        connection.sendall(head.encode() + b"Expect: 100-continue\r\n\r\n")
        expected = b"HTTP/1.1 100 Continue\r\n\r\n"
        assert connection.recv(len(expected), socket.MSG_WAITALL) == expected
        return connection

    def kill(self):
        self.process.kill()
        self.process.communicate()
        sys.stderr.write(self.said())

    def stop(self):
        """A crash, or a sanitizer's report, shows in the exit status."""
        if self.process.stdout.closed:
            return
        self.process.terminate()
        try:
            assert self.process.wait(PATIENCE) == 0
        finally:
            self.kill()
