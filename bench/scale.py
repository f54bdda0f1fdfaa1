#!/usr/bin/env python3
"""Measures bow on 1,000 to 1,000,000 photos, with FAISS's binary inverted file beside it.

    bench/scale.py WORK --pool FOLDER... --set SET [--steps STEP...]

The large indexes are collages of the real photos in the pool (see scale.cpp). SET holds images/CLASS/ and
queries/CLASS/, of other things than the pool shows. Indexes stay in WORK and are used again: 100,000 photos
take 4 GB. The step `million` runs only when it is named, and needs 40 GB until it ends.
"""

import argparse
import json
import os
import shutil
import statistics
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from common import BIN

WORDS = 65536
Figures = dict[str, Any]


def run(*line: object) -> Figures:
    """The output, times and peak memory of a command. Mapped files do not count as memory."""
    peak = 0
    with tempfile.TemporaryFile("w+") as out:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in line], stdout=out)
        while (ended := os.wait4(process.pid, os.WNOHANG))[0] == 0:
            fields = Path(f"/proc/{process.pid}/status").read_text().partition("RssAnon:")[2].split()
            peak = max(peak, int(fields[0]) if fields else 0)
            time.sleep(min(0.05, 0.001 + (time.perf_counter() - start) / 100))
        seconds = time.perf_counter() - start
        if ended[1] != 0:
            raise SystemExit(f"{line[0]} failed")
        out.seek(0)
        cpu = ended[2].ru_utime + ended[2].ru_stime
        return {"out": out.read(), "seconds": seconds, "cpu_seconds": cpu, "peak_mb": peak / 1024}


def bow(command: str, models: Path, *arguments: object) -> Figures:
    return run(BIN / f"bow-{command}", "--models", models, *arguments)


def show(what: str, figures: Figures) -> None:
    numbers = (f"{name} {value:.5g}" for name, value in figures.items() if name != "out")
    print(f"{what}: {', '.join(numbers)}", flush=True)


def median_seconds(work: Callable[[], Figures]) -> float:
    return float(statistics.median(work()["seconds"] for _ in range(5)))


