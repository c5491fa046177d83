import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lightverb.warehouse.files.parquet import categories_array, gathered, write_parquet


@pytest.mark.parametrize("size", [0, 1, 70_000])
def test_coded_columns_are_stored_as_their_text_with_no_unused_value(tmp_path, size):
    frame = pl.DataFrame({"form": ["unused", "b", None, "a", "b"], "flag": [True, False, None, True, True]})
    frame = frame.with_columns(absent=pl.lit(None, pl.String))
    rows = np.random.default_rng(0).choice([1, 2, 3, 4], size, p=[0.47, 0.02, 0.03, 0.48])
    columns = gathered(frame, rows) | {"category": categories_array(frame["form"].cast(pl.Categorical)[rows])}
    write_parquet([pa.table(columns)], {}, tmp_path / "rows.parquet")
    assert pl.read_parquet(tmp_path / "rows.parquet").rows() == frame.with_columns(category="form")[rows].rows()
    used = frame["form"][rows].drop_nulls().value_counts(sort=True)["form"].to_list()
    assert columns["form"].dictionary.to_pylist() == used
    assert set(columns["category"].dictionary.to_pylist()) == set(used)


def test_only_encodings_that_older_tools_read_are_used(tmp_path):
    frame = pl.DataFrame({"sentence": [1], "position": [1], "head": [0], "text": ["a"], "name": ["b"], "verb": ["c"]})
    write_parquet([frame.to_arrow()], {"corpus": "c"}, tmp_path / "rows.parquet")
    group = pq.read_metadata(tmp_path / "rows.parquet").row_group(0)
    encodings = {encoding for number in range(group.num_columns) for encoding in group.column(number).encodings}
    assert encodings <= {"PLAIN", "RLE", "RLE_DICTIONARY", "DELTA_BINARY_PACKED", "DELTA_LENGTH_BYTE_ARRAY"}
