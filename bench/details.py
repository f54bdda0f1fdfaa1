"""Small parts of large pictures: crops of photos, and the pages of PDFs."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import BIN, bow, fresh, photos_in, print_head, print_row, print_shares, run
from PIL import Image, ImageFilter

COLUMNS = ("Queries", "Number", "First, %", "Confirmed, %")
MOST_PAGES = 25  # of one PDF, as queries


def crop_with_detail(picture: Image.Image, share: float, rng: random.Random) -> Iterator[Image.Image]:
    """A random crop with that share of the area, unless twenty in a row are as blank as a sky or a margin."""
    width, height = (round(side * share**0.5) for side in picture.size)
    for _ in range(20):
        x, y = rng.randint(0, picture.width - width), rng.randint(0, picture.height - height)
        crop = picture.crop((x, y, x + width, y + height))
        if np.asarray(crop.convert("L").filter(ImageFilter.FIND_EDGES))[1:-1, 1:-1].mean() > 4:
            yield crop
            return


def rescanned(page: Image.Image, rng: random.Random) -> Image.Image:
    turned = page.rotate(rng.uniform(-3, 3), Image.Resampling.BICUBIC, fillcolor="white").convert("L")
    pixels = np.asarray(turned.resize((page.width * 2 // 3, page.height * 2 // 3), Image.Resampling.LANCZOS))
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, 4, pixels.shape)
    return Image.fromarray((pixels * 0.85 + 20 + noise).clip(0, 255).astype(np.uint8))


def find_crops(work: Path, folder: Path) -> None:
    """Confirmed means that the crop's own photo is a match, and not only through another view."""
    photos, queries, rng = photos_in(folder.resolve()), work / "crops", random.Random(0)
    if not queries.exists():
        queries.mkdir(parents=True)
        for number, path in enumerate(photos):
            for percent in (3, 1):
                for crop in crop_with_detail(Image.open(path), percent / 100, rng):
                    crop.save(queries / f"{percent}_{number}.jpg", quality=90)
    bow("build-index", *photos, "--models", fresh(work / "models"))
    outcomes = defaultdict(list)
    for answer in bow("search", queries, "--models", work / "models", "--top", 100, "--json").answers():
        percent, own = map(int, Path(answer["query"]).stem.split("_"))
        results = [
            (result["path"] == str(photos[own]), result["match"] and "via" not in result)
            for result in answer["results"]
        ]
        outcomes[f"crops of {percent}%"].append((results[0][0], (True, True) in results))
    print_shares(COLUMNS, outcomes)


def make_page_queries(queries: Path, documents: list[Path]) -> None:
    rng = random.Random(0)
    queries.mkdir(parents=True)
    for number, document in enumerate(documents):
        pages = int(run("pdfinfo", document).output.split("Pages:")[1].split()[0])
        for page in rng.sample(range(1, pages + 1), min(pages, MOST_PAGES)):
            run("pdftoppm", "-r", 200, "-f", page, "-l", page, "-singlefile", document, queries / "page")
            picture = Image.open(queries / "page.ppm")
            picture.thumbnail((3000, 3000))
            for crop in crop_with_detail(picture, 0.15, rng):
                crop.save(queries / f"cut_{number}_{page}.jpg", quality=85)
                rescanned(picture, rng).save(queries / f"rescan_{number}_{page}.jpg", quality=75)
    (queries / "page.ppm").unlink()


def find_pages(work: Path, documents: list[Path]) -> None:
    queries = work / "pages"
    if not queries.exists():
        make_page_queries(queries, documents)
    bow("build-index", *documents, "--models", fresh(work / "models"))
    outcomes = defaultdict(list)
    for answer in bow("search", queries, "--models", work / "models", "--json").answers():
        form, number, page = Path(answer["query"]).stem.split("_")
        first = answer["results"][0]
        right = documents[int(number)].samefile(first["path"]) and first["page"] == int(page)
        outcomes[form].append((right, right and first["match"]))
    print_shares(COLUMNS, outcomes)


def time_documents(work: Path, documents: list[Path], peer: Path) -> None:
    print_head(("PDF", "bow, s", "pdftoppm, s", "Indexing its pages, s", "Ratio"))
    for document in documents:
        turns = []
        for _ in range(3):
            fresh(work / "rendered").mkdir()
            turns.append(
                (
                    bow("build-index", document, "--models", fresh(work / "models")).seconds,
                    run("pdftoppm", document, work / "rendered/page").seconds,
                    run(
                        peer / "bow-build-index", work / "rendered", "--models", fresh(work / "models")
                    ).seconds,
                )
            )
        ours, rendering, indexing = map(min, zip(*turns, strict=True))
        print_row(document.name, ours, rendering, indexing, (rendering + indexing) / ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="holds the queries, which are made once")
    parser.add_argument("--photos", type=Path, help="a folder of large JPEGs to crop")
    parser.add_argument("--documents", type=Path, nargs="+", help="PDFs that have no page in common")
    parser.add_argument("--timed", type=Path, nargs="+", help="PDFs to index beside pdftoppm")
    parser.add_argument(
        "--peer", type=Path, default=BIN, help="the commands that index what pdftoppm renders"
    )
    arguments = parser.parse_args()
    if arguments.photos:
        find_crops(arguments.work, arguments.photos)
    if arguments.documents:
        find_pages(arguments.work, arguments.documents)
    if arguments.timed:
        time_documents(arguments.work, arguments.timed, arguments.peer)


if __name__ == "__main__":
    main()
