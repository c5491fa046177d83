"""Examples that are looked up through the index, against their SQL definition."""

import polars as pl
import pyarrow.parquet as pq
import pytest
from support import ingest, write

from lightverb.analysis.index.text import open_text
from lightverb.analysis.lexicon.example_search import KEY, search_examples
from lightverb.analysis.measures.counting import select
from lightverb.warehouse.store import Warehouse

OPENINGS = ["She", "she", "ßhe", "ﬁne", "- So", "In 1990", "٣ NASA", "Élan", "Oh so very"]
ENDINGS = [".", "؟", ",", "(a) ."]


def assert_agree(snapshot, most):
    asked = pl.DataFrame(snapshot.table("c", "pattern_counts")).select("corpus", *KEY)
    expected = select(snapshot, "c", "example_sentences", {"most": most}, asked)
    found = search_examples(open_text(snapshot, "c"), asked.select(KEY), most)
    assert expected.height > 5 and found.sort(pl.all()).equals(expected.sort(pl.all()))


@pytest.mark.parametrize("most", [1, 10])
def test_over_many_parts(small, most):
    assert_agree(small.snapshot(), most)


def test_fragments_and_repeated_sentences_in_many_row_groups(tmp_path, monkeypatch):
    write_table = pq.ParquetWriter.write_table
    monkeypatch.setattr(pq.ParquetWriter, "write_table", lambda writer, table, *_: write_table(writer, table, 7))
    lines = []
    for number, (opening, ending) in enumerate([(o, e) for o in OPENINGS for e in ENDINGS] * 2):
        noun, verb = ["walk", "look", "nap", "bath", "ride"][number % 36 % 5], len(opening.split()) + 1
        words = [*opening.split(), "take", noun, *ending.split()]
        lines += [f"# newdoc id = d{number}"] * (number % 11 == 0)
        for place, word in enumerate(words, 1):
            pos, head, relation = {verb: ("VERB", 0, "root"), verb + 1: ("NOUN", verb, "obj")}.get(
                place, ("X", verb, "dep")
            )
            lines.append(f"{place}\t{word}\t{word}\t{pos}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    ingest(tmp_path / "w", write(tmp_path / "a.conllu", "\n".join(lines) + "\n"))
    assert_agree(Warehouse(tmp_path / "w").snapshot(), 7)
