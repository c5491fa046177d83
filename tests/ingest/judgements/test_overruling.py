import json
from collections import Counter

import labelled
import openpyxl
import polars as pl
import pytest
from labelled import HEADER, INTO_ACCOUNT, corpus_text, cupt, phrase
from support import ingest, invoke, query, write

import lightverb
from lightverb.ingest.judgements.lemmas import Lemmas
from lightverb.ingest.judgements.places import Text
from lightverb.ingest.judgements.rulings import of_mentions
from lightverb.ingest.judgements.table import read_judgements
from lightverb.warehouse.language.profile import load_profile
from lightverb.warehouse.settings import load_settings
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.collection import collect

TAKE_ACCOUNT = "We/we/PRON/2/nsubj took/take/VERB/0/root account/account/NOUN/2/obj"
GERMAN = (
    "Wir/wir/PRON/2/nsubj trafen/treffen/VERB/0/root eine/ein/DET/4/det Entscheidung/Entscheidung/NOUN/2/obj",
    "Wir/wir/PRON/2/nsubj trafen/treffen/VERB/0/root Freunde/Freund/NOUN/2/obj",
    "Wir/wir/PRON/2/nsubj nahmen/nehmen/VERB/0/root Kontakt/Kontakt/NOUN/2/obj auf/auf/ADP/2/compound:prt",
    "Wir/wir/PRON/2/nsubj nahmen/nehmen/VERB/0/root Kontakt/Kontakt/NOUN/2/obj",
)


def counts(source):
    return Counter(
        {(v, n): count for v, n, count in query(source, "SELECT verb, noun, count(*) FROM lvc_mentions GROUP BY ALL")}
    )


def said_by(name, noun="decision"):
    return phrase("verbal", "make", noun).replace("We/we", f"{name}/{name}")


def test_a_sync_follows_the_table_and_a_pinned_snapshot_does_not(tmp_path, model):
    file, table = write(tmp_path / "a.cupt", corpus_text(1, 120)), tmp_path / "j.csv"
    warehouse = Warehouse(tmp_path / "w")
    ingest(warehouse, file, detector=model)
    invoke("snapshots", "pin", "before", warehouse=warehouse.root)
    before = counts(warehouse)
    cakes = query(warehouse, "FROM verb_noun_instances WHERE verb = 'make' AND noun = 'cake'")
    assert before["make", "decision"] and cakes and not before["make", "cake"]

    write(table, "verb,noun,judgement\nmade,cakes,LVC.cause\n")
    invoke(
        "lexicon",
        "--corpus",
        "c",
        "--min-frequency",
        1,
        "--min-documents",
        1,
        "--output",
        tmp_path / "lexicon.xlsx",
        warehouse=warehouse.root,
    )
    book = openpyxl.load_workbook(tmp_path / "lexicon.xlsx")
    header, *entries = book.worksheets[0].iter_rows(max_col=50)
    header[-1].value = "My view"
    next(row for row in entries if {"make", "decision"} <= {cell.value for cell in row})[-1].value = "No"
    book.save(tmp_path / "lexicon.xlsx")
    config = write(tmp_path / "lightverb.toml", '[corpora.c]\njudgements = ["j.csv", "lexicon.xlsx"]')
    said = invoke("sync", "--config", config, "--jobs", 1, warehouse=warehouse.root).stderr
    assert "pairs: 1 accepted, 1 refused" in said and "Looked for" not in said
    expected = before - Counter({("make", "decision"): 1000}) + Counter({("make", "cake"): len(cakes)})
    assert counts(warehouse) == expected
    assert query(warehouse, "SELECT DISTINCT category FROM lvc_mentions WHERE noun = 'cake'") == [("LVC.cause",)]
    listed = lightverb.open(warehouse.root).corpus("c").frequencies(unit="detected", limit=1000).to_polars()
    assert {tuple(item.split()): count for item, count in listed["item", "frequency"].rows()} == expected
    assert query(warehouse, "SELECT DISTINCT noun, accepted FROM judged_pairs ORDER BY 1") == [
        ("cake", True),
        ("decision", False),
    ]
    assert counts(warehouse.snapshot("before")) == before
    for snapshot, is_listed in ((None, False), ("before", True)):
        pairs = (
            lightverb.open(warehouse.root, snapshot)
            .corpus("c")
            .lexicon(min_frequency=1, min_documents=1)
            .to_polars()["verb", "noun"]
            .rows()
        )
        assert (("make", "decision") in pairs) == is_listed
    assert lightverb.open(warehouse.root).detect(conllu=cupt(said_by("I")), corpus="c").rows.num_rows == 0

    # Neither the loss of the table nor damage to what was made from it loses a judgement.
    table.unlink()
    assert not ingest(warehouse, file, settings=load_settings(config)).changed
    (warehouse.root / warehouse.snapshot().corpus("c").parts[0].mentions.path).write_bytes(b"damaged")
    assert "warehouse's copy" in " ".join(ingest(warehouse, file).notes)
    assert counts(warehouse) == expected

    invoke("snapshots", "unpin", "before", warehouse=warehouse.root)
    collect(warehouse, keep_days=0)
    said = invoke("sync", "--corpus", "c", "--judgements", "none", "--jobs", 1, warehouse=warehouse.root).stderr
    assert counts(warehouse) == before and "Looked for" not in said


