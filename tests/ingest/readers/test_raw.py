import gzip
import json

import polars as pl
import pytest

from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.raw import reader as raw
from lightverb.warehouse.errors import BadFile
from lightverb.warehouse.read_options import ReadOptions


@pytest.fixture
def piece(tmp_path):
    def write(content, name="a.txt"):
        path = tmp_path / name
        if isinstance(content, pl.DataFrame):
            content.write_parquet(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Piece("source", name, path, name, gzipped=name.endswith(".gz"))

    return write


def read(piece, **options):
    [batch] = raw.READER.read([piece], ReadOptions(**options))
    return batch


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Title\r\n\r\nWe took\r\n  a walk. We don't", [(1, "Title"), (3, "We took a walk. We don't")]),
        ("Title\n" + "a " * 101 + "\nEnd", [(1, "Title"), (2, " ".join("a" * 101)), (3, "End")]),
    ],
)
def test_wrapped_lines_are_one_passage(piece, text, expected):
    assert read(piece(text)).tokens["line", "form"].rows() == expected


ROWS = [
    {"id": "x", "Text": '"We took', "year": 2019},
    {"id": "y", "Text": None, "year": 2020},
    {"id": "z", "Text": 'a, walk"', "year": None},
]
CSV = 'id,Text,year\nx,"""We took",2019\ny,,2020\nz,"a,\nwalk""",\n'
TABLES = {
    "a.csv": CSV,
    "mac.csv": CSV.replace("\n", "\r"),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "excel.csv": '\ufeffPosts;;\r\n\r\nid;TEXT;year\r\nx;"""We took";2019\r\n;;\r\nz;"a, walk""";\r\n',
    "bare.tsv": 'id\ttext\tyear\nx\t"We took\t2019\nz\ta, walk"\t\n',
    "quoted.tsv": 'id\ttext\tyear\nx\t"""We took"\t2019\nz\t"a,\nwalk"""\t\n',
    "a.jsonl": "\n\n".join(map(json.dumps, ROWS)),
    "a.parquet": pl.DataFrame(ROWS).with_columns(pl.col("year").cast(float)),
}


def test_a_time_in_nanoseconds_is_read_to_the_microsecond(piece):
    rows = pl.DataFrame({"text": ["a"], "seen": pl.Series([1_700_000_000_000_001_123], dtype=pl.Datetime("ns", "UTC"))})
    ((entry,),) = read(piece(rows, "a.parquet")).documents["metadata"].to_list()
    assert entry == {"key": "seen", "value": "2023-11-14 22:13:20.000001+00:00"}


@pytest.mark.parametrize("name", TABLES)
def test_a_row_is_a_document(piece, name):
    batch = read(piece(TABLES[name], name))
    assert batch.tokens["form"].to_list() == ['"We took', 'a, walk"']
    assert batch.documents["name"].to_list() == ["x", "z"]
    metadata = [{e["key"]: e["value"] for e in entries} for entries in batch.documents["metadata"]]
    assert metadata == [{"id": "x", "year": "2019"}, {"id": "z"}]


def test_a_named_column_may_hold_a_long_text(piece):
    batch = read(piece("text,body\nno," + "a walk " * 30_000, "a.csv"), text_column="body")
    assert " ".join(batch.tokens["form"]).split() == ["a", "walk"] * 30_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,a\n", "'id', 'body'. --text-column"),
        ("a.jsonl", '{"id": 1, "body": "a"}', "--text-column one of 'id', 'body'"),
        ("a.csv", "id,text\n1,a, b\n", "line 2: the header has 2 cells and this row 3"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: the quotes"),
        ("a.jsonl", '{"text": "a"}\n{"text"', "line 2: the line is not"),
        ("a.jsonl", '{"text": "\\ud83d"}', "valid text"),
        ("a.jsonl", '{"text": ["a"]}', "list values"),
        ("a.parquet", "PAR1", "as Parquet"),
        ("a.txt", b"a\n\xe9", "line 2: the bytes"),
        ("a.txt", "a".encode("utf-16-le"), "UTF-16"),
        ("a.txt", b"a" * 10_001, "over the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(piece, name, content, message):
    with pytest.raises(BadFile, match=message):
        read(piece(content, name))
