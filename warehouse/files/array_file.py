"""Named arrays of any lengths in one mapped Arrow file. Each is checked when it is first read, or a stretch of it."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from lightverb.warehouse.files.checksums import BLOCK_BYTES
from lightverb.warehouse.files.integrity import checked_path, stamp
from lightverb.warehouse.files.parquet import arrow_array
from lightverb.warehouse.manifest import StoredFile


class Arrays:
    """One row, whose columns are lists. Arrays of numbers have no nulls."""

    def __init__(self, row: pa.RecordBatch) -> None:
        self._row, self.names = row, frozenset(row.schema.names)
        self._numbers: dict[str, np.ndarray] = {}

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray | pa.Array]) -> "Arrays":
        converted = (arrow_array(array) if isinstance(array, np.ndarray) else array for array in arrays.values())
        lists = [pa.LargeListArray.from_arrays(arrow_array(np.array([0, len(array)])), array) for array in converted]
        return cls(pa.RecordBatch.from_arrays(lists, list(arrays)))

    @property
    def nbytes(self) -> int:
        return self._row.get_total_buffer_size()

    def write(self, path: Path) -> None:
        with pa.ipc.new_file(str(path), self._row.schema) as writer:
            writer.write_batch(self._row)

    def length(self, name: str) -> int:
        return len(self._row.column(name).values)

    def arrow(self, name: str) -> pa.Array:
        return self._row.column(name).values

    def numbers(self, name: str) -> np.ndarray:
        if name not in self._numbers:
            self._numbers[name] = _as_numbers(self.arrow(name))
        return self._numbers[name]

    def stretch(self, name: str, start: int, stop: int) -> np.ndarray:
        return self.numbers(name)[start:stop]


class MappedArrays(Arrays):
    """All processes share the pages. Later damage shows in them, so a holder must ask `is_stale` now and then."""

    def __init__(self, root: Path, file: StoredFile) -> None:
        self._root, self._file, self._stamp = root, file, stamp(root, file)
        # Arrow describes the arrays in the first block, and in a footer that is shorter than a block.
        checked_path(root, file, 0, 1)
        with pa.memory_map(str(checked_path(root, file, max(file.bytes - BLOCK_BYTES, 0)))) as mapped:
            # The buffer outlives the file, so that a thousand parts do not hold a thousand descriptors.
            self._bytes = mapped.read_buffer()
        super().__init__(pa.ipc.open_file(self._bytes).get_batch(0))
        self._checked_blocks: set[int] = set()
        # Arrays of which only stretches are checked, with their places in the file.
        self._unchecked: dict[str, tuple[np.ndarray, int]] = {}

    def is_stale(self) -> bool:
        return stamp(self._root, self._file) != self._stamp

    def read_ahead(self) -> None:
        """Checks every array and maps its pages, so that no later reading waits for either."""
        for name in self.names:
            if pa.types.is_integer(self.arrow(name).type):
                self.numbers(name)
        np.frombuffer(self._bytes, np.uint8)[::BLOCK_BYTES].sum()

    def arrow(self, name: str) -> pa.Array:
        array = super().arrow(name)
        for buffer in filter(None, array.buffers()):
            self._check(buffer.address - self._bytes.address, buffer.size)
        return array

    def stretch(self, name: str, start: int, stop: int) -> np.ndarray:
        if name in self._numbers:
            return self._numbers[name][start:stop]
        if name not in self._unchecked:
            numbers = _as_numbers(super().arrow(name))
            self._unchecked[name] = numbers, numbers.ctypes.data - self._bytes.address
        numbers, place = self._unchecked[name]
        self._check(place + start * numbers.itemsize, (stop - start) * numbers.itemsize)
        return numbers[start:stop]

    def _check(self, place: int, size: int) -> None:
        blocks = range(place // BLOCK_BYTES, (place + size - 1) // BLOCK_BYTES + 1)
        if size and not self._checked_blocks.issuperset(blocks):
            checked_path(self._root, self._file, place, place + size)
            self._checked_blocks.update(blocks)


def _as_numbers(array: pa.Array) -> np.ndarray:
    # Arrow's own conversion would import pandas.
    return np.frombuffer(array.buffers()[1] or b"", str(array.type), len(array))
