"""A client of bow-serve on loopback."""

import http.client
import json
import time
from typing import Any
from urllib.parse import urlencode


class Client:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)

    def call(self, method: str, route: str, body: bytes | None = None, **query: object) -> tuple[int, Any]:
        parameters = urlencode(query, doseq=True, errors="surrogateescape")
        self.connection.request(method, f"/api/{route}?{parameters}", body)
        response = self.connection.getresponse()
        return response.status, json.load(response)

    def succeed(self, method: str, route: str, body: bytes | None = None, **query: object) -> Any:
        status, answer = self.call(method, route, body, **query)
        if status >= 300:
            raise RuntimeError(f"{method} {route} gave {status}: {answer}")
        return answer

    def time_search(self, photo: bytes) -> float:
        start = time.perf_counter()
        self.succeed("POST", "search", photo)
        return 1000 * (time.perf_counter() - start)

    def paths(self) -> set[str]:
        found: set[str] = set()
        while images := self.succeed("GET", "images", offset=len(found), limit=1000)["images"]:
            found |= {image["path"] for image in images}
        return found
