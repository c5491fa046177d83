import math
import re
from collections import Counter

import duckdb
import pytest
from scipy.stats import binomtest
from support import SAMPLE, SMALL_SPACES, conllu, ingest, query, random_document, results, write

from lightverb.ingest.jobs import drop
from lightverb.sql.definitions import shipped
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.query.catalog import connect
from lightverb.warehouse.query.schema import describe_views
from lightverb.warehouse.query.views_file import write_views
from lightverb.warehouse.store import Warehouse


def test_every_view_and_column_has_a_comment(sample):
    with connect(sample.snapshot()) as connection:
        views = connection.sql("SELECT view_name, comment FROM duckdb_views() WHERE NOT internal").fetchall()
        columns = connection.sql("SELECT table_name, column_name, comment FROM duckdb_columns()").fetchall()
    names = {name for name, _ in views}
    assert {"corpora", "tokens", "ppmi", "figness", "accept_lvc", "verb_noun_measures", "runs"} <= names
    assert [name for name, comment in views if not comment.startswith("One row per")] == []
    assert [(view, column) for view, column, comment in columns if view in names and not comment] == []


def test_no_definition_calls_if_which_duckdb_1_lacks_in_an_analysts_file():
    assert [name for name, definition in shipped().items() if re.search(r"(?i)\bif\(", definition.select)] == []


def test_declared_keys_are_unique_over_two_corpora(tmp_path):
    for corpus in ("one", "two"):
        ingest(tmp_path, SAMPLE, corpus)
    with connect(Warehouse(tmp_path).snapshot()) as connection:
        for name, definition in shipped().items():
            if key := ", ".join(definition.names("key")):
                repeated = connection.sql(f"SELECT {key} FROM {name} GROUP BY ALL HAVING count(*) > 1").fetchall()
                assert repeated == [], name


def test_a_corpus_has_the_same_numbers_beside_another(tmp_path):
    mine, other = (write(tmp_path / f"{seed}.conllu", random_document(seed, 30)) for seed in (1, 2))
    ingest(tmp_path / "w", mine, settings=SMALL_SPACES)
    live = "FROM figness JOIN accept_lvc USING (corpus, verb, noun) WHERE corpus = 'c' ORDER BY ALL"
    alone = results(tmp_path / "w"), query(tmp_path / "w", live)
    ingest(tmp_path / "w", other, "other", settings=SMALL_SPACES)
    assert (results(tmp_path / "w"), query(tmp_path / "w", live)) == alone


def test_factors_against_a_direct_count(sample):
    instances = query(
        sample, "SELECT verb, noun, voice, determiner, number FROM verb_noun_instances WHERE relation = 'object'"
    )
    preferred = {("active", "indefinite", "singular"), ("active", "none", "singular")}
    sets = Counter((verb, noun, tuple(pattern) in preferred) for verb, noun, *pattern in instances)
    n, verbs, nouns = len(instances), Counter(i[0] for i in instances), Counter(i[1] for i in instances)
    in_pos = sum(count for key, count in sets.items() if key[2])
    scored = query(sample, "SELECT verb, noun, pmi, assoc_pos, assoc_neg, figness FROM figness WHERE frequency_pos > 0")
    assert len(scored) > 10
    for verb, noun, *found in scored:
        pos, neg = sets[verb, noun, True], sets[verb, noun, False]
        low = binomtest(pos, n).proportion_ci(method="wilson").low
        high = binomtest(neg, n).proportion_ci(method="wilson").high
        pmi = math.log2(n * (pos + neg) / (verbs[verb] * nouns[noun]))
        assoc = [math.log2(p * n * n / ((pos + neg) * size)) for p, size in ((low, in_pos), (high, n - in_pos))]
        assert found == pytest.approx([pmi, *assoc, pmi + assoc[0] - assoc[1]], abs=1e-6)


def test_undefined_scores_are_null(tmp_path):
    text = conllu("take/take/VERB/0/root care/care/NOUN/1/obj", "see/see/VERB/0/root a/a/DET/3/det cat/cat/NOUN/1/obj")
    ingest(tmp_path / "w", write(tmp_path / "a.conllu", text))
    scores = "SELECT verb, figness, accept_lvc, accept_lvc_bare FROM verb_noun_measures ORDER BY verb"
    assert query(tmp_path / "w", scores) == [("see", None, None, None), ("take", None, None, 1 / 5)]


def test_macros_take_other_verbs_and_refuse_misspelt_patterns(sample):
    scored = "SELECT DISTINCT verb FROM accept_lvc_with(verbs := ['give']) WHERE accept_lvc IS NOT NULL"
    assert query(sample, scored) == [("give",)]
    with pytest.raises(LightverbError, match="may hold only"):
        query(sample, "FROM figness_with(determiners := ['indefinit'])")


def test_an_analysts_open_file_locks_nobody_out(tmp_path):
    source, file = write(tmp_path / "a.conllu", random_document(1)), tmp_path / "mine.duckdb"
    warehouse = tmp_path / "it's [a] warehouse*"
    report = ingest(warehouse, source)
    snapshot = Warehouse(warehouse).snapshot()
    write_views(snapshot, file)
    with duckdb.connect(file) as theirs:
        assert ingest(warehouse, write(source, random_document(2, 20))).tokens > report.tokens
        assert theirs.sql("SELECT count(*) FROM tokens").fetchall() == [(report.tokens,)]
        live = "FROM figness_with(voices := ['active']) ORDER BY ALL"
        assert theirs.sql(live).fetchall() == query(snapshot, live)
    with pytest.raises(LightverbError, match="--force"):
        write_views(snapshot, file)


def test_every_view_can_be_made_where_nothing_is_stored(tmp_path):
    ingest(tmp_path / "w", write(tmp_path / "a.conllu", random_document(1)))
    assert ("verb_noun_instances",) in query(drop(Warehouse(tmp_path / "w"), "c"), "SHOW TABLES")


def test_the_schema_gives_the_columns_that_a_query_gets(sample):
    described = {view["name"]: view["columns"] for view in describe_views(sample.snapshot())}
    for view in ("tokens", "ppmi", "verb_noun_measures", "documents", "runs"):
        columns = [row[:2] for row in query(sample, f"DESCRIBE {view}")]
        assert [column[:2] for column in described[view]] == columns
    assert {(name,) for name, columns in described.items() if columns} == set(query(sample, "SHOW TABLES"))
