"""Keyword arguments become the options of the command line, which the library parses and checks."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from bow import _core
from bow.errors import UsageError

Path: TypeAlias = str | os.PathLike[str]
Option: TypeAlias = bool | float | np.generic | Path | Iterable[Any] | None
Progress: TypeAlias = Callable[[str, int, int], object] | None

log = logging.getLogger("bow")


def encode(path: Path) -> bytes:
    name = os.fsencode(path)
    if not name or b"\0" in name:
        raise UsageError(f"{path!r} is no path")
    return name


def models_in(folder: Path) -> _core.Models:
    return _core.Models(encode(folder))


def _as_texts(value: object, joint: str = ":") -> list[str]:
    if isinstance(value, bool | np.bool_):
        return ["true" if value else "false"]
    if isinstance(value, str | bytes | os.PathLike):
        return [os.fsdecode(value)]
    if isinstance(value, Mapping):
        return [
            f"{key}{joint}{text}"
            for key, item in value.items()
            for text in _as_texts("" if item is None else item)
        ]
    if isinstance(value, Iterable):
        return [text for item in value for text in _as_texts(item)]
    return [str(value)]


class Listener:
    """Hears what long work has to say, on the thread that asked for the work."""

    def __init__(self, progress: Progress = None) -> None:
        if not (progress is None or callable(progress)):
            raise TypeError("progress takes a function of (stage, done, total), such as print")
        self._progress = progress
        self.skips: dict[str, str] = {}

    def progress(self, stage: str, done: int, total: int) -> None:
        if self._progress is not None:
            self._progress(stage, done, total)

    def skipped(self, path: str, reason: str) -> None:
        if path not in self.skips:
            log.warning("skipped %r: %s", path, reason)
        self.skips[path] = reason

    def notice(self, message: str) -> None:
        log.warning("%s", message)


def call(options: Mapping[str, Option], listener: Listener | None = None) -> _core.Call:
    keywords = [
        (
            name,
            list(map(os.fsencode, _as_texts(value, "=" if name in ("label", "where") else ":"))),
        )
        for name, value in options.items()
        if value is not None
    ]
    return _core.Call(keywords, listener or Listener())
