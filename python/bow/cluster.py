"""Training, indexing and searching on Dask workers that share storage with the client.

with bow.cluster.Cluster("tcp://scheduler:8786") as cluster:
    cluster.train("/data/photos", models="/data/models")
    index = cluster.open("/data/models")
    index.add("/data/photos")
    answer = index.search("query.jpg")
"""

from __future__ import annotations

import asyncio
import io
import os
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing
from functools import partial
from itertools import accumulate, islice, takewhile
from typing import Any

try:
    from dask import config
    from distributed import Client, Future, KilledWorker, LocalCluster, as_completed
except ModuleNotFoundError as error:
    raise ImportError('bow.cluster needs Dask; run: pip install "dask[distributed]"') from error

from bow import _core, _photos, _tasks
from bow._calls import Listener, Option, Path, Progress, call, log, models_in
from bow.errors import Error
from bow.index import Index
from bow.results import TrainReport, UpdateReport

_SAMPLE_RUN = 16
_SHORTEST_RUN = 8
_LONGEST_RUN = 5000  # a segment this large is never merged again
_TASKS_PER_THREAD = 2
_SEARCH_PATIENCE = 30  # seconds


def _size_of(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0


def _shrinking_runs(photos: list[str], threads: int) -> Iterator[list[str]]:
    """Long runs first, for few segments, and short ones last, so that all workers end together."""
    most_bytes = sum(map(_size_of, photos)) // (_TASKS_PER_THREAD * threads)
    start = 0
    while start < len(photos):
        length = min(
            max((len(photos) - start) // (2 * _TASKS_PER_THREAD * threads), _SHORTEST_RUN), _LONGEST_RUN
        )
        # A long video or document is work enough for one task.
        sizes = accumulate(map(_size_of, photos[start : start + length]))
        length = max(1, sum(1 for _ in takewhile(lambda size: size <= most_bytes, sizes)))
        yield photos[start : start + length]
        start += length


def _result(future: Future[Any]) -> Any:
    try:
        return future.result()
    except KilledWorker as error:
        raise Error("one task killed several workers", "give them more memory, then run it again") from error
    except CancelledError as error:
        raise Error("the scheduler cancelled a task, or is gone", "check it, then run it again") from error


class Cluster:
    """Dask workers: those of a scheduler, given by its address or as a Client, or else local processes.

    `workers` is the number of local ones, by default one for each core.
    """

    def __init__(self, scheduler: str | Client | None = None, *, workers: int | None = None) -> None:
        if scheduler is not None and workers is not None:
            raise TypeError("workers is for a local cluster; a scheduler has its own")
        self._local = None
        if scheduler is None:
            # The profiler feeds the dashboard, which is off.
            with config.set({"distributed.worker.profile.enabled": False}):
                self._local = LocalCluster(
                    n_workers=workers,
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address="127.0.0.1:0",
                    scheduler_kwargs={"dashboard": False},
                    memory_limit=0,  # Dask counts a mapped index as used memory
                )
        self._borrowed = isinstance(scheduler, Client)
        self.client = (
            scheduler
            if isinstance(scheduler, Client)
            else Client(scheduler or self._local, set_as_default=False)
        )

    def close(self) -> None:
        """Stop what this object started. A scheduler that was given keeps running."""
        if not self._borrowed:
            self.client.close()
        if self._local is not None:
            self._local.close()

    def __enter__(self) -> Cluster:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self, models: Path = "models") -> ClusterIndex:
        """As bow.open, for an index that the workers build and search."""
        return ClusterIndex(self, models)

    def train(
        self,
        photos: Path | Iterable[Path] | None = None,
        *,
        models: Path = "models",
        progress: Progress = None,
        **options: Option,
    ) -> TrainReport:
        """As bow.train, and with the same result. The workers read the photos, and this process clusters."""
        listener = Listener(progress)
        work, folder, names = call(options, listener), models_in(models), _photos.paths(photos)
        files, per_photo, wanted = _core.plan_sample(work, folder, names)
        task = partial(_tasks.sample, per_photo=per_photo, options=options)
        runs = (files[start : start + _SAMPLE_RUN] for start in range(0, len(files), _SAMPLE_RUN))
        sample = bytearray()
        pending = deque(self._submit(task, islice(runs, _TASKS_PER_THREAD * self._threads())))
        read = 0
        try:
            while pending and len(sample) < wanted:
                descriptors, skips = _result(pending.popleft())
                sample += descriptors[: wanted - len(sample)]
                for path, reason in skips.items():
                    listener.skipped(path, reason)
                read = min(read + _SAMPLE_RUN, len(files))
                listener.progress(
                    "Reading photos", read, min(len(files), read * wanted // max(1, len(sample)))
                )
                pending += self._submit(task, islice(runs, 1))
        finally:
            self.client.cancel(list(pending))
        return _core.learn(work, folder, names, bytes(sample), len(files))

    def _threads(self) -> int:
        if not self.client.nthreads():
            log.warning("the scheduler has no workers; waiting for one")
            self.client.wait_for_workers(1)
        return max(1, sum(self.client.nthreads().values()))

    def _submit(self, task: Callable[[list[str]], object], runs: Iterable[list[str]]) -> list[Future[Any]]:
        # Inside a partial, no path can be taken for the key of another task.
        return [self.client.submit(partial(task, run), key=f"bow-{uuid.uuid4().hex}") for run in runs]

    def _run_all(self, task: Callable[[list[str]], object], photos: list[str]) -> Generator[int, None, None]:
        """Yields the length of each run of photos as it is done. Only a few are under way at a time."""
        runs = _shrinking_runs(photos, self._threads())
        pending: dict[Future[Any], int] = {}
        finished = as_completed(loop=self.client.loop)
        try:
            while True:
                for run in islice(runs, max(0, _TASKS_PER_THREAD * self._threads() - len(pending))):
                    (future,) = self._submit(task, [run])
                    pending[future] = len(run)
                    finished.add(future)
                if not pending:
                    return
                future = next(finished)
                _result(future)
                yield pending.pop(future)
        finally:
            self.client.cancel(list(pending))


class ClusterIndex(Index):
    """An Index whose `add`, `search`, `search_all` and `classify` use the workers. The rest runs here."""

    def __init__(self, cluster: Cluster, models: Path = "models") -> None:
        super().__init__(models)
        self._cluster = cluster
        self._turn = threading.Lock()  # planning for the workers takes the writer's lock too

    def _update(
        self,
        files: list[bytes],
        uploads: list[tuple[bytes, bytes]],
        remove: list[bytes],
        options: dict[str, Option],
        listener: Listener,
    ) -> UpdateReport:
        """The workers index the files first, so that the update has only to publish their segments."""
        with self._turn:
            if any(options.get(name) for name in ("rebuild", "compact", "no_compact", "kinds", "embedding")):
                _core.begin_update(call(options, listener), self._models)
            if files or not (uploads or remove or "remove_id" in options):
                self._stage(files, listener)
            return super()._update(files, uploads, remove, options, listener)

    def _stage(self, files: list[bytes], listener: Listener) -> None:
        photos = _core.photos_to_index(call({}, listener), self._models, files)
        if not photos:
            return
        os.makedirs(self._models.index, exist_ok=True)  # a worker that cannot see it has another disk
        task = partial(_tasks.stage, models=self.models, build=uuid.uuid4().hex)
        done = 0
        with closing(self._cluster._run_all(task, photos)) as lengths:
            for length in lengths:
                done += length
                listener.progress("Indexing on workers", done, len(photos))

    def _scorer(self, index: _core.Index) -> Callable[[bytes], bytes] | None:
        client = self._cluster.client
        sizes = index.segment_sizes()
        workers = [address for address, threads in sorted(client.nthreads().items()) for _ in range(threads)]
        count = min(len(workers), len(sizes))
        if count == 0:
            return None

        stalled = False

        def score(words: bytes) -> bytes:
            nonlocal stalled
            task = partial(_tasks.score, self.models, index.commit_id(), words)
            # A shard goes to the same worker each time, which then has those segments in memory.
            futures = [
                client.submit(
                    task,
                    first,
                    count,
                    workers=[workers[first * len(workers) // count]],
                    allow_other_workers=True,
                    priority=1,
                    pure=False,
                )
                for first in range(count)
            ]
            deadline = time.monotonic() + (0 if stalled else _SEARCH_PATIENCE)
            shards = []
            for first, future in enumerate(futures):
                try:
                    scores = future.result(max(0.01, deadline - time.monotonic()))
                except (TimeoutError, asyncio.TimeoutError, KilledWorker, CancelledError):
                    if not stalled:
                        log.warning("a worker did not answer, so its shard of the search runs here")
                    stalled, scores = True, None
                if scores is None:
                    scores = index.score_shard(call({}), words, first, count)
                shards.append(io.BytesIO(scores))
            return b"".join(shards[part % count].read(4 * size) for part, size in enumerate(sizes))

        return score
