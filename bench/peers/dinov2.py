#!/usr/bin/env python3
"""Search by the class token of facebook/dinov2-small, on the CPU: dinov2.py index|search PHOTOS WORK [DEPTH].

dinov2.py time PHOTO... prints the milliseconds that one takes, once the model is loaded.
"""

import json
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel

MODEL = "facebook/dinov2-small"
BATCH = 8


def pixels(path: Path) -> torch.Tensor:
    """The model's own preparation: the central 224 of 256 pixels, standardised."""
    with Image.open(path) as photo:
        side = min(photo.size) * 224 / 256
        left, top = (photo.width - side) / 2, (photo.height - side) / 2
        crop = photo.convert("RGB").resize(
            (224, 224), Image.Resampling.BICUBIC, (left, top, left + side, top + side)
        )
    standard = (np.asarray(crop) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    return torch.from_numpy(standard).float().permute(2, 0, 1)


@cache
def loaded_model() -> Any:
    return AutoModel.from_pretrained(MODEL).eval()


def describe(paths: list[Path]) -> Any:
    model = loaded_model()
    with torch.inference_mode():
        batches = (
            torch.stack([pixels(path) for path in paths[i : i + BATCH]]) for i in range(0, len(paths), BATCH)
        )
        vectors = torch.cat([model(batch).pooler_output.clone() for batch in batches])
        return torch.nn.functional.normalize(vectors).numpy()


def main(job: str, photos: str, work: str, depth: str = "100") -> None:
    paths = sorted(Path(photos).rglob("*.jpg"))
    names, file = list(map(str, paths)), Path(work) / "index.npz"
    if job == "index":
        np.savez(file, vectors=describe(paths), paths=names)
        return
    stored = dict(np.load(file))
    vectors = stored["vectors"] if list(stored["paths"]) == names else describe(paths)
    for path, row in zip(paths, vectors @ stored["vectors"].T, strict=True):
        print(
            json.dumps(
                {
                    "query": str(path),
                    "results": [{"path": str(p)} for p in stored["paths"][np.argsort(-row)[: int(depth)]]],
                }
            )
        )


def print_time(paths: list[Path]) -> None:
    describe(paths[:BATCH])
    start = time.perf_counter()
    describe(paths)
    print("embed", 1000 * (time.perf_counter() - start) / len(paths))


if __name__ == "__main__":
    if sys.argv[1] == "time":
        print_time(list(map(Path, sys.argv[2:])))
    else:
        main(*sys.argv[1:])
