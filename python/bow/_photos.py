"""The forms that a photo may take, reduced to those of the library: a path, a file's bytes, or pixels."""

import io
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeAlias, TypeGuard, cast

import numpy as np
from numpy.typing import NDArray

from bow import _core
from bow._calls import Path, encode
from bow.errors import PhotoError, UsageError


class PillowImage(Protocol):
    """PIL.Image.Image, named without a need for Pillow."""

    def getexif(self) -> Any: ...


Photo: TypeAlias = Path | bytes | bytearray | memoryview | PillowImage | NDArray[Any]
Photos: TypeAlias = Photo | Iterable[Photo]
Data: TypeAlias = bytes | NDArray[np.uint8]


def is_path(photo: object) -> TypeGuard[Path]:
    return isinstance(photo, str | os.PathLike)


def _is_pillow(photo: object) -> bool:
    return "PIL.Image" in sys.modules and isinstance(photo, sys.modules["PIL.Image"].Image)


def is_photo(thing: object) -> bool:
    """Whether it has one of a photo's types."""
    return (
        is_path(thing) or _is_pillow(thing) or isinstance(thing, bytes | bytearray | memoryview | np.ndarray)
    )


def listed(photos: Photos | None) -> list[Photo]:
    """One photo or several, as a list. None gives none, which asks the library for its default."""
    if photos is None:
        return []
    if is_photo(photos) or not isinstance(photos, Iterable):
        return [cast(Photo, photos)]
    found = list(cast(Iterable[Photo], photos))
    if not found:  # a pattern that matched nothing must not index the current folder
        raise UsageError("the list of photos is empty")
    return found


def paths(names: Path | Iterable[Path] | None) -> list[bytes]:
    found = listed(names)
    for name in found:
        if not is_path(name):
            raise TypeError(f"this takes paths, not {type(name).__name__}")
    return [encode(cast(Path, name)) for name in found]


def _from_array(array: NDArray[Any]) -> Data:
    if array.dtype != np.uint8:
        raise TypeError(f"pixels are uint8, not {array.dtype}; scale them to 0..255 and use astype('uint8')")
    pixels = array[:, :, None] if array.ndim == 2 else array
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4) or pixels.size == 0:
        raise UsageError(
            f"pixels have the shape (height, width) or (height, width, 1, 3 or 4), not {array.shape}"
        )
    if pixels.shape[0] * pixels.shape[1] > _core.MAX_PIXELS:
        raise PhotoError(f"a photo has at most {_core.MAX_PIXELS:,} pixels", "reduce it")
    pixels = np.ascontiguousarray(pixels)
    return _core.png(pixels) if pixels.shape[2] == 4 else pixels  # the decoder chooses its background


def _from_pillow(photo: Any) -> Data:
    from PIL import ImageOps

    image = ImageOps.exif_transpose(photo)
    if image.mode in ("L", "RGB") and "transparency" not in image.info:
        return _from_array(np.asarray(image))
    if image.mode in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"):
        kind = "PNG"
    elif image.mode == "I" and all(0 <= value < 2**16 for value in np.ravel(image.getextrema())):
        image, kind = image.convert("I;16"), "PNG"  # Older Pillow opens 16 bits in this mode.
    elif image.mode in ("CMYK", "LAB", "F", "I", "I;16B", "I;16L"):
        kind = "TIFF"
    else:
        return _from_array(np.asarray(image.convert("RGBA" if image.mode[-1] in "Aa" else "RGB")))
    file = io.BytesIO()
    image.save(file, kind, compress_level=1)
    return file.getvalue()


def _data(photo: object) -> Data:
    if isinstance(photo, bytes | bytearray | memoryview):
        return bytes(photo)
    if isinstance(photo, np.ndarray):
        return _from_array(photo)
    if _is_pillow(photo):
        return _from_pillow(photo)
    raise TypeError(f"a photo is a path, bytes, a PIL image or a NumPy array, not {type(photo).__name__}")


def named(photo: Photo) -> tuple[bytes, Data | None]:
    """A path alone, or a name for messages with the photo itself."""
    return (encode(photo), None) if is_path(photo) else (f"<{type(photo).__name__}>".encode(), _data(photo))


def file_bytes(photo: object) -> bytes:
    """A photo in memory as the bytes of a file, without loss."""
    data = _data(photo)
    return data if isinstance(data, bytes) else _core.png(data)


@contextmanager
def as_files(photos: Iterable[Photo]) -> Iterator[list[bytes]]:
    """The paths of the photos. Those in memory get temporary files."""
    with tempfile.TemporaryDirectory(prefix="bow-") as folder:

        def file_of(number: int, photo: Photo) -> bytes:
            if is_path(photo):
                return encode(photo)
            with open(os.path.join(folder, f"photo-{number:09}"), "wb") as file:
                file.write(file_bytes(photo))
            return encode(file.name)

        yield [file_of(number, photo) for number, photo in enumerate(photos)]
