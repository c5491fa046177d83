import random
import re
import shutil
from collections import Counter

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from exploring import ask, select
from support import ROOT, conllu, ingest, write

from lightverb.analysis.cql import query_tree
from lightverb.analysis.cql.edge_letters import edge_bytes, may_match
from lightverb.analysis.cql.patterns import matching, pattern_fault
from lightverb.analysis.cql.respelling import AS_STORED, Respelling
from lightverb.analysis.explore.concordance import ConcordanceRequest, concordance
from lightverb.analysis.index.columns import open_column
from lightverb.analysis.index.indexing import ROLE_COLUMNS, TYPE_COLUMNS, make_index
from lightverb.analysis.index.text import open_text
from lightverb.server.app import create_app
from lightverb.server.warming import warm_up
from lightverb.warehouse.errors import Damaged
from lightverb.warehouse.files import integrity
from lightverb.warehouse.files.array_file import Arrays, MappedArrays
from lightverb.warehouse.files.checksums import BLOCK_BYTES
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.writer import Destination


def flip(path, place):
    with path.open("r+b") as file:
        file.seek(place)
        byte = file.read(1)[0]
        file.seek(place)
        file.write(bytes([byte ^ 1]))


@pytest.mark.parametrize(("rare", "frequent"), [(2**16 - 1, 400), (30, 40), (5, 400), (2**16 - 1, 1)])
def test_columns_agree_with_the_stored_tokens(small, monkeypatch, rare, frequent):
    for module in ("indexing", "columns"):
        monkeypatch.setattr(f"lightverb.analysis.index.{module}.RARE", rare)
    monkeypatch.setattr("lightverb.analysis.index.indexing._FREQUENT", frequent)
    part, rng = small.snapshot().corpus("c").parts[-1], random.Random(0)
    stored = pl.read_parquet(small.root / part.file("stored_tokens").path)
    stored = stored.with_columns(word=pl.col("lemma") + "_" + pl.col("pos"))
    index, tokens = make_index(small.root, part), np.arange(stored.height)
    for name in (*TYPE_COLUMNS, *ROLE_COLUMNS, "word"):
        column, texts = open_column(index, name), stored[name].cast(pl.String).to_list()
        values = column.values.to_pylist()
        expected = {"false", "true"} if stored[name].dtype == pl.Boolean else set(texts) - {None}
        assert values == [*sorted(expected), None]
        assert column.take(tokens).to_pylist() == [values[code] for code in column.codes] == texts
        assert column.frequencies.tolist() == [texts.count(value) for value in values]
        for count in (0, 1, 1, 3, 20, 300):
            wanted = rng.choices([*values[:-1], "absent"], k=count)
            codes, flags = column.codes_of(wanted), np.array([text in wanted for text in texts])
            assert column.tokens_with(codes).tolist() == flags.nonzero()[0].tolist()
            assert column.all_having(codes).tolist() == column.having(codes, tokens).tolist() == flags.tolist()


