#!/usr/bin/env python3
"""Time the Python package beside the commands, OpenCV and FAISS, and a cluster of two beside one of one.

Build with -DBOW_PYTHON=ON, and run with PYTHONPATH=build/python. Each figure is the best of some runs.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from common import BIN, RATIO_COLUMNS, print_head, print_ratio, run

# isort: split
import numpy as np
from numpy.typing import NDArray

import bow

Job = Callable[[], object]


def race(what: str, ours: Job, peer: str, theirs: Job, runs: int, before: Job = lambda: None) -> None:
    """The two take turns, so that a change in the machine's speed falls on both."""

    def seconds(job: Job) -> float:
        before()
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    their_best, our_best = np.min([(seconds(theirs), seconds(ours)) for _ in range(runs)], axis=0)
    print_ratio(f"{what}, s", our_best, peer, their_best)


def command(name: str, *arguments: str | Path) -> Job:
    return partial(run, BIN / name, *arguments)


def indexing(photos: Path, models: Path, runs: int) -> None:
    theirs = command("bow-build-index", photos, "--models", models)
    race(
        "Indexing",
        lambda: bow.open(models).add(photos),
        "bow-build-index",
        theirs,
        runs,
        partial(shutil.rmtree, models, True),
    )


def searching(photos: Path, models: Path, runs: int) -> None:
    bow.open(models).add(photos)
    queries = sorted(photos.rglob("*.jpg"))[:200]
    theirs = command("bow-search", *queries, "--json", "--models", models)
    race("Searching, search_all", lambda: bow.open(models).search_all(queries), "bow-search", theirs, runs)
    theirs = command("bow-search", *queries, "--json", "--models", models, "--threads", "1")
    ours = partial(bow.open(models).search, threads=1)
    race("Searching, a loop, 1 thread", lambda: list(map(ours, queries)), "bow-search", theirs, runs)


def sift(photos: Path, models: Path, runs: int) -> None:
    import cv2

    cv2.setNumThreads(1)
    images = [
        np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE))
        for path in sorted(photos.rglob("*.jpg"))[::20]
    ]
    for budget, contrast in ((1500, 0.01), (16384, 0.04)):  # our defaults, then OpenCV's
        peer = cv2.SIFT.create(nfeatures=budget, contrastThreshold=contrast)
        ours = partial(bow.sift, max_features=budget, contrast=contrast, scale_preference=0)

        def run_ours(ours: Callable[[NDArray[np.uint8]], bow.Features] = ours) -> int:
            return sum(len(ours(image).keypoints) for image in images)

        def run_theirs(peer: cv2.SIFT = peer) -> int:
            return sum(len(peer.detectAndCompute(image, None)[0]) for image in images)

        what = f"SIFT, {len(images)} photos, contrast {contrast}, {run_ours()} features"
        race(what, run_ours, f"cv2 {cv2.__version__}, {run_theirs()} features", run_theirs, runs)


def kmeans(photos: Path, models: Path, runs: int) -> None:
    import faiss

    descriptors = np.vstack([bow.sift(path).descriptors for path in sorted(photos.rglob("*.jpg"))[::5]])[
        :200_000
    ]
    floats = (descriptors / 512).astype(np.float32)
    peer = faiss.Kmeans(128, 1000, niter=10, max_points_per_centroid=len(floats))

    def distortion(centroids: NDArray[np.floating]) -> float:
        return float(faiss.knn(floats, centroids, 1)[0].mean())

    for points, unit in ((descriptors, 512), (floats, 1)):
        ours = partial(bow.kmeans, points, 1000, iterations=10)
        what = f"k-means, {len(points)} x 128 {points.dtype}, k = 1000, 10 iterations"
        race(what, ours, f"faiss {faiss.__version__}", partial(peer.train, floats), runs)
        losses = distortion(ours().centroids / unit), distortion(np.asarray(peer.centroids))
        print("| Its distortion | {:.5f} | | {:.5f} | |".format(*losses))


def cluster(photos: Path, models: Path, runs: int) -> None:
    from bow.cluster import Cluster

    with ExitStack() as stack:
        one, two = (stack.enter_context(Cluster(workers=count)).open(models) for count in (1, 2))
        two.add(sorted(photos.rglob("*.jpg"))[:32])  # the workers load the library
        one.add(sorted(photos.rglob("*.jpg"))[32:48])
        race(
            "Indexing, two workers",
            partial(two.add, photos),
            "one worker",
            partial(one.add, photos),
            runs,
            partial(shutil.rmtree, models),
        )


def main() -> None:
    benchmarks = {job.__name__: job for job in (indexing, searching, sift, kmeans, cluster)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of about 1,000 JPEGs")
    parser.add_argument("--only", choices=benchmarks)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print_head(RATIO_COLUMNS)
    for name in [options.only] if options.only else benchmarks:
        with tempfile.TemporaryDirectory() as folder:
            benchmarks[name](options.photos, Path(folder) / "models", options.runs)


if __name__ == "__main__":
    main()
