"""What calls return. The fields are those of the commands' JSON."""

import html
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias, overload

from bow import _core

Corners: TypeAlias = tuple[tuple[int, int], ...]

_MOST_THUMBNAILS = 50
_STYLE = (
    ".bow{display:flex;flex-wrap:wrap;gap:10px}"
    ".bow figure{width:180px;margin:0;font-size:12px;overflow-wrap:anywhere}"
    ".bow .photo{display:block;width:180px;height:135px}"
    ".bow polygon{fill:none;stroke:#19e06b;stroke-width:3px;vector-effect:non-scaling-stroke}"
)


def _escaped(text: str) -> str:
    return html.escape(os.fsencode(text).decode(errors="replace"))


def _figure(path: str, note: str = "", result: "Result | None" = None) -> str:
    shown = result or Result(path, 0, False, 0, None, 0, 0)
    outlines = shown.outlines or ([shown.outline] if shown.outline else [])
    file = b"" if shown.displaced else os.fsencode(path)
    photo = _core.thumbnail(file, 360, outlines, shown.page or 0, shown.time)
    name = os.path.basename(path)
    if shown.page is not None:
        name += f", page {shown.page}"
    if shown.time is not None:
        name += f", at {_core.clock_time(shown.time)}"
    caption = f"{_escaped(name)}<br>{_escaped(note)}"
    return f'<figure title="{_escaped(path)}">{photo}<figcaption>{caption}</figcaption></figure>'


def _gallery(figures: Iterable[str], heading: str = "") -> str:
    return f'<style>{_STYLE}</style><p>{_escaped(heading)}</p><div class="bow">{"".join(figures)}</div>'


@dataclass(frozen=True)
class Result:
    """One photo, page or stretch of a video. Coordinates are pixels of the full-size picture."""

    path: str
    score: float
    """A similarity, higher first."""
    match: bool
    """Whether geometry confirmed the same object or place."""
    inliers: int
    outline: Corners | None
    """For a match, the corners of the query in this photo."""
    width: int
    height: int
    distance: float | None = None
    """The measure's own value, if it is a distance."""
    mirrored: bool = False
    negative: bool = False
    displaced: bool = False
    """Whether the file at `path` is another photo, since another drive has taken the place of this one's."""
    via: str | None = None
    """For a match that the query does not confirm by itself, the match that does."""
    probability: float = 0
    """That it shows the same object or place; zero if it was not examined."""
    page: int | None = None
    """In a document, from 1."""
    time: float | None = None
    """In a video, the seconds of the best frame. The stretch around it runs from `start` to `end`."""
    start: float | None = None
    end: float | None = None
    outlines: tuple[Corners, ...] = ()
    """Every place, if the query occurs more than once."""
    in_query: Corners | None = None
    """For a match, the corners of the matched part in the query."""
    query_page: int | None = None
    """The page that found it, if the query has many. For a video, `query_time` tells the frame."""
    query_time: float | None = None
    id: str | None = None
    """What the user gave its file, as are the `labels`."""
    labels: dict[str, str] = field(default_factory=dict, hash=False)

    def _figure(self) -> str:
        verdict = f"match, {self.inliers} inliers" if self.match else "not confirmed"
        return _figure(self.path, f"{self.score:.3g}, {verdict}", self)

    def _repr_html_(self) -> str:
        return _gallery([self._figure()])


@dataclass(frozen=True)
class Answer(Sequence[Result]):
    """The results of one query, best first."""

    query: str
    results: tuple[Result, ...]
    stored: bool = False
    """Whether the query's file was out of reach, so that its words came from the index."""
    page: int | None = None
    """The page of the query, if the answer is for one. For one frame of a video, `time` tells which."""
    time: float | None = None
    defect: str = ""
    """Why a part of the query could not be read, if one could not."""

    @property
    def matches(self) -> list[Result]:
        """The results that geometry confirmed."""
        return [result for result in self.results if result.match]

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> "Answer": ...
    def __getitem__(self, index: int | slice) -> "Result | Answer":
        return replace(self, results=self.results[index]) if isinstance(index, slice) else self.results[index]

    def __len__(self) -> int:
        return len(self.results)

    def _repr_html_(self) -> str:
        shown = self.results[:_MOST_THUMBNAILS]
        return _gallery(map(Result._figure, shown), f"{self.query}: {len(shown)} of {len(self)} results")