def test_edge_counts_agree_with_sql(small):
    found = Counter()
    for part in open_text(small.snapshot(), "c").parts():
        words, relations = (part.column(name).values.to_pylist() for name in ("word", "deprel"))
        for key, count in zip(*(numbers.tolist() for numbers in part.edge_counts()), strict=True):
            slot, word = divmod(key, len(words))
            found[relations[slot // 2], slot % 2, words[word]] += count
    edges = select(
        small,
        "SELECT d.deprel, d.word AS dependent, h.word AS head FROM tokens d JOIN tokens h "
        "ON (d.document, d.sentence, d.head) = (h.document, h.sentence, h.position) WHERE d.deprel IS NOT NULL",
    )
    assert edges
    assert found == Counter(
        (e["deprel"], end, e[word]) for e in edges for end, word in enumerate(("dependent", "head"))
    )


def test_edge_letters_never_rule_out_a_value_that_matches():
    rng, narrowed = random.Random(0), 0
    letters = [*"aabkKsS1.", "é", "e\u0301", "\u212a", "\u017f", "ی", "ي", "\u200c"]
    values = pa.array(["".join(rng.choices(letters, k=rng.randrange(6))) for _ in range(3000)], pa.large_string())
    atoms = [*letters * 2, ".*", ".*", "|", "?", "*", "+", "{0,2}", "[ab]", "[^]a]", "(a|b)", "(?i)", r"\x61", r"\."]
    respellings = [AS_STORED] * 3 + [Respelling(without_accents=True), Respelling((("ي", "ی"), ("\u200c", "")))]
    for _ in range(400):
        pattern, ignore_case = "".join(rng.choices(atoms, k=rng.randrange(1, 5))), rng.random() < 0.5
        respelling = rng.choice([*respellings, Respelling((("b", "a"),))])
        test = query_tree.Test("form", pattern=pattern, ignore_case=ignore_case, respelling=respelling)
        if (codes := may_match(test, edge_bytes(values).__getitem__)) is not None and not pattern_fault(pattern):
            matched = matching(respelling.of_values(pl.Series(values)), pattern, ignore_case).nonzero()[0]
            assert set(matched) <= set(codes), test
            narrowed += len(matched) > 0
    assert narrowed > 80


@pytest.mark.parametrize("query", ['[word=".*[aeo]{2}.*"]', '[lemma=".*a.*"] [lempos=".*o.*"]', '[word=".*A.*"%cd]'])
def test_the_corpuss_list_of_words_gives_the_hits_that_each_parts_does(small, monkeypatch, query):
    monkeypatch.setattr("lightverb.analysis.search.tester._FEW_PARTS", 1)
    snapshot = Warehouse(small.root).snapshot()
    text = open_text(snapshot, "c")
    text.scans.clear()
    first, later = (concordance(snapshot, "c", ConcordanceRequest(query=query, limit=5000)).rows for _ in range(2))
    assert first.num_rows and first == later and set(text.scans.values()) == {2}


def test_a_pattern_that_passes_unchecked_is_a_regular_expression():
    rng = random.Random(0)
    for _ in range(300):
        pattern = "".join(rng.choices("aé_1...*+?|\n", k=rng.randrange(1, 7)))
        if not pattern_fault(pattern):
            assert len(matching(pa.array(["a"]), pattern, ignore_case=True)) == 1


def test_damaged_arrays_are_refused_and_the_others_are_read(tmp_path):
    rng = random.Random(0)
    arrays = {name: np.arange(BLOCK_BYTES, dtype=np.int32) * factor for factor, name in enumerate("abc", 1)}
    texts = pa.array([*map(str, range(20_000)), None], pa.large_string())
    file = Destination(tmp_path, "run", "c").add("index", Arrays.of(arrays | {"texts": texts}).write, suffix="arrow")
    for place in [0, 300, file.bytes - 1, *rng.sample(range(file.bytes), 30)]:
        flip(tmp_path / file.path, place)
        integrity._checked.clear()
        refusals = 0
        for name, start in [("texts", 0), *((name, start) for name in arrays for start in range(0, BLOCK_BYTES, 9000))]:
            try:
                mapped = MappedArrays(tmp_path, file)
                if name == "texts":
                    assert mapped.arrow(name) == texts
                else:
                    stretch = slice(start, min(start + 9000, BLOCK_BYTES))
                    assert np.array_equal(mapped.stretch(name, stretch.start, stretch.stop), arrays[name][stretch])
            except Damaged:
                refusals += 1
        assert 0 < refusals <= (4 if BLOCK_BYTES <= place < file.bytes - 2 * BLOCK_BYTES else 25)
        flip(tmp_path / file.path, place)


def test_an_index_that_is_damaged_while_it_is_mapped_gives_no_count(small, tmp_path):
    warehouse = Warehouse(shutil.copytree(small.root, tmp_path / "w"))
    warm_up(warehouse.snapshot())
    right = ask(concordance, warehouse, query='[lemma="take"]')
    path = warehouse.root / warehouse.snapshot().corpus("c").parts[1].index.path
    whole = path.read_bytes()
    for damaged in (bytes(len(whole)), whole[:100]):
        path.write_bytes(damaged)
        with pytest.raises(Damaged, match=re.escape("lightverb sync --corpus c")):
            ask(concordance, warehouse, query='[lemma="take"]')
        warm_up(warehouse.snapshot())
    path.write_bytes(whole)
    assert ask(concordance, warehouse, query='[lemma="take"]') == right


def test_parts_of_format_1_give_the_same_lines_before_and_after_they_get_an_index(tmp_path):
    warehouse = Warehouse(shutil.copytree(ROOT / "tests/warehouse/format-1", tmp_path / "w"))
    before = warehouse.snapshot().corpus("text").parts
    lines, _ = ask(concordance, warehouse, "text", query='[lemma="take"] []{0,2} [pos="NOUN"]')
    # The sources of "text" are nowhere, so none can have been read.
    ingest(warehouse, write(tmp_path / "a.conllu", conllu("take/take/VERB/0/root")), "other")
    after = warehouse.snapshot().corpus("text").parts
    assert not any(part.index for part in before) and all(part.index for part in after)
    assert ask(concordance, warehouse, "text", query='[lemma="take"] []{0,2} [pos="NOUN"]')[0] == lines != []


def test_a_part_that_is_all_duplicates_is_searched(tmp_path):
    warehouse, text = Warehouse(tmp_path / "w"), conllu("take/take/VERB/0/root care/care/NOUN/1/obj")
    for name in "ab":
        ingest(warehouse, write(tmp_path / f"{name}.conllu", text), duplicates="drop-documents")
    assert sorted(part.tokens for part in open_text(warehouse.snapshot(), "c").parts()) == [0, 2]
    for query in ("take", '[word="t.*"] []', '[]* [pos="NOUN"]', '[head="0"] -obj-> []', "[] []"):
        lines, _ = ask(concordance, warehouse, query=query, sort="right")
        assert [line["position"] for line in lines] == [1]


def test_a_warmed_server_has_compiled_a_pairs_page(small, monkeypatch):
    monkeypatch.setattr("lightverb.server.warming._LARGE_TOKENS", 0)
    address, warehouse = "/corpora/c/pair?verb=take&noun=walk", Warehouse(small.root)
    app = create_app(warehouse)
    warm_up(warehouse.snapshot(), app)
    assert "pair.html" in {name for _, name in app.jinja_env.cache}
    warmed = app.test_client().get(address)
    assert warmed.status_code == 200 and "take" in warmed.text
