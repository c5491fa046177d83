"""Writes a user's file so that no reader meets half of it, and a failure leaves the old one as it was."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lightverb.warehouse.errors import LightverbError


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Where to write. It has the same name as `path`, and takes its place at the end."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".lightverb-") as folder:
            draft = Path(folder, path.name)
            yield draft
            draft.replace(path)
    except OSError as error:
        raise LightverbError(f"Cannot write {path}: {error.strerror}.") from None
