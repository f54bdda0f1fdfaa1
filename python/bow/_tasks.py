"""What a cluster's workers run. Each task takes one thread, and may safely run twice."""

import os
from functools import lru_cache

from bow import _core
from bow._calls import Listener, Option, call, encode, models_in
from bow.errors import Error
from bow.index import Index

_ONE_THREAD = {"threads": 1}


def _prepare(*folders: str) -> None:
    # Dask has malloc give memory back at once, and every photo would then fault its buffers in anew.
    _core.prepare_heap()
    for folder in set(folders):
        if not os.path.isdir(folder):
            raise Error(
                f"the worker on {os.uname().nodename} cannot see {folder}", "mount it there under that path"
            )


def sample(photos: list[str], per_photo: int, options: dict[str, Option]) -> tuple[bytes, dict[str, str]]:
    """Descriptors for training, and the photos that were skipped."""
    _prepare(*map(os.path.dirname, photos))
    listener = Listener()
    work = call({**options, **_ONE_THREAD}, listener)
    return _core.sample(work, list(map(encode, photos)), per_photo), listener.skips


@lru_cache(maxsize=1)
def _stager(models: str, build: str) -> _core.Stager:
    """The vocabulary is read once for each build, since it may have been trained anew in between."""
    return _core.Stager(models_in(models))


def stage(photos: list[str], models: str, build: str) -> None:
    """Write one segment. The client's next update publishes it."""
    _prepare(models_in(models).index, *map(os.path.dirname, photos))
    _stager(models, build).stage(call(_ONE_THREAD), list(map(encode, photos)))


_index = lru_cache(maxsize=4)(Index)


def score(models: str, commit: int, words: bytes, first: int, count: int) -> bytes | None:
    """The scores of every `count`-th segment from `first` on, or None if this worker sees another commit."""
    _prepare(models)
    index = _index(models)._latest()
    return index.score_shard(call(_ONE_THREAD), words, first, count) if index.commit_id() == commit else None
