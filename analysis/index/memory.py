"""What this process has worked out from stored files, within a budget. The least recently used goes first."""

import os
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache

from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.snapshot import open_snapshots

BUDGET_BYTES = min(2 * 2**30, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 4)
# For the key and the object, so that many tiny entries fill the budget too.
_ENTRY_BYTES = 2**12


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Kept = TypeVar("Kept", bound=Sized)

_kept = LRUCache[tuple[Hashable, ...], Any](BUDGET_BYTES, getsizeof=lambda value: value.nbytes + _ENTRY_BYTES)
_lock = threading.Lock()


def kept(key: tuple[Hashable, ...], load: Callable[[], Kept]) -> Kept:
    """A `key` starts with a `Text.key`, or with a file's hash, so that the next snapshot finds what is unchanged."""
    with _lock, suppress(KeyError):
        return _kept[key]
    check_time()
    value = load()
    # The cache refuses a value that is larger than the whole budget.
    with _lock, suppress(ValueError):
        _kept[key] = value
    return value


def forget_closed() -> None:
    """Drops what no open snapshot can ask for, which would otherwise pile up to the budget."""
    in_use: set[Hashable] = set()
    for snapshot in open_snapshots():
        for name, corpus in snapshot.corpora.items():
            in_use.add((snapshot.root, snapshot.id, name))
            in_use.update(file.sha256 for file in corpus.served_files())
    with _lock:
        for key in [key for key in _kept if key[0] not in in_use]:
            del _kept[key]
