"""What needs no index: SIFT, k-means and distances."""

import io
import warnings
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bow import _core, _photos
from bow._calls import Listener, Option, Path, Progress, call, models_in
from bow._photos import Photo
from bow.errors import UsageError


class Features(NamedTuple):
    keypoints: NDArray[np.float32]
    """A row of x, y, sigma, angle and response for each. The first pixel's centre is (0.5, 0.5)."""
    descriptors: NDArray[np.uint8]
    """A row of 128 for each: RootSIFT times 512."""


class Clusters(NamedTuple):
    centroids: NDArray[np.floating[Any]]
    """A row for each label: the mean of its points."""
    labels: NDArray[np.int32]
    distortion: float
    """The mean squared distance of a point from its centroid."""


def sift(photo: Photo, **options: Option) -> Features:
    """SIFT features, on one thread. It takes `max_features`, `contrast`, `scale_preference` and `extractor`.

    The photo is reduced only if `max_side` is given. Keypoints are in pixels of the full-size photo.
    """
    keypoints, descriptors = _core.sift(call(options), *_photos.named(photo))
    return Features(
        np.frombuffer(keypoints, np.float32).reshape(-1, 5),
        np.frombuffer(descriptors, np.uint8).reshape(-1, 128),
    )


def _numbers(values: object, name: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind not in "buif":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if array.size == 0:
        raise UsageError(f"{name} is empty")
    return array


def kmeans(
    points: ArrayLike,
    k: int,
    *,
    iterations: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Clusters:
    """Lloyd's algorithm on the rows of an array. The result depends on the seed, and not on threads or CPU.

    Points are assigned in 8-bit arithmetic, with 256 steps across the widest column. A RuntimeWarning says
    when the clusters are too fine for that.
    """
    array = _numbers(points, "points")
    if array.ndim != 2:
        raise UsageError(f"points have the shape (count, dimension), not {array.shape}")
    single = np.can_cast(array.dtype, np.float32)
    real = np.float32 if single else np.float64
    array = np.require(array, np.uint8 if array.dtype == np.uint8 else real, ["C", "A"])
    work = call({"k": k, "iterations": iterations, "seed": seed, "threads": threads}, Listener(progress))
    centroids, labels, distortion, rounding = _core.kmeans(work, array)
    if 0 < distortion < 10 * rounding:
        warnings.warn(
            "the clusters are nearly as fine as the 8-bit grid that points are assigned on; "
            "if a few far points or one column set the range, clip or rescale them",
            RuntimeWarning,
            stacklevel=2,
        )
    return Clusters(
        np.frombuffer(centroids).reshape(-1, array.shape[1]).astype(real),
        np.frombuffer(labels, np.int32),
        distortion,
    )


def _holds_numbers(thing: object) -> bool:
    if isinstance(thing, np.ndarray):
        return thing.ndim < 2 or (thing.ndim == 2 and thing.dtype != np.uint8)
    return not _photos.is_photo(thing)


def _table(values: object, name: str, dimensions: int) -> NDArray[np.float64]:
    array = _numbers(values, name)
    if array.ndim != dimensions:
        form = "a vector" if dimensions == 1 else "a table of rows"
        raise UsageError(f"{name} must be {form}, not of the shape {array.shape}")
    return np.require(np.atleast_2d(array), np.float64, ["C", "A"])


def _as_text(table: NDArray[np.float64]) -> bytes:
    file = io.BytesIO()
    np.savetxt(file, table)
    return file.getvalue()


def distance(
    a: Photo | ArrayLike,
    b: Photo | ArrayLike,
    metric: str,
    *,
    matrix: Path | ArrayLike | None = None,
    models: Path = "models",
    **options: Option,
) -> float:
    """One distance, as bow-distance gives it: between photos, vectors, signatures, or files of any of those.

    A signature, for "emd", has a row for each cluster: its weight, then its coordinates. A uint8 array of two
    or three dimensions is a photo. `matrix` is for "mahalanobis" and "quadratic".
    """
    if not isinstance(metric, str):
        raise TypeError(f"metric takes a name, such as 'l2', not {metric!r}")
    dimensions = 2 if metric == "emd" else 1
    if metric == "emd" and any(
        isinstance(x, np.ndarray) and x.ndim == 2 and x.dtype == np.uint8 for x in (a, b)
    ):
        raise UsageError(
            "a uint8 table may be a signature or a grey photo", "pass astype(float) or [:, :, None]"
        )
    tables = {
        name: _table(value, name, dimensions) for name, value in (("a", a), ("b", b)) if _holds_numbers(value)
    }
    if matrix is not None and not _photos.is_path(matrix):
        tables["matrix"] = _table(matrix, "matrix", 2)
    options["metric"] = metric
    given = {"a": a, "b": b} | ({} if matrix is None else {"matrix": matrix})
    if len(tables) == len(given):
        return _core.array_distance(call(options), tables["a"], tables["b"], tables.get("matrix"))
    contents = (
        _as_text(tables[name]) if name in tables else cast(Photo, value) for name, value in given.items()
    )
    with _photos.as_files(contents) as (first, second, *form):
        return _core.file_distance(call(options | {"matrix": form or None}), models_in(models), first, second)
