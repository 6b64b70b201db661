"""Write a file whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lagwire.errors import InputError


def check_writable(path: Path) -> None:
    """Refuse a path that cannot be written, before any work is spent on its contents."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file inside it.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Create it.")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(f"Cannot write {path}: it is not a writable file. Choose another.")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise _unwritable(path, error) from error


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a draft of the same name to write to. It replaces `path` only once it is complete."""
    check_writable(path)
    final = path.resolve()
    try:
        with tempfile.TemporaryDirectory(prefix=".lagwire-", dir=final.parent) as folder:
            draft = Path(folder, path.name)
            yield draft
            if final.exists():
                shutil.copymode(final, draft)
            draft.replace(final)
    except Exception as error:
        # A library may wrap the disk's error in its own, or stumble while it cleans up after it.
        cause: BaseException | None = error
        while cause:
            if isinstance(cause, OSError):
                raise _unwritable(path, cause) from error
            cause = cause.__context__
        raise


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.")
