"""The stored nouns, instances and their counts, which NumPy finds, against their SQL."""

import random
from collections import Counter

import pyarrow.parquet as pq
import pytest
from support import conllu, ingest, ingest_unscored, write

from lightverb.analysis.kernels import pair_counts
from lightverb.warehouse.query.catalog import create_views, open_duckdb, served_files
from lightverb.warehouse.settings import Settings
from lightverb.warehouse.store import Warehouse

VIEWS = ("part_word_counts", "noun_occurrences", "verb_noun_instances")
# For each part of speech: its lemmas, relations and features, and the parts of speech of its usual heads.
WORDS = {
    "NOUN": (
        "walk lot kind",
        "obj obj obj:lvc compound:lvc compound nsubj nsubj nsubj:pass nsubj:lvc obl iobj nmod nmod nmod:poss conj",
        "_ _ Number=Plur Number=Ptan Case=Acc|Number=Sing Case=Ill|Number[psor]=Plur Definite=Def "
        "NounType=Prop ExtPos=ADV",
        "VERB VERB NOUN NUM",
    ),
    "VERB": (
        "take take be must کرد",
        "acl acl:relcl acl:relcl amod xcomp ccomp compound:lvc compound",
        "_ _ Tense=Past|VerbForm=Part Voice=Pass",
        "NOUN NOUN VERB",
    ),
    "PRON": ("that which it", "obj nsubj nsubj:pass obl expl det:poss", "_ PronType=Rel Poss=Yes", "VERB"),
    "DET": ("the a egy این", "det", "_ Definite=Def Definite=Ind|PronType=Art Definite=Ind|PronType=Tot", "NOUN"),
    "ADP": ("of of up meg را بر", "case case compound:prt compound:preverb obl", "_", "NOUN NOUN VERB"),
    "ADJ": ("this long", "amod compound:lvc", "_ Definite=Def", "NOUN VERB"),
    "NUM": ("two", "nummod obj", "_ Definite=Def Case=Acc", "NOUN VERB"),
    "AUX": ("be", "aux aux:pass", "_", "VERB"),
    "SCONJ": ("where that", "mark advmod", "_", "VERB"),
    "PART": ("up", "case compound:prt", "_", "NOUN VERB"),
}
TAGS = [*WORDS, *["NOUN"] * 5, *["VERB"] * 4, "ADP", "PRON"]


def random_sentence(rng):
    """Mostly like a parse, so that every rule is met, with some tokens that are like nothing."""
    tags, is_parsed, tokens = rng.choices(TAGS, k=rng.randint(1, 9)), rng.random() < 0.8, []
    for position, tag in enumerate(tags, 1):
        pools = WORDS[tag] if rng.random() < 0.9 else [rng.choice(list(WORDS.values()))[i] for i in range(4)]
        lemma, deprel, feats, head_tag = (rng.choice(pool.split()) for pool in pools)
        heads = [place for place, other in enumerate(tags, 1) if other == head_tag and place != position]
        head = rng.choice(heads or [0])
        form = rng.choice([lemma, lemma.upper(), lemma + "s"])
        tokens.append(f"{form}/{lemma}/{tag}/{head if is_parsed else '_'}/{deprel if is_parsed else '_'}/{feats}")
    return " ".join(tokens)


def differences(snapshot):
    """The rows that only the files or only the SQL have, and the SQL's kinds of instance."""
    files, found = served_files(snapshot), []
    with open_duckdb(None, threads=1) as connection:
        create_views(connection, snapshot.definitions, {v: files[v] for v in files if v not in VIEWS}, VIEWS)
        for view in VIEWS:
            # As a table, it is planned once, also where the next view reads it.
            connection.execute(f"CREATE TABLE own_{view} AS FROM {view}")
            connection.execute(f"CREATE OR REPLACE VIEW {view} AS FROM own_{view}")
            stored, defined = connection.read_parquet([str(path) for path in files[view]]), connection.table(view)
            assert (stored.columns, stored.types) == (defined.columns, defined.types)
            ours, theirs = Counter(stored.fetchall()), Counter(defined.fetchall())
            found += [*(ours - theirs), *(theirs - ours)]
        return found, set(connection.sql("SELECT DISTINCT relation, origin FROM verb_noun_instances").fetchall())


# Every rule that a profile can switch on, with words that the random sentences often have.
EVERY_RULE = """
[syntax]
definite_features = ["Case=Acc"]
verb_relations = ["compound:lvc", "compound", "aux"]
modifier_relations = ["amod"]
conjunct_relations = ["conj", "expl"]
voiceless_relations = ["aux:pass"]
modal_verbs = ["must", "be"]
subject_verbs = ["take", "take up"]
quantity_nouns = ["lot", "kind"]
object_follows = ["take", "must"]
has_retained_objects = false
quantity_pos = ["NUM"]
quantity_markers = ["of", ""]
"""


@pytest.mark.parametrize("language", ["en", "fa", "hu", "sv"])
def test_random_sentences(tmp_path, language):
    rng = random.Random(language)
    write(tmp_path / "sv.toml", EVERY_RULE)
    text = "".join(f"# newdoc\n{conllu(*(random_sentence(rng) for _ in range(700)))}" for _ in range(3))
    ingest_unscored(
        tmp_path / "w", write(tmp_path / "a.conllu", text), language=language, settings=Settings(profiles=tmp_path)
    )
    differing, kinds = differences(Warehouse(tmp_path / "w").snapshot())
    assert differing == []
    assert {(relation, "parse") for relation in ("object", "oblique", "relative", "participial")} <= kinds
    assert (("object", "pattern") in kinds) == (language != "sv")


def test_real_text(shared, tmp_path):
    ingest_unscored(tmp_path, shared / "data/lvc-gold/propbank-ewt/dev.cupt")
    assert differences(Warehouse(tmp_path).snapshot())[0] == []


@pytest.mark.parametrize("sentence", ["oh/oh/INTJ", "walk/walk/NOUN", "go/go/VERB/0/root"])
def test_a_part_with_no_instance(tmp_path, sentence):
    ingest_unscored(tmp_path / "w", write(tmp_path / "a.conllu", conllu(sentence)), language="fa")
    assert differences(Warehouse(tmp_path / "w").snapshot()) == ([], set())


@pytest.mark.parametrize("language", ["en", "fa"])
def test_the_counts_of_several_parts(tmp_path, language, monkeypatch):
    monkeypatch.setattr(pair_counts, "_AT_ONCE", 200)
    monkeypatch.setattr(pair_counts, "_ROW_GROUP", 70)
    rng = random.Random(language)
    texts = [f"# newdoc\n{conllu(*(random_sentence(rng) for _ in range(150)))}" for _ in range(9)]
    monkeypatch.setattr("lightverb.ingest.parts.intake.TASK_BYTES", 3 * len(texts[0]))
    ingest(tmp_path / "w", [write(tmp_path / f"{n}.conllu", text) for n, text in enumerate(texts)], language=language)
    snapshot = Warehouse(tmp_path / "w").snapshot()
    assert len(snapshot.corpus("c").parts) > 2
    files = served_files(snapshot)
    for view in ("pattern_counts", "frame_counts"):
        assert pq.read_metadata(files[view][0]).created_by.startswith("parquet-cpp")
        with open_duckdb(None, threads=1) as connection:
            create_views(connection, snapshot.definitions, {v: files[v] for v in files if v != view}, [view])
            stored, defined = connection.read_parquet(str(files[view][0])), connection.table(view)
            assert (stored.columns, stored.types) == (defined.columns, defined.types)
            assert stored.fetchall() == defined.fetchall()
