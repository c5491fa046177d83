"""The cuts of tagged lines and of Bijankhan, each read alone, give what the whole file gives."""

import random

import polars as pl
import pytest
from line_files import Corpus, cuts_of, options_of, read_all, written

from lightverb.ingest.readers import tagged, text
from lightverb.ingest.readers.vertical import bijankhan
from lightverb.ingest.readers.vertical import rows as vertical_rows
from lightverb.ingest.readers.vertical import sentences as vertical_sentences
from lightverb.warehouse.errors import BadFile

FORMS = ["a", "کتاب", "او", "b", "c", ".", "؟", "!", ")", "”", '"', "#", "<", "-", "...", "1/2", "x_y"]


@pytest.fixture(autouse=True)
def _short_texts(monkeypatch):
    for module in (tagged, vertical_rows, vertical_sentences):
        monkeypatch.setattr(module, "LONGEST_UNMARKED", 7)


def rows(reader, pieces, **options):
    try:
        tables = zip(*(read_all(reader, [piece], **options) for piece in pieces), strict=True)
        documents, sentences, tokens = map(pl.concat, tables)
    except BadFile as fault:
        return str(fault)
    return Corpus(documents.unique(maintain_order=True), sentences, tokens).rows()


@pytest.fixture
def compare(tmp_path, monkeypatch):
    def check(reader, content, name="corpus.txt", **options):
        piece = written(tmp_path, content, name)
        whole = rows(reader, [piece], **options)
        monkeypatch.setattr(text, "BLOCK_BYTES", 200)
        cuts = cuts_of(reader, piece, options_of(**options), tmp_path, len(content) // 5)
        assert rows(reader, cuts, **options) == whole
        return cuts, whole

    return check


def tagged_lines(draw):
    def line():
        items = [f"{form}_X" for form in draw.choices(FORMS, k=draw.choice([0, 1, 2, 3, 3, 4, 4, 5] * 3 + [12]))]
        return draw.choice(["", "", " ", "\t"]) + draw.choice([" ", " ", "\t", "  "]).join(items)

    return [line() for _ in range(120)]


def bijankhan_lines(draw):
    forms = draw.choices([*FORMS, "كتاب ها", ". x"], [draw.random() ** 2 for _ in range(len(FORMS) + 2)], k=200)
    lines = [draw.choice(["", "", " "]) + form + draw.choice(["\t", "    "]) + "N_PL" for form in forms]
    return [line if draw.random() < 0.9 else draw.choice(["", " "]) for line in lines]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("reader", "lines"), [(tagged, tagged_lines), (bijankhan, bijankhan_lines)])
def test_random_files(compare, monkeypatch, reader, lines, seed):
    draw = random.Random(seed)
    monkeypatch.setattr(tagged, "LONG_SHARE", 1)
    cuts, whole = compare(reader, draw.choice(["\n", "\r\n"]).join(lines(draw)), draw.choice(["a.txt", "a.txt.gz"]))
    assert len(cuts) > 2 and not isinstance(whole, str)


@pytest.mark.parametrize(
    ("reader", "line", "fault"),
    [
        (tagged, "a_X", "untagged"),
        (tagged, "a_X", "a_X " * 9 + "untagged"),
        (tagged, "a_X", "a_X\r\r"),
        (tagged, "a_X", "a_NO"),
        (tagged, "a_X", "a/X " * 5),
        (bijankhan, "# DELM", "alone"),
        (bijankhan, "# DELM", "."),
        (bijankhan, "# DELM", "a\tb N_PL"),
    ],
)
def test_faults_name_the_lines_of_the_file(compare, reader, line, fault):
    cuts, whole = compare(reader, "\n".join([*[line] * 300, fault, *[line] * 100]))
    assert len(cuts) > 2 and "line 301" in whole


def test_the_start_of_the_file_decides_the_separator(compare):
    cuts, whole = compare(tagged, "\n" * 300 + "a/X\n" * 150 + "a_b/X\n" * 400)
    assert len(cuts) > 2 and "a_b" in whole[2][-1]


def test_a_named_encoding(compare):
    cuts, whole = compare(bijankhan, "او PRO\n؟ DELM\n".encode("cp1256") * 100, encoding="cp1256")
    assert len(cuts) > 2 and len(whole[1]) == 100


def test_markup_in_bijankhan_ends_the_cutting(compare):
    cuts, _ = compare(bijankhan, "# DELM\n" * 200 + '<doc id="a">\n' + "# DELM\n" * 400)
    assert len(cuts) > 1 and b"<doc" in cuts[-1].location.read_bytes()


def test_whole_texts_on_lines_are_not_cut(compare):
    cuts, _ = compare(tagged, ("a_X ._X " * 9 + "\n") * 30)
    assert [cut.is_cut for cut in cuts] == [False]
