"""The errors that Umbrage raises on purpose. Each message names the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class UmbrageError(Exception):
    """Base of every error that a user can put right; the command prints these as one message."""


class InputError(UmbrageError, ValueError):
    """A text, file or option that cannot be used as given."""


class ModelError(UmbrageError):
    """A model folder that is missing, damaged, foreign or too new."""


class DownloadError(UmbrageError):
    """A named data set or pretrained part could not be fetched."""


class MissingExtraError(UmbrageError, ImportError):
    """A feature needs a package that is not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into one line with the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the '{extra}' extra ({error.name} is not installed). "
            f'In the Umbrage folder, run: pip install ".[{extra}]"'
        ) from error
