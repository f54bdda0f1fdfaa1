"""From photos to the database that COLMAP's mapper reads."""

from bow import _core
from bow._calls import Listener, Option, Path, Progress, call, encode
from bow.results import ColmapReport


def colmap(images: Path, database: Path, *, progress: Progress = None, **options: Option) -> ColmapReport:
    """Extract, match and verify the photos in a folder, with the options of bow-colmap.

    A second call adds new photos, and finishes what an interrupted one began.
    """
    return _core.colmap(call(options | {"database": database}, Listener(progress)), encode(images))
