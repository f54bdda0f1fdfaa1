#!/usr/bin/env python3
"""Compares accuracy, speed, memory and index size with COLMAP, an OpenCV + FAISS script and DINOv2."""

import argparse
import re
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from common import BENCH, Run, bow, photos_in, print_head, print_row, queries_of, run, score


@dataclass
class Outcome:
    answers: list[Any]
    index_seconds: float  # from files to an index, with any training
    search_seconds: float  # from files to rankings, for all queries
    runs: list[Run]
    index_bytes: int


def with_bow(photo_set: Path, work: Path) -> Outcome:
    looks = ("--features", "colour,texture,shape,words") if photo_set.name == "categories" else ()
    index = bow("build-index", photo_set / "images", "--models", work)
    search = bow("search", queries_of(photo_set), "--top", 100, "--json", "--models", work, *looks)
    size = bow("info", "--json", "--models", work).answers()[0]["bytes"]
    return Outcome(search.answers(), index.seconds, search.seconds, [index, search], size)


def with_script(python: str, script: str, photo_set: Path, work: Path) -> Outcome:
    index = run(python, BENCH / "peers" / script, "index", photo_set / "images", work)
    search = run(python, BENCH / "peers" / script, "search", queries_of(photo_set), work)
    # Describing the same photos again would take the network as long again, so it does not.
    asked = index if script == "dinov2.py" and queries_of(photo_set).name == "images" else search
    size = (work / "index.npz").stat().st_size
    return Outcome(search.answers(), index.seconds, asked.seconds, [index, search], size)


def with_colmap(program: str, photo_set: Path, work: Path) -> Outcome:
    """COLMAP 3.13 with its own settings, but for a vocabulary of 8,192 words trained on the set."""
    database, tree = ("--database_path", work / "db"), ("--vocab_tree_path", work / "tree")

    def extract(folder: Path) -> Run:
        names = work / f"{folder.name}.txt"
        names.write_text("".join(f"{photo.relative_to(photo_set)}\n" for photo in photos_in(folder)))
        images = ("--image_path", photo_set, "--image_list_path", names)
        return run(program, "feature_extractor", *database, *images, "--FeatureExtraction.use_gpu", 0)

    queries = queries_of(photo_set)
    indexed = extract(photo_set / "images")
    training = ("--num_visual_words", 8192, "--num_iterations", 10, "--num_rounds", 1)
    trained = run(program, "vocab_tree_builder", *database, *tree, *training)
    asked = indexed if queries.name == "images" else extract(queries)
    lists = (
        "--database_image_list_path",
        work / "images.txt",
        "--query_image_list_path",
        work / f"{queries.name}.txt",
    )
    output = ("--num_images", 100, "--output_index_path", work / "index")
    found = run(program, "vocab_tree_retriever", *database, *tree, *lists, *output)
    blocks = (found.output + found.log).split("Querying for image ")[1:]
    answers = [
        {"query": b.split()[0], "results": [{"path": p} for p in re.findall(r"image_name=(\S+),", b)]}
        for b in blocks
    ]
    ranking = sum(float(re.findall(r" in ([\d.]+)s", block)[0]) for block in blocks)
    print(
        f"COLMAP trains in {trained.seconds:.0f} s, and ranks in {1000 * ranking / len(blocks):.1f} ms",
        file=sys.stderr,
    )
    size = (work / "index").stat().st_size - (work / "tree").stat().st_size
    index_seconds = indexed.seconds + trained.seconds + found.seconds - ranking
    return Outcome(answers, index_seconds, asked.seconds + ranking, [indexed, trained, found], size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sets", type=Path, nargs="+", help="folders of images/GROUP/*.jpg, and maybe queries/"
    )
    parser.add_argument("--colmap", help="the COLMAP program")
    parser.add_argument("--torch", metavar="PYTHON", help="a Python with torch, transformers and pillow")
    options = parser.parse_args()
    engines: dict[str, Any] = {
        "bow": with_bow,
        "OpenCV + FAISS": partial(with_script, sys.executable, "opencv_faiss.py"),
    }
    if options.colmap:
        engines["COLMAP"] = partial(with_colmap, options.colmap)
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
                "" if photo_set.name == "unrelated" else score(photo_set, result.answers),
                *speeds,
                memory,
                result.index_bytes / 1000 / photos,
            )


if __name__ == "__main__":
    main()