@dataclass(frozen=True)
class Classification:
    query: str
    label: str | None
    """The parent folder of the matches, or None if nothing matched."""
    confidence: float
    page: int | None = None
    time: float | None = None
    guess: str | None = None
    """Without a label: the class of the nearest photo."""


@dataclass(frozen=True)
class Record:
    """An indexed file that has an id."""

    path: str
    id: str
    labels: dict[str, str]
    width: int
    height: int


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    score: float
    inliers: int | None = None
    """If it was verified."""

    def _repr_html_(self) -> str:
        return _gallery(map(_figure, (self.a, self.b)), f"score {self.score:.3g}")


class Group(tuple[str, ...]):
    """The paths of photos that show the same thing."""

    def _repr_html_(self) -> str:
        shown = self[:_MOST_THUMBNAILS]
        return _gallery(map(_figure, shown), f"{len(shown)} of {len(self)} photos")


@dataclass(frozen=True)
class DuplicateFile:
    path: str
    width: int
    height: int
    bytes: int
    relation: str | None = None
    """To the keeper, which has none: identical, copy, crop or edit."""
    spared: str = ""
    """Why an identical file or a copy would not be moved, if it would not."""


@dataclass(frozen=True)
class DuplicateGroup:
    keep: DuplicateFile
    others: tuple[DuplicateFile, ...]

    def _repr_html_(self) -> str:
        shown = (self.keep, *self.others)[:_MOST_THUMBNAILS]
        return _gallery(
            _figure(file.path, f"{file.relation or 'keep'}, {file.width} x {file.height}") for file in shown
        )


@dataclass(frozen=True)
class MoveReport:
    moved: int
    """Files, sidecars included."""
    bytes: int
    skipped: int
    reasons: dict[str, str]
    """Why each skipped file was skipped, by path."""


@dataclass(frozen=True)
class ColmapReport:
    photos: int
    """In the database now."""
    added: int
    skipped: int
    pairs: int
    """That have been matched, in this run or an earlier one."""
    verified: int
    parts: list[list[str]]
    """The names of the photos that verified pairs connect, largest part first."""
    alone: list[str]
    reasons: dict[str, str]
    """Why each skipped file was skipped, by path."""


@dataclass(frozen=True)
class Evaluation:
    """Shares are in percent. P and R are precision and recall at 1, 5, 10 and 20 results."""

    queries: int
    top: int
    """The results of each query that were looked at."""
    mAP: float
    top1: float
    NS: float
    """The relevant photos among the first four."""
    P1: float
    P5: float
    P10: float
    P20: float
    R1: float
    R5: float
    R10: float
    R20: float
    seconds: float


@dataclass(frozen=True)
class TruthEvaluation:
    """Figures against a file of right and ignored images, in percent. One that nothing counts for is None."""

    queries: int
    top: int
    mAP: float | None
    hard: float | None
    top1: float | None
    confirmed: float | None
    wrong: float | None
    seconds: float


@dataclass(frozen=True)
class Info:
    images: int
    words: int
    bytes: int
    format: int
    vocabulary_bytes: int
    segments: int
    method: str
    extractor: str
    folders: list[str]
    advice: list[str]
    items: int
    """The photos, pages and frames that are searched, where `images` counts files."""
    excluded: list[str]
    """The files and folders that were removed, and are kept out."""
    compact: bool
    kinds: list[str]
    """The kinds of file that are read."""
    embedding: str | None
    """The name or the path of its model."""


@dataclass(frozen=True)
class TrainReport:
    photos: int
    descriptors: int
    words: int


@dataclass(frozen=True)
class UpdateReport:
    added: int
    refreshed: int
    moved: int
    dropped: int
    """Photos that were deleted from the disk."""
    removed: int
    unchanged: int
    skipped: int
    other_files: int
    images: int
    """The photos in the index now."""
    reasons: dict[str, str] = field(default_factory=dict)
    """Why each skipped photo was skipped, by path."""
    stored: list[str] = field(default_factory=list)
    """Where the photos that were given in memory are now, in their order."""
    embedded: int = 0
    """Files that were indexed already, and have got their embedding now."""
    labelled: int = 0
