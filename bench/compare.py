#!/usr/bin/env python3
"""Compares accuracy, speed, memory and index size with COLMAP, an OpenCV + FAISS script and DINOv2."""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from common import BENCH, Run, bow, photos_in, print_head, print_row, queries_of, run, score


@dataclass
class Outcome:
    answers: list[Any]
    index_seconds: float  # from files to an index, with any training
    search_seconds: float  # from files to rankings, for all queries
    runs: list[Run]
    index_bytes: int


def depth_of(photo_set: Path) -> int:
    return 2000 if (photo_set / "truth.json").exists() else 100


def with_bow(photo_set: Path, work: Path) -> Outcome:
    looks = ("--features", "colour,texture,shape,words") if photo_set.name == "categories" else ()
    index = bow("build-index", photo_set / "images", "--models", work)
    top = ("--top", depth_of(photo_set))
    search = bow("search", queries_of(photo_set), *top, "--json", "--models", work, *looks)
    size = bow("info", "--json", "--models", work).answers()[0]["bytes"]
    return Outcome(search.answers(), index.seconds, search.seconds, [index, search], size)


def with_script(python: str, script: str, photo_set: Path, work: Path) -> Outcome:
    """A script may write the seconds of its search to a file, if it did other work beside it."""
    program = (python, BENCH / "peers" / script)
    index = run(*program, "index", photo_set / "images", work)
    search = run(*program, "search", queries_of(photo_set), work, depth_of(photo_set))
    seconds = float((work / "seconds").read_text()) if (work / "seconds").exists() else search.seconds
    # Describing the same photos again would take the network as long again, so it does not.
    if script == "dinov2.py" and queries_of(photo_set).name == "images":
        seconds = index.seconds
    if script == "colmap.py":
        size = (work / "index").stat().st_size - (work / "vocabulary").stat().st_size
    else:
        size = (work / "index.npz").stat().st_size
    return Outcome(search.answers(), index.seconds, seconds, [index, search], size)


def average_precision(ranking: list[str], right: set[str], ignored: set[str]) -> float:
    """By trapezoids, as in Revisited Oxford (Radenovic and others, 2018)."""
    area, found = 0.0, 0
    for seen, name in enumerate(name for name in ranking if name not in ignored):
        if name in right:
            area += ((found / seen if seen else 1) + (found + 1) / (seen + 1)) / 2
            found += 1
    return area / len(right)


def accuracy(photo_set: Path, answers: list[Any]) -> str:
    """A set with a truth.json, as `bow-eval --truth` takes it, is scored by that."""
    if not (photo_set / "truth.json").exists():
        return f"{score(photo_set, answers):.4g}"
    rankings = {Path(a["query"]).name: [Path(r["path"]).name for r in a["results"]] for a in answers}
    figures = defaultdict(list)
    for query, labels in json.loads((photo_set / "truth.json").read_text()).items():
        easy, hard, junk = (set(labels[kind]) for kind in ("easy", "hard", "junk"))
        ranking = [name for name in rankings.get(query, []) if name not in junk]
        if right := easy | hard:
            figures["mAP"].append(average_precision(ranking, right, set()))
            figures["top1"].append(float(bool(right.intersection(ranking[:1]))))
        if hard:
            figures["hard"].append(average_precision(ranking, hard, easy))
    return ", ".join(f"{name} {100 * mean(values):.1f}" for name, values in figures.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sets", type=Path, nargs="+", help="folders of images/GROUP/*.jpg, and maybe queries/"
    )
    parser.add_argument("--torch", metavar="PYTHON", help="a Python with torch, transformers and pillow")
    parser.add_argument("--no-colmap", action="store_true", help="leave out the slowest peer")
    options = parser.parse_args()
    engines: dict[str, Any] = {
        "bow": with_bow,
        "OpenCV + FAISS": partial(with_script, sys.executable, "opencv_faiss.py"),
    }
    if not options.no_colmap:
        engines["COLMAP"] = partial(with_script, sys.executable, "colmap.py")
    if options.torch:
        engines["DINOv2-small"] = partial(with_script, options.torch, "dinov2.py")
    print_head(
        ("Set", "Engine", "Accuracy", "Photos indexed a second", "ms a query", "Peak MB", "KB a photo")
    )
    for photo_set in map(Path.resolve, options.sets):
        photos, queries = len(photos_in(photo_set / "images")), len(photos_in(queries_of(photo_set)))
        for name, engine in engines.items():
            with tempfile.TemporaryDirectory() as work:
                result = engine(photo_set, Path(work))
            speeds = (photos / result.index_seconds, 1000 * result.search_seconds / queries)
            memory = round(max(step.megabytes for step in result.runs))
            print_row(
                photo_set.name,
                name,
                accuracy(photo_set, result.answers),
                *speeds,
                memory,
                result.index_bytes / 1000 / photos,
            )


if __name__ == "__main__":
    main()
