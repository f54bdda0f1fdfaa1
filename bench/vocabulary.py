#!/usr/bin/env python3
"""Times k-means beside FAISS, and the forest beside our k-means, on the descriptors of some photos."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

from common import RATIO_COLUMNS, bow, print_head, print_ratio, print_row

# isort: split
import faiss
import numpy as np

LARGE_K, LARGE_COUNT = 65536, 2_000_000
# FAISS's approximate indexes, each with the setting that trades speed for accuracy.
APPROXIMATE = {"IVF512,Flat": "nprobe", "HNSW16": "efSearch", "IVF512,PQ64x4fs,RFlat": "nprobe"}


class Bench:
    def __init__(self, photos: list[Path], count: int, work: Path) -> None:
        self.file, self.centres = work / "descriptors", work / "centres"
        bow("bench-vocabulary", *photos, "--count", count, "--descriptors", self.file)
        self.points = np.random.default_rng(0).permutation(np.fromfile(self.file, np.uint8).reshape(-1, 128))
        self.points.tofile(self.file)

    def ours(self, count: int, *options: object) -> tuple[float, Any]:
        files = ("--descriptors", self.file, "--centres", self.centres)
        seconds = bow("bench-vocabulary", "--count", count, *files, *options).figures().get("seconds", 0)
        return seconds, np.fromfile(self.centres, np.uint8).reshape(-1, 128).astype(np.float32)

    def theirs(self, count: int, k: int, iterations: int, index: Any) -> tuple[float, Any]:
        points = self.points[:count].astype(np.float32)
        clustering = faiss.Clustering(128, k)
        clustering.niter, clustering.min_points_per_centroid = iterations, 1
        start = time.perf_counter()
        clustering.train(points, index)
        return time.perf_counter() - start, faiss.vector_to_array(clustering.centroids).reshape(k, 128)

    def distortion(self, centres: Any) -> float:
        """The mean squared distance to the nearest centre, for the same 20,000 of the points."""
        return float(faiss.knn(self.points[:20_000].astype(np.float32), centres, 1)[0].mean())

    def small(self) -> None:
        ours, centres = self.ours(256_000, "--k", 1000)
        theirs, their_centres = self.theirs(256_000, 1000, 10, faiss.IndexFlatL2(128))
        excess = self.distortion(centres) / self.distortion(their_centres) - 1
        print_ratio(
            f"k-means, 1,000 words, 10 iterations, s (distortion {excess:+.2%})",
            ours,
            f"FAISS {faiss.__version__}",
            theirs,
        )
        # bow-train gives k-means 256 descriptors for each word, and a forest as many for each leaf of a tree.
        kmeans = self.ours(256 * 2560, "--k", 2560)[0]
        print_ratio(
            "Forest, 2,560 words, s", self.ours(256 * 512, "--method", "rpforest")[0], "our k-means", kmeans
        )
        print_ratio(
            "The same, on k-means' sample",
            self.ours(256 * 2560, "--method", "rpforest")[0],
            "our k-means",
            kmeans,
        )

    def fastest_approximate(self, centres: Any) -> tuple[str, Any]:
        """The set-up that assigns fastest while it loses no more than a percent to the exact assignment."""
        points, exact = self.points[:20_000].astype(np.float32), self.distortion(centres)
        tuner: Any = faiss.ParameterSpace()
        found = []
        for name, setting in APPROXIMATE.items():
            index = faiss.index_factory(128, name)
            index.train(centres)
            index.add(centres)
            for effort in (2, 3, 4, 6, 8, 12, 16, 24, 32, 64):
                tuner.set_index_parameters(
                    index, f"{setting}={effort}" + ",k_factor_rf=4" * ("RFlat" in name)
                )
                start = time.perf_counter()
                distances = index.search(points, 1)[0]
                if distances.mean() <= 1.01 * exact:
                    found.append((time.perf_counter() - start, f"{name} {setting}={effort}", index))
                    break
        return min(found, key=lambda entry: entry[0])[1:]

    def large(self, iterations: int) -> None:
        options = ("--k", LARGE_K, "--iterations", iterations)
        seconds, centres = self.ours(LARGE_COUNT, *options)
        ours = self.distortion(centres)
        start = time.perf_counter()
        faiss.knn(self.points[:50_000].astype(np.float32), centres, 1)
        exact_iteration = (time.perf_counter() - start) * len(self.points) / 50_000
        what = f"k-means, 65,536 words on {len(self.points):,} descriptors, s an iteration"
        print_ratio(
            what, seconds / iterations, "FAISS exact, scaled from 50,000 descriptors", exact_iteration
        )
        name, index = self.fastest_approximate(centres)
        index.reset()
        theirs, their_centres = self.theirs(LARGE_COUNT, LARGE_K, iterations, index)
        excess = ours / self.distortion(their_centres) - 1
        print_ratio(
            f"The same (distortion {excess:+.2%})", seconds / iterations, f"FAISS {name}", theirs / iterations
        )
        excess = ours / self.distortion(self.ours(LARGE_COUNT, *options, "--exact")[1]) - 1
        print_row(f"Distortion after {iterations} iterations", f"{excess:+.2%}", "exact k-means", "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "photos", type=Path, nargs="+", help="folders of 500 photos, or of 1,500 with --large"
    )
    parser.add_argument("--large", type=int, metavar="ITERATIONS", help="also learn 65,536 words")
    options = parser.parse_args()
    print_head(RATIO_COLUMNS)
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(options.photos, LARGE_COUNT if options.large else 256 * 2560, Path(work))
        bench.small()
        if options.large:
            bench.large(options.large)


if __name__ == "__main__":
    main()
