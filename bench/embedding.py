"""Words, the embedding of dinov2-small, and both: embedding.py WORK SET... [--torch PYTHON]

A set with a truth.json is scored by that, and any other by its folders. WORK keeps the indexes. With --torch,
the photos of the first set are also timed beside PyTorch.
"""

import argparse
import json
import subprocess
from pathlib import Path

from common import (
    BENCH,
    BIN,
    RATIO_COLUMNS,
    bow,
    photos_in,
    print_head,
    print_ratio,
    print_row,
    queries_of,
    run,
    score,
)

SEARCHES = {
    "Words": ("--no-embedding",),
    "Embedding": ("--features", "embedding", "--no-verify"),
    "Both": (),
}
TIMED_PHOTOS = 200


def figures(photo_set: Path, *options: object) -> str:
    truth = photo_set / "truth.json"
    if not truth.exists():
        answers = bow("search", queries_of(photo_set), "--top", 100, "--json", *options).answers()
        return f"{score(photo_set, answers):.4g}"
    found = json.loads(
        bow("eval", queries_of(photo_set), "--truth", truth, "--top", 2000, "--json", *options).output
    )
    return ", ".join(f"{name} {found[name]:.1f}" for name in ("mAP", "hard", "top1") if name in found)


def compare_speed(photo_set: Path, work: Path, python: Path) -> None:
    photos = photos_in(photo_set / "images", TIMED_PHOTOS)
    ours = bow("bench-embedding", *photos, "--models", work).figures()
    for segment in work.glob("segment-*"):
        segment.unlink()
    theirs = run(python, BENCH / "peers/dinov2.py", "time", *photos).figures()
    print_head(RATIO_COLUMNS)
    print_ratio("Embedding a photo, ms", ours["embed"], "PyTorch", theirs["embed"])
    print_row("Scanning 100,000, ms", ours["scan"], "", "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--torch", type=Path)
    arguments = parser.parse_args()
    subprocess.run([BIN / "bow-fetch-embedding", "dinov2-small"], check=True)
    print_head(("Set", *SEARCHES))
    for photo_set in arguments.sets:
        models = ("--models", arguments.work / photo_set.name)
        bow("build-index", photo_set / "images", "--embedding", "dinov2-small", *models)
        print_row(photo_set.name, *(figures(photo_set, *models, *options) for options in SEARCHES.values()))
    if arguments.torch:
        compare_speed(arguments.sets[0], arguments.work, arguments.torch)


if __name__ == "__main__":
    main()
