import random

import numpy as np
import pytest
from line_files import written

from lightverb.ingest.readers import lines as lines_module
from lightverb.ingest.readers.fields import Cells, Fields
from lightverb.ingest.readers.lines import Lines, Run


@pytest.mark.parametrize("seed", range(3))
def test_fields_are_what_splitting_gives(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(lines_module, "_SEARCHED_BYTES", 7)
    rng, piece = random.Random(seed), written(tmp_path, "")
    table = [rng.choices(["", "a", "é b", "\0\x08", "\x0b"], k=rng.randint(1, 6)) for _ in range(100)]
    lines = Lines([Run(piece, "".join("\t".join(row) + "\n" for row in table).encode(), 1, len(table))])
    assert lines.widths[:-1].tolist() == [len(row) for row in table]
    cells = Cells(lines, np.flatnonzero(lines.widths >= 4), "wxyz")
    for wanted, places in (("w", [0]), ("xz", [1, 3])):
        fields = Fields(cells, wanted)
        assert fields.values[fields.codes].rows() == [tuple(row[n] for n in places) for row in table if len(row) >= 4]
