"""Indexes what people really have through each interface, beside the time that only decoding it takes.

The inputs are made from PHOTOS once, and kept in WORK.
"""

import argparse
import os
import subprocess
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from pathlib import Path

from client import Client
from common import BIN, fresh, photos_in, print_head, print_row, run, server
from films import FFMPEG, cut_film
from PIL import Image
from stages import twelve_megapixels

import bow

CORES = os.cpu_count() or 1
SCANNED_PAGES = 100
FILM_SECONDS = 120


def heics(jpegs: Path, folder: Path) -> None:
    """As a phone writes them: in tiles of 512 pixels, at about 2 MB."""
    for jpeg in photos_in(jpegs, 8):
        (tiles := fresh(folder / "tiles")).mkdir()
        with Image.open(jpeg) as photo:
            for row, column in (divmod(tile, 8) for tile in range(48)):
                box = (512 * column, 512 * row, 512 * column + 512, 512 * row + 512)
                photo.crop(box).save(tiles / f"t-{row}-{column}.jpg", quality=97)
        size = ("--tiled-image-width", 4000, "--tiled-image-height", 3000)
        encoding = ("-q", 50, "-p", "preset=veryfast", "-o", folder / f"{jpeg.stem}.heic")
        run("heif-enc", "--tiled-input", *size, *encoding, tiles / "t-0-0.jpg")
    fresh(folder / "tiles")


def scan(photos: list[Path], folder: Path) -> None:
    """A4 pages at 300 dots an inch, as JPEG."""
    for number, path in zip(range(SCANNED_PAGES), cycle(photos)):
        page = Image.new("RGB", (2480, 3508), "ivory")
        page.paste(Image.open(path).resize((2000, 1500)), (240, 300))
        page.save(folder / "scan.pdf", append=number > 0, resolution=300)


def manual(document: Path, folder: Path) -> None:
    run("qpdf", "--empty", "--pages", document, "1-500", "--", folder / "manual.pdf")


def film(photos: list[Path], folder: Path) -> None:
    cut_film(folder / "film.mp4", cycle(photos), FILM_SECONDS, (1920, 1080), "-preset", "veryfast")


def made(folder: Path, make: Callable[[Path], object]) -> Path:
    if not folder.exists():
        (unfinished := fresh(folder.with_suffix(".unfinished"))).mkdir(parents=True)
        make(unfinished)
        unfinished.rename(folder)
    return folder


def decoding_lines(file: Path) -> list[list[object]]:
    """Commands of the usual tools that together decode the file on all cores, and keep nothing."""
    if file.suffix == ".jpg":
        return [["djpeg", "-outfile", "/dev/null", file]]
    if file.suffix == ".heic":
        return [["vips", "avg", file]]
    if file.suffix == ".mp4":
        return [[*FFMPEG, "-i", file, "-f", "null", "-"]]
    return [["pdftoppm", "-scale-to", 1024, half, file] for half in ("-o", "-e")]


def decode(files: list[Path]) -> None:
    lines = [list(map(str, line)) for file in files for line in decoding_lines(file)]
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(partial(subprocess.run, check=True, stdout=subprocess.DEVNULL), lines))


def upload(files: list[Path], port: int) -> None:
    for file in files:
        Client(port).succeed("POST", "images", file.read_bytes(), name=file.name)


def measure(what: str, folder: Path, models: Path, builds: list[Path], rounds: int) -> None:
    files = sorted(folder.rglob("*.*"))

    def seconds(job: Callable[[], object]) -> float:
        fresh(models)
        return timeit.timeit(job, number=1)

    lines = [partial(run, build / "bow-build-index", folder, "--models", models) for build in builds]
    # The builds take turns, so that a busy moment does not fall on one alone.
    commands = map(min, zip(*([seconds(line) for line in lines] for _ in range(rounds)), strict=True))
    row = [seconds(partial(decode, files)), *commands, seconds(lambda: bow.open(models).add(folder))]
    with server(fresh(models)) as (port, _):
        row.append(timeit.timeit(partial(upload, files, port), number=1))
    print_row(what, *row)


def measure_hour(clip: Path, work: Path) -> None:
    """The film is repeated for an hour. That is too large to upload, and Python runs the same code."""

    def repeat(folder: Path) -> None:
        run(*FFMPEG, "-stream_loop", 3600 // FILM_SECONDS - 1, "-i", clip, "-c", "copy", folder / "hour.mp4")

    folder = made(work / "hour", repeat)
    decoding = timeit.timeit(partial(decode, [folder / "hour.mp4"]), number=1)
    done = run(BIN / "bow-build-index", folder, "--models", fresh(work / "models"))
    print_row(f"An hour of it, in {done.megabytes:.0f} MB of memory", decoding, done.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("photos", type=Path, help="a folder of JPEGs")
    parser.add_argument("manual", type=Path, help="a PDF of text, with 500 pages or more")
    parser.add_argument("--other", type=Path, nargs="*", default=[], help="the bin folders of other builds")
    parser.add_argument(
        "--rounds", type=int, default=3, help="runs of each command, of which the best counts"
    )
    parser.add_argument("--hour", action="store_true", help="also time an hour of video")
    options = parser.parse_args()
    work, photos = options.work, photos_in(options.photos)
    jpegs = made(work / "jpeg", lambda folder: twelve_megapixels(photos, folder / "photos"))
    inputs = {
        "40 JPEGs of 12 megapixels": jpegs,
        "8 HEICs of 12 megapixels": made(work / "heic", partial(heics, jpegs)),
        "A PDF of 500 pages of text": made(work / "manual", partial(manual, options.manual)),
        f"A PDF of {SCANNED_PAGES} scanned pages": made(work / "scan", partial(scan, photos)),
        f"{FILM_SECONDS} seconds of 1080p H.264": made(work / "film", partial(film, photos)),
    }
    print_head(
        ("Seconds", "Decoding alone", "Command", *map(str, options.other), "Python", "HTTP, file by file")
    )
    for what, folder in inputs.items():
        measure(what, folder, work / "models", [BIN, *options.other], options.rounds)
    if options.hour:
        measure_hour(work / "film/film.mp4", work)


if __name__ == "__main__":
    main()