def sections(segment: Path) -> dict[str, Any]:
    """The sections of a segment, read as docs/file-format.md describes them."""
    data = np.memmap(segment, np.uint8, "r")
    header_end = 32 + struct.unpack_from("<Q", data[16:24].tobytes())[0]
    body = data[-(-header_end // 512) * 512 :]
    entries = struct.iter_unpack("<8sQQ", data[64:header_end].tobytes())
    return {tag.decode().strip(): np.asarray(body[at : at + size]) for tag, at, size in entries}


class Bench:
    def __init__(self, work: Path, pool: list[Path], photo_set: Path) -> None:
        self.work, self.pool, self.set = work, pool, photo_set
        photos = sorted((photo_set / "queries").glob("*/*"))
        self.queries = photos[:: max(1, len(photos) // 20)]

    def index(self, photos: int, bare: bool = False) -> Path:
        real = self.work / "pool"
        if not (real / "index").exists():
            bow("train", real, "--k", WORDS, *self.pool)
            bow("build-index", real)
        models = self.work / f"{photos}{'-bare' if bare else ''}"
        if not models.exists():
            options = ["--pool", real, "--photos", photos, *(["--bare"] if bare else [])]
            show(f"writing {models.name}", bow("bench-scale", models, *options))
        return models

    def searches(self, models: Path, *arguments: object) -> Figures:
        done = bow("bench-scale", models, *arguments)
        return {**json.loads(done["out"]), "peak_mb": done["peak_mb"]}

    def make(self) -> None:
        for photos in (1000, 25_000, 100_000):
            self.index(photos)

    def rank(self) -> None:
        """rank_ms is by words alone; search_ms adds colour, geometry and the match graph."""
        for photos in (1000, 100_000):
            show(f"searching {photos}", self.searches(self.index(photos), *self.queries))

    def faiss(self) -> None:
        """FAISS scans the same lists, and is spared the voting. Its nearest-only search does less still."""
        faiss, ivf_tools = import_module("faiss"), import_module("faiss.contrib.ivf_tools")
        models = self.index(100_000)
        peer = faiss.IndexBinaryIVF(faiss.IndexBinaryFlat(64), 64, 2 * WORDS)
        peer.is_trained = True
        parts = [sections(segment) for segment in models.glob("index/segment-*.bow")]
        lists = [(p["PSTARTS"].view("<u4"), p["PIDS"].view("<u2"), p["PSIGNS"].reshape(-1, 8)) for p in parts]
        for word in range(2 * WORDS):
            ids = np.concatenate([photos[at[word] : at[word + 1]] for at, photos, _ in lists], dtype=np.int64)
            codes = np.concatenate([signs[at[word] : at[word + 1]] for at, _, signs in lists])
            peer.invlists.add_entries(word, len(ids), faiss.swig_ptr(ids), faiss.swig_ptr(codes))
            peer.ntotal += len(ids)
        ways: dict[str, Callable[[Any, Any], object]] = {
            "range": lambda signs, words: ivf_tools.range_search_preassigned(peer, signs, 19, words),
            "nearest": lambda signs, words: ivf_tools.search_preassigned(peer, signs, 1, words),
        }
        for threads in sorted({1, len(os.sched_getaffinity(0))}):
            with tempfile.TemporaryDirectory() as bags:
                ours = self.searches(models, "--threads", threads, "--bags", bags, *self.queries)["rank_ms"]
                signs = [
                    np.fromfile(file, np.uint8).reshape(-1, 8) for file in sorted(Path(bags).glob("*.signs"))
                ]
                words = [
                    np.fromfile(file, "<u4").reshape(-1, 1) for file in sorted(Path(bags).glob("*.words"))
                ]
            faiss.omp_set_num_threads(threads)
            for name, search in ways.items():
                times = []
                for query_signs, query_words in [*zip(signs, words, strict=True)] * 2:
                    start = time.perf_counter()
                    search(query_signs, query_words.astype(np.int64))
                    times.append(1000 * (time.perf_counter() - start))
                theirs = statistics.median(times[len(signs) :])
                show(
                    f"FAISS {name}, {threads} threads", {"ms": theirs, "bow_ms": ours, "ratio": theirs / ours}
                )

    def accuracy(self) -> None:
        models = self.index(100_000)
        bow("build-index", models, self.set / "images")
        figures = json.loads(bow("eval", models, "--json", self.set / "queries")["out"])
        show("among 100000 distractors", {name: figures[name] for name in ("queries", "mAP", "top1")})

    def update(self) -> None:
        models = self.index(100_000)

        def add_one() -> Figures:
            done = bow("build-index", models, self.queries[0])
            bow("build-index", models, "--remove", self.queries[0])
            return done

        show("adding one photo to 100000", {"seconds": median_seconds(add_one)})
        ours = median_seconds(partial(bow, "build-index", models))
        find = median_seconds(
            partial(run, "find", f"{models}-photos", "-type", "f", "-printf", "%p %s %T@\n")
        )
        show("a build of 100000 unchanged", {"seconds": ours, "find_seconds": find, "ratio": ours / find})

    def pairs(self) -> None:
        show("bow-pairs on 25000", bow("pairs", self.index(25_000)))

    def million(self) -> None:
        for photos in (100_000, 1_000_000):
            models = self.index(photos, bare=True)
            show(f"searching {models.name}", self.searches(models, *self.queries[:3]))
            show(f"adding one photo to {models.name}", bow("build-index", models, self.queries[0]))
            shutil.rmtree(models)


def main() -> None:
    steps = ["make", "rank", "faiss", "accuracy", "update", "pairs"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--pool", type=Path, nargs="+", required=True)
    parser.add_argument("--set", type=Path, required=True)
    parser.add_argument("--steps", nargs="+", choices=[*steps, "million"], default=steps)
    arguments = parser.parse_args()
    bench = Bench(arguments.work.resolve(), arguments.pool, arguments.set)
    for step in arguments.steps:
        getattr(bench, step)()


if __name__ == "__main__":
    main()
