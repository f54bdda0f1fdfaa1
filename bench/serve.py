#!/usr/bin/env python3
"""Measures bow-serve on a folder of photos, with the load coming from this process over loopback.

It is not called http.py, which would hide Python's own http from every script in this folder.
"""

import argparse
import itertools
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from client import Client
from common import bow, server


@dataclass
class Setup:
    models: str
    queries: list[str]  # indexed photos that can be searched for
    photos: list[bytes]  # their contents

    def seconds_of_search(self, queries: list[str], *options: str) -> float:
        return bow("search", "--json", "--models", self.models, *options, *queries).seconds

    def rate_of_search(self, *options: str) -> float:
        """Queries a second of bow-search, without what it takes to start."""
        start_up = self.seconds_of_search(self.queries[:1], *options)
        return (len(self.queries) - 1) / (self.seconds_of_search(self.queries, *options) - start_up)

    def new_photo(self, number: int) -> bytes:
        """Bytes past its end make a photo new to the index, which would not analyse a copy."""
        return self.photos[number % len(self.photos)] + str(number).encode()


def in_parallel(jobs: list[Callable[[], None]]) -> None:
    with ThreadPoolExecutor(len(jobs)) as pool:
        for future in [pool.submit(job) for job in jobs]:
            future.result()


def overhead(setup: Setup) -> str:
    """On one thread, bow-search is a loop of library calls."""
    library, served = [], []
    with server(setup.models, "--threads", "1") as (port, _):
        for _ in range(3):
            library.append(1000 / setup.rate_of_search("--threads", "1"))
            client = Client(port)
            served.append(statistics.mean(client.time_search(photo) for photo in setup.photos))
    direct, remote = min(library), min(served)
    return f"a search: {remote:.2f} ms over HTTP, {direct:.2f} ms in the library, {remote - direct:+.2f} ms"


def throughput(setup: Setup) -> str:
    def search(port: int, photos: Iterator[bytes]) -> None:
        client = Client(port)
        for photo in photos:
            client.time_search(photo)

    def rate(port: int) -> float:
        photos, start = iter(setup.photos), time.perf_counter()
        in_parallel([lambda: search(port, photos)] * 16)
        return len(setup.photos) / (time.perf_counter() - start)

    with server(setup.models) as (port, _):
        served, direct = map(max, zip(*[(rate(port), setup.rate_of_search()) for _ in range(3)], strict=True))
    return f"16 clients: {served:.1f} a second, bow-search {direct:.1f}, {served / direct:.0%}"


def writes(setup: Setup) -> str:
    done = threading.Event()

    def p99(port: int) -> float:
        client = Client(port)
        return statistics.quantiles([client.time_search(photo) for photo in setup.photos * 3], n=100)[98]

    def add(port: int) -> int:
        client, count = Client(port), 0
        while not done.is_set():
            client.succeed("POST", "images", setup.new_photo(count))
            count += 1
        return count

    with server(setup.models) as (port, _), ThreadPoolExecutor(1) as pool:
        quiet = p99(port)
        added = pool.submit(add, port)
        try:
            busy = p99(port)
        finally:
            done.set()
        return (
            f"p99: {busy:.1f} ms beside {added.result()} additions, {quiet:.1f} ms alone, {busy / quiet:.2f}x"
        )


def soak(setup: Setup, seconds: float, pause: float) -> str:
    """Exits at a wrong answer or a lost write. Memory is what is resident and no mapped file."""
    start = time.monotonic()
    counts: list[str] = []
    memory: list[int] = []
    uploads: list[str] = []
    removed: dict[str, float] = {}  # when each removal was acknowledged
    random_number = random.Random(1).randrange
    numbers = itertools.count()

    def require(holds: bool, fault: str) -> None:
        if not holds:
            sys.exit(f"soak failed: {fault}")

    def search(client: Client) -> None:
        number, asked = random_number(len(setup.photos)), time.monotonic()
        results = client.succeed("POST", "search", setup.photos[number], top=20)["results"]
        paths = [result["path"] for result in results]
        require(setup.queries[number] in paths, f"{setup.queries[number]} did not find itself")
        require(all(removed.get(path, asked) >= asked for path in paths), "a removed photo was found")

    def change(client: Client) -> None:
        photo = setup.new_photo(next(numbers))
        uploads.append(client.succeed("POST", "images", photo)["path"])
        results = client.succeed("POST", "search", photo, top=20)["results"]
        require(uploads[-1] in [result["path"] for result in results], "an added photo was not found")
        if len(uploads) > 30:
            path = client.succeed("DELETE", "images", path=uploads.pop(random_number(30)))["path"]
            removed[path] = time.monotonic()

    def misuse(client: Client) -> None:
        photo = setup.photos[0]
        statuses = [
            client.call("POST", "search", photo[: len(photo) // 2])[0],
            client.call("POST", "search", photo, top="many")[0],
            client.call("POST", "images", photo, name="../out.jpg")[0],
            client.call("POST", "nowhere", photo)[0],
            client.call("DELETE", "images", path="none.jpg")[0],
        ]
        require(statuses == [422, 400, 400, 404, 404], f"bad requests got {statuses}")
        memory.append(int(Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0]) >> 10)

    def repeat(step: Callable[[Client], None]) -> Callable[[], None]:
        def loop() -> None:
            client = Client(port)
            while time.monotonic() < start + seconds:
                step(client)
                counts.append(step.__name__)
                time.sleep(pause)

        return loop

    with server(setup.models) as (port, pid):
        before = Client(port).paths()
        in_parallel([repeat(step) for step in (search, search, search, change, misuse)])
    with server(setup.models) as (port, _):
        require(Client(port).paths() == before | set(uploads), "a write was lost in the kill")
    fifths = [max(memory[len(memory) * i // 5 : len(memory) * (i + 1) // 5], default=0) for i in range(5)]
    return f"soak: {dict(Counter(counts))}, no wrong answer, no lost write; peak MB by fifths {fifths}"


def main() -> None:
    measures = {"overhead": overhead, "throughput": throughput, "writes": writes}
    parser = argparse.ArgumentParser(description="Measure bow-serve on a folder of photos.")
    parser.add_argument("photos", help="a folder, which is indexed into a temporary one")
    parser.add_argument("--queries", type=int, default=200, help="how many of them to search for")
    parser.add_argument("--only", choices=measures, help="take one measure")
    parser.add_argument("--soak", type=float, metavar="SECONDS", help="run a mixed load instead")
    parser.add_argument("--pause", type=float, default=0, help="seconds between a soak client's steps")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as models:
        setup = Setup(models, [], [])
        bow("build-index", arguments.photos, "--models", models)
        with server(setup.models) as (port, _):
            client = Client(port)
            paths = sorted(client.paths())
            chosen = random.Random(0).sample(paths, min(arguments.queries, len(paths)))
            setup.queries = [path for path in chosen if client.call("GET", "search", path=path)[0] == 200]
        setup.photos = [Path(path).read_bytes() for path in setup.queries]
        if arguments.soak:
            print(soak(setup, arguments.soak, arguments.pause))
            return
        for name in [arguments.only] if arguments.only else measures:
            print(measures[name](setup), flush=True)


if __name__ == "__main__":
    main()
