"""Writes a snapshot's views to a DuckDB file of the analyst's own, so that nobody is locked out."""

from pathlib import Path

import duckdb

from lightverb.warehouse.drafts import draft_of, refuse_to_overwrite
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.query.catalog import NO_DOWNLOADS, create_public_views, public_names
from lightverb.warehouse.query.checked_files import CheckedFiles
from lightverb.warehouse.snapshot import Snapshot


def write_views(snapshot: Snapshot, path: Path, force: bool = False) -> None:
    """The file holds no rows: its views read the snapshot's Parquet files where they are."""
    refuse_to_overwrite(path, force)
    if path.stem in public_names(snapshot.definitions) or path.stem in ("main", "temp", "system", "log"):
        raise LightverbError(
            f"DuckDB would confuse a file called {path.stem} with its own name or a view's. Name another."
        )
    settings = {**NO_DOWNLOADS, "storage_compatibility_version": "v1.0.0"}
    files = CheckedFiles(snapshot, public_names(snapshot.definitions))
    with draft_of(path) as draft:
        with duckdb.connect(draft, config=settings) as connection:
            if damaged := create_public_views(connection, files, is_listed=True):
                raise damaged[0].error
        path.with_name(f"{path.name}.wal").unlink(missing_ok=True)