def test_a_mention_overrides_its_pair_and_stays_with_its_sentence(tmp_path, model):
    def update(*names):
        file = write(tmp_path / "a.cupt", HEADER + cupt(*map(said_by, names), said_by("Eve", "cake")))
        notes = " ".join(ingest(tmp_path / "w", file, detector=model, judgements=tables).notes)
        found = query(tmp_path / "w", "SELECT s.text FROM lvc_mentions JOIN sentences s USING (document, sentence)")
        return sorted(text.split()[0] for (text,) in found), notes

    tables = None
    assert update("Ann", "Bob", "Cy")[0] == ["Ann", "Bob", "Cy"]
    lines = lightverb.open(tmp_path / "w").corpus("c").concordance(verb="make", noun="decision", detected=True)
    lines = lines.to_polars().drop("metadata").sort("sentence")
    lines.with_columns(judgement=pl.Series([None, "yes", None])).write_csv(tmp_path / "lines.csv")
    # This one has numbers alone to go by.
    write(
        tmp_path / "own.csv", f"verb,noun,document,sentence,ok\nmake,decision,,,no\nmake,cake,{lines['name'][0]},4,yes"
    )
    tables = [str(tmp_path / "lines.csv"), str(tmp_path / "own.csv")]
    assert update("Ann", "Bob", "Cy")[0] == ["Bob", "Eve"]
    found, notes = update("Dan", "Ann", "Bob", "Cy")
    assert found == ["Bob", "Eve"] and "Followed" in notes
    elsewhere = cupt(said_by("Eve", "cake"), *map(said_by, ("Ann", "Fay", "Bob")))
    assert lightverb.open(tmp_path / "w").detect(elsewhere, corpus="c").rows["sentence"].to_pylist() == [1, 4]
    found, notes = update("Ann", "Dan", "Cy")
    assert found == ["Eve"] and "Without effect" in notes and "lines.csv, line 3" in notes


def test_a_row_of_numbers_does_not_pass_to_the_sentence_that_takes_its_place():
    rows, profile, earlier = read_judgements("verb,noun,sentence,ok\nmake,decision,1,no"), load_profile("en"), {}
    lemmas, documents = Lemmas(rows, [], "en", profile), pl.DataFrame({"document": "d0", "name": "d", "path": "a"})
    for names, place in (
        ("Ann Bob", (1, "ok")),
        ("Bob", (None, "lost")),
        ("Bob Cy", (None, "lost")),
        ("Bob Ann", (2, "moved")),
    ):
        tokens = labelled.table(*map(said_by, names.split()))
        sentences = tokens.select("document", "sentence", name=pl.lit("s")).unique()
        found = of_mentions(rows, lemmas, [Text(documents, sentences, tokens)], profile, earlier)
        assert found["sentence", "status"].rows() == [place]
        earlier = dict(found["address", "text"].rows())


