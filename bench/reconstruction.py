"""bow-colmap beside COLMAP's own extractor and matcher, each judged by COLMAP's mapper.

reconstruction.py SCENES WORK [--among PHOTOS]

Each folder in SCENES has images/ and Strecha's gt_dense_cameras/. With --among, the scenes are instead mixed
with 250, 500 and 1,000 of those other photos.
"""

import argparse
import json
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import pycolmap
from common import BIN, fresh, photos_in, print_head, print_row, run


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def judged(scene: Path, database: Path) -> list[float]:
    """Photos, points, the reprojection error in pixels, and the median error of the centres in mm."""
    models = pycolmap.incremental_mapping(database, scene / "images", database.parent)
    model = max(models.values(), key=lambda model: model.num_reg_images())
    images = [image for image in model.images.values() if image.has_pose]
    found = np.array([image.projection_center() for image in images])
    files = [scene / "gt_dense_cameras" / f"{image.name}.camera" for image in images]
    true = np.array([file.read_text().splitlines()[7].split() for file in files], float)
    similarity = pycolmap.estimate_sim3d(found, true)
    assert similarity is not None
    error = 1000 * float(np.median(np.linalg.norm(similarity * found - true, axis=1)))
    return [len(images), model.num_points3D(), model.compute_mean_reprojection_error(), error]


def compare(scene: Path, work: Path) -> None:
    work.mkdir(parents=True)
    ours, theirs = work / "bow.db", work / "colmap.db"
    command = (BIN / "bow-colmap", scene / "images", "--database", ours)
    whole = run(*command).seconds
    # Without its pairs, a second run only matches.
    with pycolmap.Database.open(ours) as database:
        database.clear_matches()
        database.clear_two_view_geometries()
    with closing(sqlite3.connect(ours)) as connection, connection:
        connection.execute("UPDATE bow_images SET is_paired = 0")
    matching = run(*command).seconds
    their_extraction = seconds(lambda: pycolmap.extract_features(theirs, scene / "images"))
    their_matching = seconds(lambda: pycolmap.match_exhaustive(theirs))
    print_row(scene.name, "COLMAP", their_extraction + their_matching, their_matching, *judged(scene, theirs))
    print_row("", "bow", whole, matching, *judged(scene, ours))


def mix(scenes: list[Path], others: list[Path], work: Path) -> None:
    images = work / "images"
    images.mkdir(parents=True)
    for scene in scenes:
        (images / scene.name).symlink_to((scene / "images").resolve())
    for number, photo in enumerate(others):
        (images / f"{number}{photo.suffix}").symlink_to(photo.resolve())
    done = run(BIN / "bow-colmap", images, "--database", work / "mixed.db", "--json")
    report = json.loads(done.output)
    parts = [Counter(name.partition("/")[0] for name in part) for part in report["parts"]]
    connected = sum(max(part[s.name] for part in parts) == len(photos_in(s / "images")) for s in scenes)
    names = {scene.name for scene in scenes}
    strangers = sum(len(part.keys() - names) for part in parts if part.keys() & names)
    print_row(len(others), done.seconds, done.megabytes, report["pairs"], connected, strangers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--among", type=Path)
    arguments = parser.parse_args()
    pycolmap.logging.minloglevel = 2
    scenes = sorted(arguments.scenes.iterdir())
    if arguments.among:
        print_head(
            ("Other photos", "Seconds", "MB", "Pairs", "Scenes connected", "Other photos joined to them")
        )
        for count in (0, 250, 500, 1000):
            mix(scenes, photos_in(arguments.among)[:count], fresh(arguments.work / "mixed"))
        return
    print_head(
        ("Scene", "", "Seconds", "Matching", "Registered", "Points", "Reprojection, px", "Centres, mm")
    )
    for scene in scenes:
        compare(scene, fresh(arguments.work / scene.name))


if __name__ == "__main__":
    main()
