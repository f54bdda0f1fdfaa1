"""What the benchmarks share: running and timing programs, scoring rankings, and printing tables."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

BENCH = Path(__file__).resolve().parent
BIN = Path(os.environ.get("BOW_BIN", BENCH.parent / "build/bin"))
DEBIAN_PYTHON = "/usr/bin/python3"

# The OpenBLAS in FAISS's wheel takes its slowest kernel on a CPU newer than itself. It reads these as it
# loads, so import this module first.
os.environ.pop("OPENBLAS_L2_SIZE", None)
for flag, kernel in (("avx2", "Haswell"), ("avx512bw", "SkylakeX")):
    if flag in Path("/proc/cpuinfo").read_text().split():
        os.environ["OPENBLAS_CORETYPE"] = kernel


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    log: str

    def figures(self) -> dict[str, float]:
        """Output of a name and a number on each line."""
        return {name: float(value) for name, value in map(str.split, self.output.splitlines())}

    def answers(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]


def run(*command: object) -> Run:
    with tempfile.NamedTemporaryFile("r") as memory:
        start = time.perf_counter()
        timed = ["/usr/bin/time", "-f", "%M", "-o", memory.name, *map(str, command)]
        done = subprocess.run(timed, capture_output=True, text=True, errors="surrogateescape", check=False)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(f"{command[0]} failed: {done.stderr[-2000:]}")
        return Run(seconds, int(memory.read()) / 1024, done.stdout, done.stderr)


def bow(command: str, *arguments: object) -> Run:
    return run(BIN / f"bow-{command}", *arguments)


@contextmanager
def server(models: object, *options: str) -> Iterator[tuple[int, int]]:
    """Runs bow-serve on loopback. Yields the port and the process id, and ends with a kill."""
    command = [str(BIN / "bow-serve"), "--models", str(models), "--port", "0", *options]
    environment = os.environ | {"BOW_TOKEN": ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            port = urlsplit(process.stdout.readline().strip()).port if process.stdout else None
            if port is None:
                raise RuntimeError("bow-serve did not start")
            yield port, process.pid
        finally:
            process.kill()


def fresh(folder: Path) -> Path:
    """Deletes the folder, if there is one."""
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def photos_in(folder: Path, most: int | None = None) -> list[Path]:
    """The JPEGs of a folder, or an even spread of `most` of them."""
    photos = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg"))
    return photos[:: max(1, len(photos) // most)][:most] if most else photos


def queries_of(photo_set: Path) -> Path:
    """A set is images/GROUP/PHOTO, and queries/GROUP/PHOTO unless every image is a query."""
    return photo_set / ("queries" if (photo_set / "queries").is_dir() else "images")


def group_of(path: str | Path) -> str:
    return Path(path).parent.name


def score(photo_set: Path, answers: Iterable[Any], half: int | None = None) -> float:
    """NS for objects, P20 for categories, and otherwise mAP. A half is every second group."""
    sizes = Counter(map(group_of, photos_in(photo_set / "images")))
    groups = sorted(sizes)[half::2] if half is not None else sizes
    queries = [query.parts[-3:] for query in photos_in(queries_of(photo_set)) if group_of(query) in groups]
    rankings = {
        Path(a["query"]).parts[-3:]: [Path(r["path"]).parts[-3:] for r in a["results"]] for a in answers
    }
    total = 0.0
    for query in queries:
        ranking = rankings.get(query, [])
        if photo_set.name in ("objects", "categories"):
            depth, points = (4, 1) if photo_set.name == "objects" else (20, 5)
            total += points * sum(photo[1] == query[1] for photo in ranking[:depth])
            continue
        others = [photo for photo in ranking if photo != query]
        ranks = [rank for rank, photo in enumerate(others, 1) if photo[1] == query[1]]
        relevant = max(1, sizes[query[1]] - (query[0] == "images"))
        total += 100 * sum(found / rank for found, rank in enumerate(ranks, 1)) / relevant
    return total / len(queries)


def print_row(*cells: object) -> None:
    text = [
        (f"{cell:.0f}" if cell >= 1000 else f"{cell:.4g}") if isinstance(cell, float) else str(cell)
        for cell in cells
    ]
    print("| " + " | ".join(text) + " |", flush=True)


def print_head(names: Sequence[str]) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def print_shares(names: Sequence[str], outcomes: dict[str, list[tuple[bool, bool]]]) -> None:
    """For each group, its size and the percentage that is true in each column."""
    print_head(names)
    for group, rows in sorted(outcomes.items()):
        print_row(group, len(rows), *(100 * sum(column) / len(rows) for column in zip(*rows, strict=True)))


def print_ratio(what: str, ours: float, peer: str, theirs: float) -> None:
    print_row(what, ours, peer, theirs, f"{theirs / ours:.3g}x")


RATIO_COLUMNS = ("Stage", "bow", "Peer", "Peer's", "Ratio")
