#!/usr/bin/env python3
"""Draws sets of pictures that differ but have much in common, for fitting and testing the verdict.

Each kind has a fixed design and varying content. A query is a rescan, a snapshot or a smaller copy of one
picture, or of one that is not indexed. The sets have the layout that `bow-eval --truth` reads.
"""

import argparse
import itertools
import json
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from altered import alterations
from common import photos_in
from designs import DESIGNS, Pen, Picture, printed, watermarked
from PIL import Image, ImageFilter, ImageOps

INDEXED, UNSEEN = 8, 2


class TruthSet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.truth: dict[str, dict[str, list[str]]] = {}
        for part in ("images", "queries"):
            (folder / part).mkdir(parents=True, exist_ok=True)

    def image(self, name: str, picture: Picture) -> str:
        picture.save(self.folder / f"images/{name}.jpg", quality=88)
        return f"{name}.jpg"

    def query(self, name: str, picture: Picture, right: list[str]) -> None:
        picture.save(self.folder / f"queries/{name}.jpg", quality=85)
        self.truth[f"{name}.jpg"] = {"easy": right, "hard": [], "junk": []}
        (self.folder / "truth.json").write_text(json.dumps(self.truth))


def grainy(picture: Picture, rng: random.Random) -> Picture:
    grain = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(1, 5), (*picture.size[::-1], 1))
    return Image.fromarray(np.clip(np.asarray(picture) + grain, 0, 255).astype(np.uint8))


def smaller(picture: Picture, pen: Pen) -> Picture:
    return ImageOps.scale(picture, pen.rng.uniform(0.45, 0.9))


def rescan(picture: Picture, pen: Pen) -> Picture:
    askew = picture.rotate(pen.rng.uniform(-3, 3), Image.Resampling.BICUBIC, fillcolor="white")
    return grainy(smaller(askew, pen), pen.rng)


def snapshot(picture: Picture, pen: Pen, margin: float = 0.15) -> Picture:
    """The picture in perspective, on a photo that shows around it."""
    corners = [
        side * (at + (2 * at - 1) * margin * pen.rng.uniform(0.2, 1.8))
        for corner in ((0, 0), (0, 1), (1, 1), (1, 0))
        for at, side in zip(corner, picture.size, strict=True)
    ]
    seen = picture.convert("RGBA").transform(
        picture.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC
    )
    desk = pen.photo(picture.size)
    desk.paste(seen, mask=seen)
    return grainy(ImageOps.contain(desk, (1024, 1024)).filter(ImageFilter.GaussianBlur(0.7)), pen.rng)


def partly_hidden(photo: Picture, pen: Pen) -> Picture:
    """As from a tripod, when something has come in front."""
    size = round(photo.width * pen.rng.uniform(0.2, 0.4)), round(photo.height * pen.rng.uniform(0.3, 0.6))
    later = photo.copy()
    later.paste(
        pen.photo(size), (pen.rng.randrange(photo.width - size[0]), pen.rng.randrange(photo.height - size[1]))
    )
    return grainy(later, pen.rng)


def add_series(out: TruthSet, name: str, pictures: Iterator[Picture], pen: Pen, unseen: int = UNSEEN) -> None:
    # In a snapshot, a watermark is the same lettering on another background, which is what a logo is too.
    views = [rescan, smaller, smaller if name.startswith("watermarks") else snapshot]
    for number, picture in enumerate(pictures):
        right = [out.image(f"{name}-{number}", picture)] if number >= unseen else []
        out.query(f"{name}-{number}", views[number % 3](picture, pen), right)


def draw_kind(out: TruthSet, kind: str, photos: Iterator[Path], designs: int) -> None:
    for design in range(designs):
        name = f"{kind}{design}"
        pens = [Pen(name, f"{name}-{number}", photos) for number in range(INDEXED + UNSEEN)]
        add_series(out, name, map(DESIGNS[kind], pens), Pen(name, name, photos))


def draw_copies(out: TruthSet, photos: Iterator[Path]) -> None:
    """Pairs that do match, though much of the one is not in the other."""
    pen = Pen("copies", "copies", photos)
    for number in range(60):
        photo = Image.open(next(photos)).convert("RGB")
        if number % 2:
            right = [out.image(str(number), snapshot(ImageOps.contain(photo, (900, 900)), pen, 0.3))]
            out.query(f"{number}-moved", snapshot(ImageOps.contain(photo, (900, 900)), pen, 0.3), right)
        else:
            right = [out.image(str(number), photo)]
            for how, alter in enumerate(alterations(pen.photo((1024, 768))).values()):
                flipped = "-flipped" if alter in (ImageOps.mirror, ImageOps.invert) else ""
                out.query(f"{number}-{how}{flipped}", alter(photo), right)
            for how in range(2):
                out.query(f"{number}-marked{how}", watermarked(photo, pen), right)
                out.query(f"{number}-hidden{how}", partly_hidden(photo, pen), right)


def draw_pages(out: TruthSet, photos: Iterator[Path]) -> None:
    for number in range(60):
        photo = Image.open(next(photos)).convert("RGB")
        page = printed(photo, Pen(f"page{number}", str(number), photos))
        out.query(str(number), photo, [out.image(str(number), page)])


def add_manual(out: TruthSet, manual: Path, pen: Pen) -> None:
    with tempfile.TemporaryDirectory() as pages:
        line = ["pdftoppm", "-r", "120", "-l", "40", "-jpeg", str(manual), f"{pages}/page"]
        subprocess.run(line, check=True)
        add_series(out, manual.stem, map(Image.open, photos_in(Path(pages))), pen, unseen=0)


def add_sequence(out: TruthSet, name: str, folder: Path) -> None:
    """Every second photo is a query. Its neighbours are right, and the other photos are never wrong."""
    views = [ImageOps.contain(Image.open(path), (1024, 1024)) for path in photos_in(folder)]
    for number in range(1, len(views), 2):
        near = [other for other in (number - 1, number + 1) if other < len(views)]
        out.query(f"{name}-{number}", views[number], [out.image(f"{name}-{n}", views[n]) for n in near])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of several hundred unrelated JPEGs")
    parser.add_argument("out", type=Path, help="each kind gets a folder here")
    parser.add_argument("--designs", type=int, default=4, help="of each kind")
    parser.add_argument("--manuals", type=Path, nargs="+", default=[], help="PDFs, for the set `manuals`")
    parser.add_argument("--sequences", type=Path, nargs="+", default=[], help="folders of consecutive views")
    options = parser.parse_args()
    paths = photos_in(options.photos)
    random.Random(0).shuffle(paths)
    photos = itertools.cycle(paths)
    for kind in DESIGNS:
        draw_kind(TruthSet(options.out / kind), kind, photos, options.designs)
    draw_copies(TruthSet(options.out / "copies"), photos)
    draw_pages(TruthSet(options.out / "plates"), photos)
    manuals = TruthSet(options.out / "manuals")
    for manual in options.manuals:
        add_manual(manuals, manual, Pen("manuals", manual.stem, photos))
    sequences = TruthSet(options.out / "sequences")
    for number, folder in enumerate(options.sequences):
        add_sequence(sequences, str(number), folder)


if __name__ == "__main__":
    main()
