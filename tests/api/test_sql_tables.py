import json

import pandas as pd
import pytest
from support import invoke, query, write

import lightverb

JOINED = (
    "SELECT code, noun, rating * frequency AS weighed FROM mine JOIN verb_noun_measures USING (verb, noun) ORDER BY 1"
)
SAVED = "My pairs\n\ncode;verb;noun;rating\n007;take;walk;4,5\n\n012;give;call;2\n"
ROWS = [
    {"code": "007", "verb": "take", "noun": "walk", "rating": 4.5},
    {"code": "012", "verb": "give", "noun": "call", "rating": 2.0},
]


def test_a_table_of_ones_own_joins_from_every_interface(sample, client, tmp_path):
    counts = {
        (verb, noun): n for verb, noun, n in query(sample, "SELECT verb, noun, frequency FROM verb_noun_measures")
    }
    expected = [
        {"code": r["code"], "noun": r["noun"], "weighed": r["rating"] * counts[r["verb"], r["noun"]]} for r in ROWS
    ]
    file = write(tmp_path / "mine.csv", SAVED)
    printed = invoke("sql", JOINED, "--table", f"mine={file}", "--format", "json", warehouse=sample.root)
    assert json.loads(printed.stdout) == expected
    for table in (file, pd.DataFrame(ROWS)):
        assert lightverb.open(sample.root).sql(JOINED, tables={"mine": table}).to_dicts() == expected
    for table in (SAVED, ROWS):
        assert client.post("/v1/sql", json={"sql": JOINED, "tables": {"mine": table}}).json["rows"] == expected
    assert client.post("/v1/sql", json={"sql": JOINED}).status_code == 400


@pytest.mark.parametrize(
    ("tables", "says"),
    [
        ({"Tokens": ROWS}, "name of a view"),
        ({'a"b': ROWS}, "pattern"),
        ({"mine": [{"a": 1}, {"a": "x"}]}, "several types"),
        ({"mine": []}, "no rows"),
    ],
)
def test_a_faulty_table_is_refused(sample, tables, says):
    with pytest.raises(lightverb.LightverbError, match=says):
        lightverb.open(sample.root).sql("SELECT 1", tables=tables)


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ("walk,9\nkiss,10\nTotal,19", "line 4: this row is the total"),
        ("lemma,ms\nwalk,9\nkiss,10", "line 2: 'ms' in the column 'score' is not a number; remove a row of units"),
        (",(1-10)\nwalk,9", "line 2: .* row of units"),
        ("walk,9\nkiss,10\nnap,NA\nhug,NA\nrun,NA", "line 4: 'NA' in the column 'score' is not a number"),
        ('walk,900\nkiss,"1,000"', "line 3: .* thousands separator"),
    ],
)
def test_no_stray_cell_turns_numbers_into_text(sample, tmp_path, rows, says):
    file = write(tmp_path / "mine.csv", f"noun,score\n{rows}\n")
    with pytest.raises(lightverb.LightverbError, match=says):
        lightverb.open(sample.root).sql("SELECT max(score) FROM mine", tables={"mine": file})


def test_codes_and_words_stay_text_beside_numbers(sample, tmp_path):
    file = write(tmp_path / "mine.csv", "item,word,note\n1a,walk,\n2,3,\n3,kiss,\n")
    rows = lightverb.open(sample.root).sql("FROM mine", tables={"mine": file}).to_dicts()
    assert rows[1] == {"item": "2", "word": "3", "note": None}
