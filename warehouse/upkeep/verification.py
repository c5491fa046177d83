"""Reads every file of some snapshots, to find damage before a request does."""

from collections.abc import Iterator

from lightverb.warehouse.errors import Unavailable
from lightverb.warehouse.files.integrity import damaged_files
from lightverb.warehouse.store import Warehouse


def verify(warehouse: Warehouse, snapshots: list[str]) -> Iterator[tuple[str, str, str]]:
    """The snapshot, path and fault of each file that is not as it was written. Each is read afresh, once."""
    layout = warehouse.layout
    seen_files: set[str] = set()
    seen_records: set[str] = set()
    faults: dict[str, str] = {}
    for name in snapshots:
        records: set[str] = set()
        try:
            manifest = warehouse.records.read_manifest(name, records)
        except Unavailable as error:
            yield name, f"snapshots/{name}.json", f"cannot be used: {error}"
            continue
        files = {file.path: file for corpus in manifest.corpora.values() for file in corpus.all_files()}
        record_paths = {record: layout.record(record).relative_to(layout.root).as_posix() for record in records}
        unseen = (file for path, file in files.items() if path not in seen_files)
        for file, fault in damaged_files(layout.root, unseen, afresh=True).items():
            faults[file.path] = fault
        for record in records - seen_records:
            if not warehouse.records.is_whole(record):
                faults[record_paths[record]] = "is missing or does not match its checksum"
        seen_files |= files.keys()
        seen_records |= records
        for path in sorted(faults.keys() & {*record_paths.values(), *files}):
            yield name, path, faults[path]