@pytest.mark.parametrize(
    ("table", "kept"),
    [
        ("verb,noun,marker,ok\ntake,account,,no", [1]),
        ("verb,noun,marker,ok\ntake,account,into,no", [2]),
        ("verb,noun,ok\ntake,account,no", []),
        ("verb,noun,ok\ntake,account,no\ntake,into account,yes", [1]),
    ],
)
def test_a_refusal_covers_the_frame_that_it_names_or_else_all(table, kept):
    found = lightverb.detect(cupt(INTO_ACCOUNT, TAKE_ACCOUNT), judgements=table)
    assert found.rows["sentence"].to_pylist() == kept


def test_a_judged_mention_holds_wherever_its_sentence_is():
    text = "She had a shower. He had a shower. She had a shower. We made a cake."
    table = "verb,noun,sentence,sentence_text,ok\nhave,shower,7,She had a shower.,no\n"
    table += "make,cake,,We made a cake,yes\nhave,shower,2,,no"
    found = lightverb.detect(text, judgements=table, tagger="built-in")
    assert found.rows["sentence"].to_pylist() == [2, 4] and "Passed over 1 " in found.notes[0]


def test_a_verb_with_a_particle_is_refused_under_either_name():
    text = cupt("We/we/PRON/2/nsubj carried/carry/VERB/0/root out/out/ADP/2/compound:prt surveys/survey/NOUN/2/obj")
    tables = {
        "carry,survey,no": 0,
        "carry out,survey,no": 0,
        "carry,survey,no\ncarry out,survey,yes": 1,
        "do,survey,no": 1,
    }
    for rows, found in tables.items():
        assert lightverb.detect(text, judgements=f"verb,noun,ok\n{rows}").rows.num_rows == found


def test_a_list_alone_finds_lvcs_in_a_language_with_no_model(tmp_path, client):
    file = write(tmp_path / "a.cupt", HEADER + cupt(*GERMAN))
    table = write(tmp_path / "j.csv", "verb,noun\ntrafen,eine Entscheidung\naufnehmen,Kontakt\n")
    expected = ["trafen Entscheidung", "nahmen Kontakt auf"]
    printed = invoke("detect", file, "--language", "de", "--judgements", table, "--format", "json").stdout
    assert [row["text"] for row in json.loads(printed)] == expected
    body = {"conllu": file.read_text(), "language": "de", "judgements": table.read_text()}
    assert [row["text"] for row in client.post("/v1/detect", json=body).json["rows"]] == expected
    lightverb.open(tmp_path / "w").ingest(file, corpus="c", language="de", judgements=table, jobs=1)
    assert query(tmp_path / "w", "SELECT text FROM lvc_mentions ORDER BY sentence") == [(text,) for text in expected]
    with pytest.raises(lightverb.LightverbError, match="Give tagged text"):
        lightverb.detect("Wir trafen eine Entscheidung.", language="de", judgements=table, tagger="built-in")


def test_training_adds_examples_to_a_shipped_model(tmp_path):
    taught = "We/we/PRON/2/nsubj saw/see/VERB/0/root/1:LVC.full a/a/DET/4/det lamp/lamp/NOUN/2/obj/1"
    file, own = write(tmp_path / "a.cupt", HEADER + cupt(*[taught] * 3)), tmp_path / "own.lvc"
    invoke("detector", "train", file, "--language", "en", "--from", "default", "--output", own)
    text = cupt(taught, said_by("I"))
    assert lightverb.detect(text).rows["noun"].to_pylist() == ["decision"]
    assert lightverb.detect(text, model=own).rows["noun"].to_pylist() == ["lamp", "decision"]


def test_an_infinitive_that_is_tagged_as_a_noun_obeys_its_verb():
    text = cupt("صحبت/صحبت/NOUN/2/compound:lvc کردن/کردن/NOUN/0/root")
    assert lightverb.detect(text, language="fa").rows.num_rows == 1
    assert lightverb.detect(text, language="fa", judgements="verb,noun,ok\nکرد,صحبت,no").rows.num_rows == 0
