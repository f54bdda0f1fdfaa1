#!/usr/bin/env python3
"""Times extraction and indexing beside OpenCV, and the three commands beside an OpenCV + FAISS script."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from common import (
    BENCH,
    DEBIAN_PYTHON,
    RATIO_COLUMNS,
    bow,
    photos_in,
    print_head,
    print_ratio,
    print_row,
    run,
)
from PIL import Image

SCRIPT = BENCH / "peers/opencv_faiss.py"


def time_sift(photos: list[Path], sequences: Path | None) -> dict[str, float]:
    figures = bow("bench-sift", *photos, *(["--sequences", sequences] if sequences else [])).figures()
    for width, height in ((640, 480), (1024, 768)):
        what = f"SIFT, {width}x{height}, one core, ms"
        print_ratio(what, figures[f"bow-{width}"], "Debian's OpenCV", figures[f"opencv-{width}"])
        print_ratio(
            "The same, bow on AVX2 alone",
            figures[f"avx2-{width}"],
            "Debian's OpenCV",
            figures[f"opencv-{width}"],
        )
        for version, theirs in (
            run(sys.executable, SCRIPT, "time-sift", width, height, *photos).figures().items()
        ):
            print_ratio(what, figures[f"bow-{width}"], f"PyPI's OpenCV {version}", theirs)
    return figures


def twelve_megapixels(photos: list[Path], folder: Path) -> Path:
    """Mosaics of 5x5 photos, which have about the detail and the file size of a camera's."""
    folder.mkdir()
    for number in range(40):
        mosaic = Image.new("RGB", (4000, 3000))
        for tile in range(25):
            with Image.open(photos[(25 * number + tile) % len(photos)]) as photo:
                mosaic.paste(photo.resize((800, 600)), (tile % 5 * 800, tile // 5 * 600))
        mosaic.save(folder / f"{number}.jpg", quality=93)
    return folder


def time_commands(folder: Path, work: Path) -> None:
    photos = photos_in(folder)
    models = ("--models", work / "trained")
    steps = [
        bow("train", folder, "--k", 1000, *models),
        bow("build-index", *models),
        bow("search", photos[0], *models),
    ]
    alone = run(DEBIAN_PYTHON, SCRIPT, "sift", folder).figures()["seconds"]
    print_ratio(
        f"bow-build-index, {len(photos)} photos, s", steps[1].seconds, "Debian's OpenCV, SIFT alone", alone
    )
    script = (
        run(sys.executable, SCRIPT, "index", folder, work).seconds
        + run(sys.executable, SCRIPT, "search", photos[0], work, 10).seconds
    )
    print_ratio("The three commands, s", sum(step.seconds for step in steps), "OpenCV + FAISS script", script)

    large = twelve_megapixels(photos, work / "large")
    ours = bow("build-index", large, "--models", work / "built-in").seconds
    theirs = min(
        run(python, SCRIPT, "sift", large).figures()["seconds"] for python in (DEBIAN_PYTHON, sys.executable)
    )
    print_ratio(
        "bow-build-index, 40 JPEGs of 12 megapixels, s",
        ours,
        "reduced decoding and the faster OpenCV",
        theirs,
    )


def main() -> None:
    # OpenCV is at its fastest if the heap keeps the pages of its pyramids.
    os.environ |= {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(1 << 30)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of JPEGs")
    parser.add_argument("--sequences", type=Path, help="the Oxford sequences, to measure repeatability")
    options = parser.parse_args()
    print_head(RATIO_COLUMNS)
    figures = time_sift(photos_in(options.photos, 20), options.sequences)
    with tempfile.TemporaryDirectory() as work:
        time_commands(options.photos, Path(work))
    print_head(("Stages in ms, and quality", "Figure"))
    for name, value in figures.items():
        if not name[-1].isdigit():
            print_row(name, value)


if __name__ == "__main__":
    main()
