#!/usr/bin/env python3
"""Times every feature through every interface that has it, on ten photos and on a large index."""

import argparse
import logging
import shutil
import statistics
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from client import Client
from common import bow, photos_in, print_head, print_row, server
from PIL import Image

import bow as library

INTERFACES = ("Command", "Library", "HTTP", "Python")
WORD_METRICS = ["cosine", "l1", "l2", "minkowski", "chebyshev", "intersection", "chi2", "pearson", "kl"]
WORD_METRICS += ["hamming", "jaccard"]
SEARCHES: list[dict[str, str]] = [
    {"no-verify": "true"},
    {"mirror": "true"},
    {"region": "100,100,300,200"},
    *({"metric": metric} for metric in WORD_METRICS),
    *({"features": names} for names in ("words", "colour", "texture", "shape", "colour,texture,shape,words")),
    *({"features": "colour", "metric": m} for m in (*WORD_METRICS, "quadratic", "mahalanobis", "emd")),
]
SIZES = {"a thumbnail": (128, 96), "48 megapixels": (8000, 6000)}
VOCABULARIES = [
    *({"extractor": name} for name in ("opencv", "vlfeat", "vlfeat-affine")),
    {"method": "rpforest"},
    {"method": "kmeans"},
]

Job = Callable[[], object]
Row = list[int | str]


def milliseconds(job: Job | None, before: Job = lambda: None) -> int | str:
    """The median of three calls after a first. A long job runs once."""
    if job is None:
        return ""
    first = timeit.timeit(job, before, number=1)
    return round(
        1000 * (first if first > 3 else statistics.median(timeit.repeat(job, before, number=1, repeat=3)))
    )


def flags(options: dict[str, str]) -> list[str]:
    return [f"--{name}" if value == "true" else f"--{name}={value}" for name, value in options.items()]


class Timings:
    """The rows of one index."""

    def __init__(self, models: Path, port: int) -> None:
        self.models, self.port, self.index = models, port, library.open(models)
        self.rows: dict[str, Row] = {}

    def command(self, name: str, *arguments: object) -> Job:
        return partial(bow, name, "--models", self.models, *arguments)

    def http(self, method: str, route: str, photo: Path | None = None, **query: object) -> Job:
        body = photo.read_bytes() if photo else None
        return lambda: Client(self.port).succeed(method, route, body, **query)

    def add(self, what: str, *jobs: Job | None, before: Job = lambda: None) -> None:
        """`jobs` are the command, the request and the Python call."""
        command, request, python = (milliseconds(job, before) for job in jobs)
        self.rows[what] = [command, "", request, python]

    def search(self, what: str, photo: Path, options: dict[str, str]) -> None:
        self.add(
            what,
            self.command("search", photo, *flags(options)),
            self.http("POST", "search", photo, **options),
            partial(self.index.search, photo, **options),
        )
        times = bow("bench-query", *[photo] * 3, "--models", self.models, *flags(options)).figures()
        self.rows[what][1] = round(times["whole"])

    def searches(self, photo: Path, others: dict[str, Path]) -> None:
        for what, query in {"a photo": photo, **others}.items():
            self.search(f"Search, {what}", query, {})
        for options in SEARCHES:
            self.search(f"Search `{' '.join(flags(options))}`", photo, options)
        classify = partial(self.index.classify, photo)
        self.add("Classify", self.command("classify", photo), self.http("POST", "classify", photo), classify)

    def changes(self, others: dict[str, Path]) -> None:
        for what, photo in others.items():

            def take_out(photo: Path = photo) -> None:
                self.index.remove([photo, *(self.models / "uploads").glob("*")])

            upload = self.http("POST", "images", photo)
            jobs = (self.command("build-index", photo), upload, partial(self.index.add, photo))
            self.add(f"Add {what}", *jobs, before=take_out)
            take_out()
        self.add("Build, nothing changed", self.command("build-index"), None, self.index.add)

    def reports(self, queries: list[Path], album: Path, work: Path) -> None:
        index, command, page, table = self.index, self.command, work / "page.html", work / "table"
        self.add("Info", command("info"), self.http("GET", "info"), index.info)
        self.add("Info `--check`", command("info", "--check"), None, None)
        self.add("Export", command("info", "--export", table), None, partial(index.export, table))
        self.add("Search `--html`", command("search", queries[0], "--html", page), None, None)
        self.add("Evaluate 10 queries", command("eval", *queries), None, partial(index.evaluate, queries))
        report = partial(index.evaluate, queries, html=page)
        self.add("The same, `--html`", command("eval", *queries, "--html", page), None, report)
        pairs: dict[str, Job] = {
            "": partial(index.match_list, root=album),
            "--verify": partial(index.match_list, root=album, verify=True),
            "--groups": partial(index.groups, root=album),
        }
        for what, job in pairs.items():
            name = "Pairs of one album" + (what and f" `{what}`")
            self.add(name, command("pairs", "--root", album, *what.split()), None, job)
        for metric, feature in (("emd", "colour"), ("cosine", "words")):
            line = command("distance", *queries[:2], "--metric", metric, "--features", feature)
            call = partial(
                library.distance, queries[0], queries[1], metric, features=feature, models=self.models
            )
            self.add(f"Distance by {feature}, `{metric}`", line, None, call)

    def vocabularies(self, album: Path, query: Path) -> None:
        for options in VOCABULARIES:
            name = f"`{flags(options)[0]}`"
            train = partial(library.train, album, models=self.models, progress=None, **options)
            self.add(f"Train {name}", self.command("train", album, *flags(options)), None, train)
            forget = partial(shutil.rmtree, self.models / "index", ignore_errors=True)
            self.add(f"Index {name}", self.command("build-index"), None, self.index.add, before=forget)
            self.search(f"Search {name}", query, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of JPEGs")
    parser.add_argument("large", type=Path, metavar="MODELS", help="a large index that scale.py made")
    options = parser.parse_args()
    logging.getLogger("bow").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (album := work / "album").mkdir()
        photos = [Path(shutil.copy(photo, album)) for photo in photos_in(options.photos)[:10]]
        others = {what: work / f"{size[0]}.jpg" for what, size in SIZES.items()}
        for what, file in others.items():
            Image.open(photos[0]).resize(SIZES[what]).save(file)
        others["a photo with no match"] = photos_in(options.photos)[-1]
        columns = []
        for models, pairs_of in (
            (work / "models", album),
            (options.large, Path(f"{options.large}-photos/album00000")),
        ):
            with server(models) as (port, _):
                timings = Timings(models, port)
                if pairs_of == album:
                    timings.vocabularies(album, photos[0])
                timings.searches(photos[0], others)
                timings.reports(photos, pairs_of, work)
                timings.changes({what: others[what] for what in SIZES})
            columns.append((len(timings.index), timings.rows))
    print_head(["Milliseconds", *(f"{name}, {size:,}" for size, _ in columns for name in INTERFACES)])
    for what in columns[0][1]:
        print_row(what, *(cell for _, rows in columns for cell in rows.get(what, [""] * len(INTERFACES))))


if __name__ == "__main__":
    main()
