"""Find the photos that show the same object, place or picture.

import bow

index = bow.open("models")
index.add("photos")
for result in index.search("query.jpg", top=5):
    print(result.path, result.score, result.match)
"""

from bow import _system

try:
    from bow import _core as _core
except ImportError as error:
    raise ImportError(_system.explain(error)) from None

from bow._photos import Photo
from bow.arrays import Clusters, Features, distance, kmeans, sift
from bow.errors import BusyError, DamageError, Error, NoIndexError, PhotoError, UsageError
from bow.index import Index, open, train
from bow.reconstruction import colmap
from bow.results import (
    Answer,
    Classification,
    ColmapReport,
    DuplicateFile,
    DuplicateGroup,
    Evaluation,
    Group,
    Info,
    MoveReport,
    Pair,
    Record,
    Result,
    TrainReport,
    TruthEvaluation,
    UpdateReport,
)

__version__ = _core.VERSION
__all__ = [
    "Answer",
    "BusyError",
    "Classification",
    "Clusters",
    "ColmapReport",
    "DamageError",
    "DuplicateFile",
    "DuplicateGroup",
    "Error",
    "Evaluation",
    "Features",
    "Group",
    "Index",
    "Info",
    "MoveReport",
    "NoIndexError",
    "Pair",
    "Photo",
    "PhotoError",
    "Record",
    "Result",
    "TrainReport",
    "TruthEvaluation",
    "UpdateReport",
    "UsageError",
    "colmap",
    "distance",
    "kmeans",
    "open",
    "sift",
    "train",
]
