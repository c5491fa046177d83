"""The rows of a CSV, TSV, JSON Lines or Parquet file that has a column of raw text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.analysis.tables.formats import delimited_rows
from lightverb.analysis.tables.header import LINES_SEARCHED, Columns, Header, find_text_header, header_key
from lightverb.ingest.readers import limits
from lightverb.ingest.readers.pieces import Piece
from lightverb.ingest.readers.raw.passages import raw_lines
from lightverb.warehouse.errors import BadFile
from lightverb.warehouse.read_options import ReadOptions

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')

# A row's line, and its cells by column.
Row = tuple[int, Mapping[str, Any]]


def records(piece: Piece, options: ReadOptions) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each row's line, text and metadata."""
    wanted = options.text_column or "text"
    read = {".parquet": _parquet, ".jsonl": _json_lines, ".ndjson": _json_lines}.get(piece.suffix)
    for line, row in read(piece, options) if read else _delimited(piece, options, wanted):
        column = wanted if wanted in row else _spelling(wanted, row, piece, line)
        text = "" if row[column] is None else row[column]
        if not isinstance(text, str):
            raise piece.error(line, f"the column {column!r} holds {type(text).__name__} values, not text")
        metadata = {key: _as_text(value) for key, value in row.items() if key != column}
        yield line, text, {key: value for key, value in metadata.items() if value}


def _spelling(wanted: str, names: Iterable[str], piece: Piece, line: int | None) -> str:
    found = [name for name in names if header_key(name) == header_key(wanted)]
    if len(found) != 1:
        listed = ", ".join(repr(name[:40]) for name in islice(names, 50))
        raise piece.error(line, f"there is no column {wanted!r}; give --text-column one of {listed}")
    return found[0]


def _as_text(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        # pandas makes 2019.0 of a year in a column with gaps.
        return str(int(value))
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).strip()


def _json_lines(piece: Piece, options: ReadOptions) -> Iterator[Row]:
    for line, text in raw_lines(piece, options.encoding):
        if not text.strip():
            continue
        try:
            row = json.loads(text)
            if "\\ud" in text or "\\uD" in text:
                # Half a surrogate pair is valid JSON, but no character.
                json.dumps(row, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            raise piece.error(line, f"the line is not one JSON object of valid text ({error})") from None
        if not isinstance(row, dict):
            raise piece.error(line, "the line is not a JSON object; write one object a line")
        yield line, row


def _parquet(piece: Piece, _options: ReadOptions) -> Iterator[Row]:
    with piece.open() as stream:
        source = io.BytesIO(stream.read()) if piece.gzipped else stream
        try:
            batches = pq.ParquetFile(source).iter_batches(1000)
            yield from enumerate((row for batch in batches for row in _in_microseconds(batch).to_pylist()), 1)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise piece.error(None, f"cannot be read as Parquet ({error})") from None


def _in_microseconds(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Python's times hold no nanoseconds, and Arrow would refuse them unless it can import pandas."""

    def coarser(kind: Any) -> pa.DataType:
        if pa.types.is_timestamp(kind):
            return pa.timestamp("us", kind.tz)
        return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")

    fields = [
        own.with_type(coarser(own.type)) if getattr(own.type, "unit", "") == "ns" else own for own in batch.schema
    ]
    return batch.cast(pa.schema(fields), safe=False)


def _delimited(piece: Piece, options: ReadOptions, wanted: str) -> Iterator[Row]:
    csv.field_size_limit(limits.LINE_BYTES)
    head = [text + "\n" for _, text in islice(raw_lines(piece, options.encoding), LINES_SEARCHED)]
    columns = Columns(piece.label, {wanted: ()}, {})
    try:
        header, _ = find_text_header(head, columns)
    except BadFile as fault:
        raise piece.error(fault.line, f"{fault.cause}. --text-column names the column of text") from None
    names = columns.name(header)
    for line, cells in _cells(piece, options, header):
        if cells == header.cells or not any(map(str.strip, cells)):
            continue
        if len(cells) <= names.index(wanted) or any(map(str.strip, cells[len(names) :])):
            cause = f"the header has {len(names)} cells and this row {len(cells)}; put the text in quotes"
            raise piece.error(line, cause)
        named = enumerate(zip(names, cells, strict=False), 1)
        yield line, {name or f"column {number}": cell for number, (name, cell) in named}


def _cells(piece: Piece, options: ReadOptions, header: Header) -> Iterator[tuple[int, list[str]]]:
    def body() -> Iterator[tuple[int, str]]:
        return islice(raw_lines(piece, options.encoding), header.line, None)

    # Most TSV is written with no quoting, and there a text that opens with a quote must not swallow the next.
    tabs = len(header.cells) - 1
    is_tsv = header.separator == "\t" and (tabs or piece.suffix == ".tsv")
    if is_tsv and all(text.count("\t") == tabs for _, text in body() if text.strip()):
        return ((line, [*map(_unquoted, text.split("\t"))]) for line, text in body())
    return delimited_rows((text + "\n" for _, text in body()), header.line + 1, header.separator, piece.label)


def _unquoted(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _QUOTED.fullmatch(cell)) else cell
