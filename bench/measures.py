#!/usr/bin/env python3
"""Time every measure beside SciPy, NumPy or cv::EMD, on one thread. Build with -DBOW_BENCH=ON first."""

import argparse
import os
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read when NumPy loads

from common import RATIO_COLUMNS, bow, photos_in, print_head, print_ratio

# isort: split
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist  # type: ignore[import-untyped, unused-ignore]
from scipy.special import rel_entr  # type: ignore[import-untyped, unused-ignore]

Array = NDArray[np.float64]


def peers(rows: Array, similarity: Array, covariance: Array) -> dict[str, tuple[str, Callable[[], object]]]:
    """What a SciPy user would run for each measure, with the first row as the query."""
    query = rows[:1]
    inverse = np.linalg.inv(covariance)

    def scipy(name: str, **options: object) -> tuple[str, Callable[[], object]]:
        return "cdist", partial(cdist, query, rows, name, **options)

    def quadratic() -> object:
        gaps = rows - query
        return np.sqrt(np.einsum("ij,ij->i", gaps @ similarity, gaps))

    return {
        "l1": scipy("cityblock"),
        "l2": scipy("euclidean"),
        "minkowski": scipy("minkowski", p=3),
        "chebyshev": scipy("chebyshev"),
        "hamming": scipy("hamming"),
        "jaccard": scipy("jaccard"),
        "cosine": scipy("cosine"),
        "pearson": scipy("correlation"),
        "mahalanobis": scipy("mahalanobis", VI=inverse),
        "intersection": ("NumPy", lambda: 1 - np.minimum(query, rows).sum(axis=1)),
        "chi2": ("NumPy", lambda: ((rows - query) ** 2 / (rows + query)).sum(axis=1) / 2),
        "kl": ("NumPy", lambda: rel_entr(query, rows).sum(axis=1)),
        "quadratic": ("NumPy", quadratic),
    }


def print_measure(name: str, ours: float, peer: str, theirs: float) -> None:
    print_ratio(f"{name}, ms", 1e3 * ours, peer, 1e3 * theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="?", help="a folder of 1,000 JPEGs, to time EMD too")
    parser.add_argument("--length", type=int, default=128, help="numbers in a vector")
    options = parser.parse_args()

    rows = np.random.default_rng(1).random((100_000, options.length))
    rows /= rows.sum(axis=1, keepdims=True)
    bins = np.arange(options.length)
    similarity = 1 - abs(bins[:, None] - bins) / options.length
    covariance = np.cov(rows.T) + 1e-7 * np.eye(options.length)
    with tempfile.NamedTemporaryFile() as file:
        np.vstack([similarity, covariance, rows]).tofile(file.name)
        ours = bow("bench-measures", "vectors", file.name, options.length).figures()

    print_head(RATIO_COLUMNS)
    for name, (peer, run) in peers(rows, similarity, covariance).items():
        print_measure(name, ours[name], peer, min(timeit.repeat(run, number=1, repeat=5)))
    if options.photos:
        ours = bow("bench-measures", "emd", *photos_in(options.photos, 1000)).figures()
        for count in (1000, 20_000):
            print_measure(
                f"emd, top 20 of {count:,}", ours[f"emd-{count}"], "cv::EMD", ours[f"brute-{count}"]
            )


if __name__ == "__main__":
    main()
