"""The library's exceptions. Each message is one line with the cause and, where there is one, the remedy."""


class Error(Exception):
    """Any failure of bow's own."""

    cause: str
    """What went wrong."""
    remedy: str
    """What to do about it. It may be empty."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}; {remedy}" if remedy else cause)
        self.cause, self.remedy = cause, remedy


class UsageError(Error, ValueError):
    """An option or an argument that makes no sense."""


class PhotoError(Error, ValueError):
    """A photo that cannot be used."""


class NoIndexError(Error, FileNotFoundError):
    """The models folder has no index yet."""


class DamageError(Error):
    """Stored data that fails its checksum."""


class BusyError(Error):
    """Another writer has the models folder."""
