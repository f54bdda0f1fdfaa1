#!/usr/bin/env python3
"""How often an altered copy finds its original as a match, among the other photos of a folder."""

import argparse
import io
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import bow, photos_in, print_head, print_row
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

Picture = Image.Image


def crop(photo: Picture) -> Picture:
    margin = (1 - 0.1**0.5) / 2
    width, height = photo.size
    return photo.crop((width * margin, height * margin, width * (1 - margin), height * (1 - margin)))


def framed(photo: Picture, wall: Picture) -> Picture:
    """A print with a mount, askew on another photo, of which it takes about a sixth."""
    mounted = ImageOps.expand(
        ImageOps.expand(ImageOps.contain(photo, (400, 400)), 24, "white"), 12, "saddlebrown"
    )
    askew = mounted.convert("RGBA").rotate(8, Image.Resampling.BICUBIC, expand=True)
    scene = wall.resize((1024, 768))
    scene.paste(
        askew.resize((askew.width * 7 // 8, askew.height)),
        (300, 150),
        askew.resize((askew.width * 7 // 8, askew.height)),
    )
    return scene


def captioned(photo: Picture) -> Picture:
    copy = photo.copy()
    for top in (0.05, 0.75):
        position, size = (10, photo.height * top), photo.height // 6
        ImageDraw.Draw(copy).text(
            position, "SAMPLE COPY", "white", stroke_width=3, stroke_fill="black", font_size=size
        )
    return copy


def compressed(photo: Picture) -> Picture:
    buffer = io.BytesIO()
    photo.save(buffer, "JPEG", quality=8)
    return Image.open(buffer)


def alterations(wall: Picture) -> dict[str, Callable[[Picture], Picture]]:
    return {
        "A crop of a tenth of the area": crop,
        "A thumbnail of 160 pixels": lambda photo: ImageOps.contain(photo, (160, 160)),
        "A thumbnail of 96 pixels": lambda photo: ImageOps.contain(photo, (96, 96)),
        "A print in a frame": lambda photo: framed(photo, wall),
        "Grey and dark": lambda photo: ImageEnhance.Brightness(photo.convert("L")).enhance(0.2),
        "Blurred": lambda photo: photo.filter(ImageFilter.GaussianBlur(max(photo.size) / 200)),
        "JPEG quality 8": compressed,
        "Turned by 30 degrees": lambda photo: photo.rotate(30, Image.Resampling.BICUBIC),
        "Squeezed to a square": lambda photo: photo.resize((500, 500)),
        "Captioned": captioned,
        "Mirrored": ImageOps.mirror,
        "A negative": ImageOps.invert,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to bow-train.")
    parser.add_argument("photos", type=Path, help="a folder of JPEGs")
    parser.add_argument("wall", type=Path, help="an unrelated photo, for the prints to hang on")
    options, training = parser.parse_known_args()
    originals = photos_in(options.photos.resolve(), 50)
    print_head(("Copy", f"Originals matched, of {len(originals)}"))
    with tempfile.TemporaryDirectory() as work:
        models = ("--models", Path(work) / "models")
        if training:
            bow("train", options.photos, *training, *models)
        bow("build-index", options.photos, *models)
        copies = Path(work) / "copies"
        copies.mkdir()
        for name, alter in alterations(Image.open(options.wall).convert("RGB")).items():
            for number, original in enumerate(originals):
                alter(Image.open(original).convert("RGB")).save(copies / f"{number}.jpg", quality=90)
            answers = bow("search", copies, "--json", *models).answers()
            found = [(originals[int(Path(answer["query"]).stem)], answer["results"]) for answer in answers]
            print_row(
                name,
                sum(any(r["match"] and Path(r["path"]) == path for r in results) for path, results in found),
            )


if __name__ == "__main__":
    main()
