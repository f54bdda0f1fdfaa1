"""bow-duplicates beside imagededup, and pairs and duplicates in large collections.

    duplicates.py published WORK PHOTOS [--peer PYTHON]   imagededup's test of altered photos
    duplicates.py pairs MODELS FOLDER...                  bow-pairs, against exhaustive scoring
    duplicates.py copies WORK PHOTO                       200 and 2,000 copies of one photo
    duplicates.py scale WORK POOL PHOTOS SIZE...          made-up photos, with 5% real duplicates

POOL is a models folder of real photos, as scale.cpp takes it.
"""

import argparse
import json
import shutil
from collections import defaultdict
from collections.abc import Iterable
from itertools import cycle, permutations
from pathlib import Path

import scale
from common import BENCH, bow, fresh, photos_in, print_head, print_row, run
from PIL import Image, ImageOps


def print_scores(engine: str, found: Iterable[tuple[str, str]], originals: int, seconds: float) -> None:
    """Each of a photo's six files has the five others as its duplicates."""
    pairs = {(Path(a).name, Path(b).name) for a, b in found}
    right = sum(a.split("_")[0] == b.split("_")[0] for a, b in pairs)
    print_row(engine, right / (30 * originals), right / max(1, len(pairs)), seconds)


def published(work: Path, photos: Path, peer: Path | None) -> None:
    folder, originals = work / "altered", photos_in(photos)
    if not folder.exists():
        folder.mkdir(parents=True)
        for number, path in enumerate(originals):
            shutil.copy(path, folder / f"{number}_original.jpg")
            photo = Image.open(path)
            left, top = number * 7 % (photo.width - 560), number * 11 % (photo.height - 420)
            for name, altered in {
                "cropped": photo.crop((left, top, left + 560, top + 420)),
                "mirrored": ImageOps.mirror(photo),
                "flipped": ImageOps.flip(photo),
                "turned": photo.rotate(25, Image.Resampling.BICUBIC),
                "square": photo.resize((photo.height, photo.height)),
            }.items():
                altered.save(folder / f"{number}_{name}.jpg")
    indexing = bow("build-index", folder, "--models", fresh(work / "models")).seconds
    done = bow("duplicates", "--models", work / "models", "--json")
    groups = [[file["path"] for file in (group["keep"], *group["others"])] for group in done.answers()]
    print_head(("Engine", "Recall", "Precision", "Seconds"))
    print_scores(
        "bow",
        (pair for group in groups for pair in permutations(group, 2)),
        len(originals),
        indexing + done.seconds,
    )
    for method in ("phash", "cnn") if peer else ():
        try:
            done = run(peer, BENCH / "peers/image_dedup.py", method, folder)
        except RuntimeError as error:
            print_row(f"imagededup {method}", "failed: " + str(error).splitlines()[-1], "", "")
            continue
        found = [(name, other) for name, others in done.answers()[0].items() for other in others]
        print_scores(f"imagededup {method}", found, len(originals), done.seconds)


def pairs(models: Path, folders: list[Path]) -> None:
    done = scale.bow("pairs", models, "--json")
    scale.show("bow-pairs", done)
    listed = {frozenset((pair["a"], pair["b"])) for pair in map(json.loads, done["out"].splitlines())}
    for folder in folders:
        reference = models.with_name(f"{models.name}-{folder.parent.name}-{folder.name}.pairs")
        if not reference.exists():
            reference.write_text(bow("bench-scale", "--models", models, "--exhaustive", folder).output)
        lines = reference.read_text().splitlines()
        confirmed = {frozenset(line.split("\t")) for line in lines}
        print(f"{folder}: {len(confirmed & listed) / len(confirmed):.1%} of {len(confirmed)} confirmed pairs")


def copies(work: Path, path: Path) -> None:
    """No two have the same bytes."""
    print_head(("Copies", "Indexing, s", "bow-duplicates, s", "bow-pairs --groups, s", "Largest group"))
    for count in (200, 2000):
        folder, models = work / f"copies-{count}", fresh(work / f"copies-{count}-models")
        folder.mkdir(parents=True, exist_ok=True)
        photo = Image.open(path)
        for number in range(count):
            size = (photo.width - number % 100, round(photo.height * (1 - number % 100 / photo.width)))
            photo.resize(size).save(folder / f"{number}.jpg", quality=75 + number // 100)
        indexing = bow("build-index", folder, "--models", models).seconds
        found = bow("duplicates", "--models", models, "--json")
        largest = 1 + max(len(group["others"]) for group in found.answers())
        print_row(
            count, indexing, found.seconds, bow("pairs", "--models", models, "--groups").seconds, largest
        )


def at_scale(work: Path, pool: Path, photos: Path, sizes: list[int]) -> None:
    """Where there are too few real photos, each gets several copies."""
    for size in sizes:
        models, folder = work / f"duplicates-{size}", work / f"duplicates-{size}-real"
        if not models.exists():
            folder.mkdir(parents=True)
            made: defaultdict[Path, int] = defaultdict(int)
            for _, path in zip(range(size // 20), cycle(photos_in(photos))):
                made[path] += 1
                photo, name = Image.open(path).convert("RGB"), f"{path.parent.name}-{path.stem}"
                shutil.copy(path, folder / f"{name}.jpg")
                ImageOps.scale(photo, 0.9 - 0.03 * made[path]).save(
                    folder / f"{name}-{made[path]}.jpg", quality=80
                )
            bow(
                "bench-scale",
                "--pool",
                pool,
                "--photos",
                size - size // 20 - len(made),
                "--unrelated",
                "--models",
                models,
            )
            bow("build-index", folder, "--models", models)
        done = scale.bow("duplicates", models, "--json")
        found = sum(len(json.loads(line)["others"]) for line in done["out"].splitlines())
        scale.show(f"bow-duplicates on {size}", done | {"found": found, "of": size // 20})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=("published", "pairs", "copies", "scale"))
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--peer", type=Path, help="a Python that has imagededup")
    arguments = parser.parse_args()
    first, *rest = arguments.paths
    if arguments.job == "published":
        published(first, rest[0], arguments.peer)
    elif arguments.job == "pairs":
        pairs(first, rest)
    elif arguments.job == "copies":
        copies(first, rest[0])
    else:
        at_scale(first, rest[0], rest[1], [int(str(size)) for size in rest[2:]])


if __name__ == "__main__":
    main()
