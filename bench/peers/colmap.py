#!/usr/bin/env python3
"""COLMAP's image retrieval, through pycolmap on the CPU: colmap.py index|search PHOTOS WORK [DEPTH].

It has COLMAP's own settings, but for a vocabulary that is sized to a small set and trained on it. A search
writes to WORK/seconds how long extracting and ranking its queries took.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pycolmap

WORDS = 8192
TRAINING_DESCRIPTORS = 40 * WORDS

pycolmap.logging.minloglevel = 2


def extract(photos: Path, work: Path) -> dict[int, str]:
    """The ids and names of the photos. Each folder is extracted once, and its time is kept."""
    names = {str(path.relative_to(photos.parent)) for path in photos.rglob("*.jpg")}
    timing = work / f"{photos.name}.seconds"
    if not timing.exists():
        start = time.perf_counter()
        pycolmap.extract_features(work / "db", photos.parent, sorted(names))
        timing.write_text(str(time.perf_counter() - start))
    with pycolmap.Database.open(work / "db") as database:
        return {image.image_id: image.name for image in database.read_all_images() if image.name in names}


def index(photos: Path, work: Path) -> None:
    images = extract(photos, work)
    with pycolmap.Database.open(work / "db") as database:
        found = {image: database.read_descriptors(image).data for image in images}

    def as_floats(descriptors: Any) -> Any:
        return pycolmap.FeatureDescriptorsFloat(pycolmap.FeatureExtractorType.SIFT, descriptors.astype("f4"))

    sample = np.random.default_rng(0).permutation(np.concatenate(list(found.values())))[:TRAINING_DESCRIPTORS]
    tree: Any = pycolmap.VisualIndex.create(128, 64)
    words = min(WORDS, len(sample) // 4)
    tree.build(tree.BuildOptions(num_visual_words=words, num_iterations=10, num_rounds=1), as_floats(sample))
    tree.write(work / "vocabulary")
    for image, descriptors in found.items():
        # Places take room in the index, but count only in verification, which is off by default.
        places = pycolmap.keypoints_from_matrix(np.ones((len(descriptors), 4), "f4"))
        tree.add(tree.IndexOptions(), image, places, as_floats(descriptors))
    tree.prepare()
    tree.write(work / "index")
    (work / "indexed.json").write_text(json.dumps(list(images.items())))


def search(photos: Path, work: Path, depth: int) -> None:
    """pycolmap ranks only as it pairs photos. That indexes the queries too, so they are filtered out."""
    indexed = dict(json.loads((work / "indexed.json").read_text()))
    queries = extract(photos, work)
    options = pycolmap.VocabTreePairingOptions(
        vocab_tree_path=work / "vocabulary", num_images=depth + len(queries.keys() - indexed.keys())
    )
    with pycolmap.Database.open(work / "db") as database:
        generator = pycolmap.VocabTreePairGenerator(options, database, list(queries))
        start = time.perf_counter()
        pairs = generator.all_pairs()
    seconds = time.perf_counter() - start + float((work / f"{photos.name}.seconds").read_text())
    (work / "seconds").write_text(str(seconds))
    rankings = {query: [query] for query in queries}
    for query, image in pairs:
        rankings[query].append(image)
    for query, ranking in rankings.items():
        results = [{"path": indexed[image]} for image in dict.fromkeys(ranking) if image in indexed]
        print(json.dumps({"query": queries[query], "results": results}))


if __name__ == "__main__":
    if sys.argv[1] == "index":
        index(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        search(Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
