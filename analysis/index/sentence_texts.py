"""The sentences of a part as they were written, which its index does not hold."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.analysis.index.memory import kept
from lightverb.analysis.index.text import TextPart
from lightverb.warehouse.files.parquet import numpy_array

_VIEW = "stored_sentences"
# About how much larger a footer is in memory than in its file.
_FOOTER_GROWTH = 10


@dataclass(frozen=True)
class _Layout:
    footer: pq.FileMetaData
    # Each row group's first sentence.
    firsts: np.ndarray
    fingerprints: np.ndarray

    @property
    def nbytes(self) -> int:
        return self.fingerprints.nbytes + _FOOTER_GROWTH * self.footer.serialized_size


def fingerprints(part: TextPart) -> np.ndarray:
    """For each sentence, a hash of its forms."""
    return _layout(part).fingerprints


def sentence_text(part: TextPart, sentence: int) -> str:
    """Only its row group is read."""
    layout = _layout(part)
    group = int(layout.firsts.searchsorted(sentence, "right")) - 1

    def load() -> pa.ChunkedArray:
        with pq.ParquetFile(part.path(_VIEW), metadata=layout.footer) as file:
            return file.read_row_group(group, ["text"], use_threads=False)["text"]

    return kept((part.files[_VIEW].sha256, "text", group), load)[sentence - layout.firsts.item(group)].as_py()


def _layout(part: TextPart) -> _Layout:
    def load() -> _Layout:
        with pq.ParquetFile(part.path(_VIEW)) as file:
            sizes = np.array([file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)])
            hashes = file.read(["fingerprint"], use_threads=False)["fingerprint"].combine_chunks()
            return _Layout(file.metadata, sizes.cumsum() - sizes, numpy_array(hashes))

    return kept((part.files[_VIEW].sha256, "layout"), load)
