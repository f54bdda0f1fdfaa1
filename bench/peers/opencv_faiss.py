#!/usr/bin/env python3
"""The script that people write: OpenCV's SIFT, FAISS's k-means, TF-IDF and cosine, with bow's settings.

opencv_faiss.py sift PHOTOS | time-sift WIDTH HEIGHT FILE... | index PHOTOS WORK | search PHOTOS WORK DEPTH
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

WORDS = 1000

cv2.setNumThreads(1)  # a thread for each photo is the faster way


def load(path: Path) -> Any:
    with Image.open(path) as header:
        large = max(header.size) >= 3072
    image: Any = cv2.imread(str(path), cv2.IMREAD_REDUCED_GRAYSCALE_4 if large else cv2.IMREAD_GRAYSCALE)
    scale = 1024 / max(image.shape)
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else image


def root_sift(image: Any) -> Any:
    sift = cv2.SIFT_create(1500, 3, 0.01)  # type: ignore[attr-defined, unused-ignore]
    found = sift.detectAndCompute(image, None)[1]
    if found is None:
        return np.zeros((0, 128), np.float32)
    return np.sqrt(found / (found.sum(axis=1, keepdims=True) + 1e-9))


def histograms(words: Any, descriptors: list[Any]) -> Any:
    import faiss

    nearest = faiss.knn(np.concatenate(descriptors), words, 1)[1][:, 0]
    each = np.split(nearest, np.cumsum([len(found) for found in descriptors])[:-1])
    return np.array([np.bincount(found, minlength=WORDS) for found in each], np.float32)


def unit(rows: Any) -> Any:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


def index(paths: list[Path], descriptors: list[Any], file: Path) -> None:
    import faiss

    kmeans: Any = faiss.Kmeans(128, WORDS, niter=10)
    kmeans.train(np.concatenate(descriptors))
    counts = histograms(kmeans.centroids, descriptors)
    idf = np.log((len(paths) + 1) / ((counts > 0).sum(axis=0) + 0.5)).astype(np.float32)
    np.savez(file, words=kmeans.centroids, idf=idf, photos=unit(counts * idf), paths=list(map(str, paths)))


def search(paths: list[Path], descriptors: list[Any], file: Path, depth: int) -> None:
    stored = dict(np.load(file))
    scores = unit(histograms(stored["words"], descriptors) * stored["idf"]) @ stored["photos"].T
    for path, row in zip(paths, scores, strict=True):
        results = [{"path": str(found)} for found in stored["paths"][np.argsort(-row)[:depth]]]
        print(json.dumps({"query": str(path), "results": results}))


def main(job: str, *arguments: str) -> None:
    if job == "time-sift":
        size = (int(arguments[0]), int(arguments[1]))
        images = [cv2.resize(load(Path(name)), size) for name in arguments[2:]]
        passes = []
        for _ in range(2):
            start = time.perf_counter()
            for image in images:
                root_sift(image)
            passes.append(1000 * (time.perf_counter() - start) / len(images))
        print(cv2.__version__, min(passes))
        return
    photos = Path(arguments[0])
    paths = sorted(path for path in photos.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg")) or [photos]
    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        descriptors = list(pool.map(lambda path: root_sift(load(path)), paths))
    if job == "sift":
        print("seconds", time.perf_counter() - start)
    elif job == "index":
        index(paths, descriptors, Path(arguments[1]) / "index.npz")
    else:
        search(paths, descriptors, Path(arguments[1]) / "index.npz", int(arguments[2]))


if __name__ == "__main__":
    main(*sys.argv[1:])
