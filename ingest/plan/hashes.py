"""Hashes the files of a source. One whose size and times are as at the last run is not read for that."""

import json
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lightverb.ingest.readers.disk import DiskFile, list_files, printable
from lightverb.ingest.workers.pool import PROCESS_BYTES, run_tasks
from lightverb.ingest.workers.run import Run
from lightverb.warehouse.files.checksums import digest, sha256_of

# A file changed twice within one tick of a file system's clock shows the same times.
_CLOCK_TICK_SECONDS = 2
_WORTH_CACHING_BYTES = 2**20


def hashed_files(source: Path, run: Run) -> list[DiskFile]:
    root = run.writer.warehouse.root
    files = {f"{file.name} {file.stamp}": file for file in list_files(source, passed_over=root)}
    cache = root / "hashes" / f"{digest(printable(source))[:16]}.json"
    known: dict[str, str] = {}
    with suppress(OSError, ValueError):
        known = json.loads(cache.read_bytes())
    settled = time.time() - _CLOCK_TICK_SECONDS
    new = {key: file for key, file in files.items() if key not in known}
    if sum(file.size for file in new.values()) > PROCESS_BYTES:
        run.expect_reading()
    # A cluster's task costs more than hashing a small file here.
    large = {key: file for key, file in new.items() if run.cluster and file.size >= _WORTH_CACHING_BYTES}
    small = {key: file for key, file in new.items() if key not in large}
    hashes = known | dict(zip(large, run.map(_sha256, large.values()), strict=True))
    hashes |= zip(small, run_tasks(_sha256, small.values(), run.options.jobs), strict=True)
    trusted = {key: hashes[key] for key, file in files.items() if hashes[key] and file.status.st_ctime < settled}
    if trusted != known and sum(file.size for file in files.values()) >= _WORTH_CACHING_BYTES:
        run.writer.replace_file(cache, json.dumps(trusted))
    return [replace(file, sha256=hashes[key]) for key, file in files.items()]


def _sha256(file: DiskFile) -> str:
    try:
        return sha256_of(file.location)
    except OSError:
        return ""
