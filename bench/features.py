#!/usr/bin/env python3
"""Times every feature through every interface that has it, on ten photos and on a large index."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

from common import BIN, bow, photos_in, print_head, print_row
from PIL import Image

import bow as library

COLOUR_METRICS = (
    "cosine l1 l2 minkowski chebyshev intersection chi2 pearson kl hamming jaccard quadratic mahalanobis emd"
)
SEARCHES: list[dict[str, str]] = [
    {},
    {"no-verify": "true"},
    {"mirror": "true"},
    {"region": "100,100,300,200"},
    *({"metric": metric} for metric in COLOUR_METRICS.split()[:11]),
    *({"features": names} for names in ("words", "colour", "texture", "shape", "colour,texture,shape,words")),
    *({"features": "colour", "metric": metric} for metric in COLOUR_METRICS.split()),
]


def milliseconds(call: Callable[[], object]) -> int:
    """The median of three warm calls."""
    times = []
    for _ in range(4):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return round(1000 * statistics.median(times[1:]))


@contextmanager
def server(models: Path) -> Iterator[str]:
    command = [BIN / "bow-serve", "--models", models, "--port", "0"]
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, text=True, env=os.environ | {"BOW_TOKEN": ""}
    ) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip().rstrip("/")
        finally:
            process.kill()


def post(url: str, photo: bytes) -> None:
    with urlopen(url, photo) as response:
        response.read()


def time_searches(label: str, models: Path, cases: list[tuple[Path, dict[str, str]]]) -> None:
    index = library.open(models)
    with server(models) as address:
        for photo, options in cases:
            flags = [
                f"--{name}" if value == "true" else f"--{name}={value}" for name, value in options.items()
            ]
            keywords = {name.replace("-", "_"): value for name, value in options.items()}
            with Image.open(photo) as image:
                what = f"Search, {image.width}x{image.height} {' '.join(flags)}"
            print_row(
                what, label,
                round(1000 * bow("search", photo, "--models", models, *flags).seconds),
                round(bow("bench-query", photo, "--models", models, *flags).figures()["whole"]),
                milliseconds(partial(post, f"{address}/api/search?{urlencode(options)}", photo.read_bytes())),
                milliseconds(partial(index.search, photo, **keywords)),
            )  # fmt: skip
        photo = cases[0][0]
        command = round(1000 * bow("classify", photo, "--models", models).seconds)
        served = milliseconds(partial(post, f"{address}/api/classify", photo.read_bytes()))
        print_row("Classify", label, command, "", served, milliseconds(partial(index.classify, photo)))


def time_command(label: str, models: Path, name: str, *arguments: object) -> None:
    shown = " ".join(argument for argument in arguments if isinstance(argument, str))
    print_row(
        f"bow-{name} {shown}",
        label,
        round(1000 * bow(name, "--models", models, *arguments).seconds),
        "",
        "",
        "",
    )


def time_reports(label: str, models: Path, queries: list[Path], work: Path) -> None:
    timed = partial(time_command, label, models)
    timed("info")
    timed("info", "--check")
    timed("info", "--export", work / "export")
    timed("search", queries[0], "--html", work / "page.html")
    timed("eval", *queries)


def time_training(label: str, photos: list[Path], work: Path) -> Path:
    extractors = [("--extractor", name) for name in ("opencv", "vlfeat", "vlfeat-affine")]
    for number, choice in enumerate([*extractors, ("--method", "rpforest"), ("--method", "kmeans")]):
        models = work / f"{label}-{number}"
        time_command(label, models, "train", *photos, *choice)
        time_command(f"{label}, {choice[1]}", models, "build-index", *photos)
    return models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of JPEGs")
    parser.add_argument("--large", type=Path, metavar="MODELS", help="a large index, such as scale.py makes")
    options = parser.parse_args()
    photos = photos_in(options.photos, 10)
    print_head(("Milliseconds", "Index", "Command, cold", "Library", "HTTP", "Python"))
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        cases = [(photos[0], search) for search in SEARCHES]
        for size in ((128, 96), (8000, 6000)):
            cases.insert(1, (work / f"{size[0]}.jpg", {}))
            Image.open(photos[0]).resize(size).save(cases[1][0])
        small = time_training("10", photos, work)
        time_searches("10", small, cases)
        time_reports("10", small, photos, work)
        time_command("10", small, "eval", "--html", work / "report.html")
        for arguments in ((), ("--verify",), ("--groups",)):
            time_command("10", small, "pairs", "--json", *arguments)
        time_command("", small, "distance", photos[0], photos[1], "--metric", "emd")
        if options.large:
            label = f"{len(library.open(options.large)):,}"
            time_searches(label, options.large, cases)
            time_reports(label, options.large, photos, work)


if __name__ == "__main__":
    main()
