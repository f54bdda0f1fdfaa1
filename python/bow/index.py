"""Training, indexing and searching. Keyword options are the commands', with _ for -."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar, overload

from bow import _core, _photos
from bow._calls import Listener, Option, Path, Progress, call, encode, models_in
from bow._photos import Photo, Photos
from bow.errors import NoIndexError, UsageError
from bow.results import (
    Answer,
    Classification,
    DuplicateGroup,
    Evaluation,
    Group,
    Info,
    MoveReport,
    Pair,
    Record,
    TrainReport,
    TruthEvaluation,
    UpdateReport,
)

_T = TypeVar("_T")


def train(
    photos: Photos | None = None, *, models: Path = "models", progress: Progress = None, **options: Option
) -> TrainReport:
    """Learn a vocabulary, with the options of bow-train. The next Index.add takes it up.

    Without `photos` it reads the folders that `models` remembers, or else the current one.
    """
    with _photos.as_files(_photos.listed(photos)) as files:
        return _core.train(call(options, Listener(progress)), models_in(models), files)


def open(models: Path = "models") -> "Index":
    """The index in a models folder. The first Index.add creates both."""
    return Index(models)


class Index:
    """The index in a models folder. Every call sees the latest commit, and threads may share one Index."""

    def __init__(self, models: Path = "models") -> None:
        self._models = models_in(models)
        self._collection = _core.Collection(self._models)

    @property
    def models(self) -> str:
        return self._models.root

    def __repr__(self) -> str:
        return f"bow.Index({self.models!r})"

    def __reduce__(self) -> tuple[type["Index"], tuple[str]]:
        return Index, (self.models,)

    def __len__(self) -> int:
        try:
            return self._latest().size()
        except NoIndexError:
            return 0

    def info(self) -> Info:
        return self._latest().info()

    def add(
        self,
        photos: Photos | None = None,
        *,
        name: str | None = None,
        id: str | int | None = None,
        labels: Mapping[str, object] | Path | None = None,
        rebuild: bool = False,
        compact: bool | None = None,
        kinds: str | Iterable[str] | None = None,
        embedding: Path | None = None,
        embedding_size: int | None = None,
        embedding_mean: float | Iterable[float] | None = None,
        embedding_std: float | Iterable[float] | None = None,
        drop_unplugged: Path | Iterable[Path] | None = None,
        progress: Progress = None,
        threads: int | None = None,
    ) -> UpdateReport:
        """Bring the index up to date with files and folders, as bow-build-index does.

        A photo in memory is first stored in the models folder, under `name` if there is one: "eiffel/1.png"
        gives it the class eiffel. Without `photos` it reads the remembered folders, or else the current one.
        `compact` applies to a new or rebuilt index, and is remembered. So is `kinds`, which names what to
        read: photo, raw, document and video. So is `embedding`: "dinov2-small", an ONNX file or "none".
        One photo may get an `id`, and then replaces the one that had it. `labels` is a dict for all of
        `photos`, or the path of a CSV.
        """
        given = _photos.listed(photos)
        if name is not None and (len(given) != 1 or _photos.is_path(given[0])):
            raise UsageError("name is for one photo in memory", "a file keeps its path")
        files = [encode(photo) for photo in given if _photos.is_path(photo)]
        uploads = [
            (os.fsencode(name or ""), _photos.file_bytes(photo))
            for photo in given
            if not _photos.is_path(photo)
        ]
        options: dict[str, Option] = {
            "id": id,
            "label" if isinstance(labels, Mapping) else "labels": None if labels == {} else labels,
            "rebuild": rebuild,
            "compact": compact is True,
            "no_compact": compact is False,
            "kinds": kinds,
            "embedding": embedding,
            "embedding_size": embedding_size,
            "embedding_mean": embedding_mean,
            "embedding_std": embedding_std,
            "drop_unplugged": drop_unplugged,
            "threads": threads,
        }
        return self._update(files, uploads, [], options, Listener(progress))

    def remove(self, photos: Path | Iterable[Path], *, progress: Progress = None) -> UpdateReport:
        """Take files and folders out of the index until they are added by name. No file is deleted."""
        names = _photos.paths([photos] if photos is None else photos)
        return self._update([], [], names, {}, Listener(progress))

    def get(self, id: str | int) -> Record | None:
        """The photo that has this id, if one has."""
        return self._latest().get(str(id)) if len(self) else None

    def remove_id(self, id: str | int) -> UpdateReport:
        """Take out the photo that has this id. No file is deleted."""
        return self._update([], [], [], {"remove_id": id}, Listener())

    def search(self, photo: Photo, **options: Option) -> Answer:
        """Rank the indexed photos for one query, with the options of bow-search.

        A document or a video gets one answer for all its pages or frames, unless `page` or `time` names one.
        """
        return self._ask(_core.Index.search, photo, options)

    def search_all(
        self, photos: Path | Iterable[Path], *, progress: Progress = None, **options: Option
    ) -> list[Answer]:
        """Search for files, and for every photo in folders, in parallel. Unusable ones are skipped.

        Each page of a document gets its own answer, unless `merge_pages` is set.
        """
        index = self._latest()
        return index.search_all(call(options, Listener(progress)), _photos.paths(photos), self._scorer(index))

    def classify(self, photo: Photo, **options: Option) -> Classification:
        """Name the object or place by the parent folder of its matches, with the options of bow-classify."""
        return self._ask(_core.Index.classify, photo, options)

    def pairs(self, *, progress: Progress = None, **options: Option) -> list[Pair]:
        """The pairs of indexed photos that are worth matching. It takes `top`, `verify` and `root`."""
        return self._latest().pairs(call(options, Listener(progress)))

    def match_list(self, *, progress: Progress = None, **options: Option) -> str:
        """The same pairs as the text that COLMAP's matches_importer reads."""
        return self._latest().match_list(call(options, Listener(progress)))

    def groups(self, *, progress: Progress = None, **options: Option) -> list[Group]:
        """The photos that confirmed pairs connect, largest group first. It takes `top` and `root`."""
        return list(map(Group, self._latest().groups(call(options, Listener(progress)))))

    def duplicates(
        self, *, html: Path | None = None, progress: Progress = None, **options: Option
    ) -> list[DuplicateGroup]:
        """The groups of bow-duplicates. It takes `under` and `protect`, and `html` gets a page of them."""
        return self._latest().duplicates(
            call(options, Listener(progress)), b"" if html is None else encode(html)
        )

    def move_duplicates(self, folder: Path, *, progress: Progress = None, **options: Option) -> MoveReport:
        """Move the identical files and the copies into a folder. It takes `under` and `protect`."""
        return self._latest().move_duplicates(call(options, Listener(progress)), encode(folder))

    def undo_moves(self, folder: Path, *, progress: Progress = None) -> MoveReport:
        """Put back all that was moved into a folder, and index it again."""
        return _core.undo_moves(call({}, Listener(progress)), self._models, encode(folder))

    @overload
    def evaluate(
        self,
        queries: Path | Iterable[Path] | None = None,
        *,
        truth: None = None,
        html: Path | None = None,
        progress: Progress = None,
        **options: Option,
    ) -> Evaluation: ...

    @overload
    def evaluate(
        self,
        queries: Path | Iterable[Path] | None = None,
        *,
        truth: Path,
        html: None = None,
        progress: Progress = None,
        **options: Option,
    ) -> TruthEvaluation: ...

    def evaluate(
        self,
        queries: Path | Iterable[Path] | None = None,
        *,
        truth: Path | None = None,
        html: Path | None = None,
        progress: Progress = None,
        **options: Option,
    ) -> Evaluation | TruthEvaluation:
        """Measure the index as bow-eval does: by a file of `truth`, or else by each photo's parent folder.

        `html` gets a report of the latter.
        """
        work = call(options | {"truth": truth}, Listener(progress))
        return self._latest().evaluate(work, _photos.paths(queries), b"" if html is None else encode(html))

    def export(
        self, file: Path, photos: Path | Iterable[Path] | None = None, *, progress: Progress = None
    ) -> int:
        """Write word histograms in LIBSVM format, as bow-info --export does. Returns how many."""
        return self._latest().export(call({}, Listener(progress)), _photos.paths(photos), encode(file))

    def _latest(self) -> _core.Index:
        return self._collection.latest()

    def _ask(self, job: Callable[..., _T], photo: Photo, options: dict[str, Option]) -> _T:
        if _photos.is_path(photo) and os.path.isdir(photo):
            raise UsageError(f"{photo} is a folder", "name one photo, or use search_all")
        index = self._latest()
        return job(index, call(options), *_photos.named(photo), self._scorer(index))

    def _update(
        self,
        files: list[bytes],
        uploads: list[tuple[bytes, bytes]],
        remove: list[bytes],
        options: dict[str, Option],
        listener: Listener,
    ) -> UpdateReport:
        return self._collection.update(call(options, listener), files, uploads, remove)

    def _scorer(self, index: _core.Index) -> Callable[[bytes], bytes] | None:
        """What scans the inverted file, if not this process."""
        return None
