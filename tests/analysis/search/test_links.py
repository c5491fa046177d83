import pytest
from exploring import ALL, ask, assert_lines_give_counts, select

from lightverb.analysis.explore.collocates import collocates
from lightverb.analysis.explore.frequencies import frequencies
from lightverb.analysis.explore.hit_frequencies import hit_frequencies
from lightverb.analysis.explore.keyness import keyness
from lightverb.analysis.explore.sketch import sketch
from lightverb.warehouse.errors import LightverbError


@pytest.mark.parametrize("unit", ["word", "lemma", "form", "pos", "xpos", "deprel", "pair", "lvc"])
def test_a_frequency_lists_lines_give_its_counts(small, unit):
    rows, _ = ask(frequencies, small, unit=unit, where=["genre=talk", "age!=9"], limit=25)
    assert_lines_give_counts(small, rows)


@pytest.mark.parametrize(
    ("operation", "given"),
    [
        (sketch, {"word": "walk", "where": ["genre=talk"], **ALL}),
        (sketch, {"word": "Take", **ALL, "limit": 3}),
        (collocates, {"query": "[pos='ADJ']+ [pos='NOUN']", "left": 1, "right": 3, "unit": "form", "limit": 10}),
        (collocates, {"verb": "take", "number": ["singular"], "where": ["age>20"], "min_frequency": 1, "limit": 10}),
        (hit_frequencies, {"query": "take", "at": ["L2", "R1"], "having": ["L1:lemma=we"]}),
    ],
)
def test_lines_give_the_counts_around_hits(small, operation, given):
    assert_lines_give_counts(small, ask(operation, small, **given)[0])


@pytest.mark.parametrize("reference_where", [[], ["genre=talk", "genre=blog"]])
@pytest.mark.parametrize("unit", ["form", "pair"])
def test_the_lines_of_keyness_give_each_sides_count(small, unit, reference_where):
    given = {"where": ["genre=talk", "age>20"], "reference_where": reference_where, "unit": unit}
    rows, _ = ask(keyness, small, typical_of="both", **given, **ALL)
    rows = rows[:10] + rows[-10:]
    assert {row["typical_of"] for row in rows} == {"focus", "reference"}
    assert_lines_give_counts(small, rows)
    assert_lines_give_counts(small, rows, "reference_frequency", "reference_lines")


@pytest.mark.parametrize(
    ("where", "holds"),
    [
        (['not ["genre=talk", "age=23"]'], lambda m: (m.get("genre"), m.get("age")) != ("talk", "23")),
        (["age=9", "age=23", 'and ["age=23", "age=41"]'], lambda m: m.get("age") == "23"),
        (['not ["age=9", "age=23"]', 'not ["age="]'], lambda m: m.get("age") in ("27", "41", "old")),
    ],
)
def test_conditions_in_brackets_are_read_together(small, sentences, where, holds):
    expected = sum(len(sentence.tokens) for sentence in sentences if holds(sentence.metadata))
    (defined,) = select(small, "SELECT sum(tokens) AS tokens FROM subcorpus_with($w)", w=where)
    assert ask(frequencies, small, where=where)[1]["tokens"] == defined["tokens"] == expected


def test_brackets_that_hold_no_list_are_refused(small):
    with pytest.raises(LightverbError, match="no list of conditions"):
        ask(frequencies, small, where=["not [genre=talk]"])


def test_a_hit_within_another_adds_no_token_to_the_node(small):
    outer = '[position="1"] [] []'
    queries = outer, f'{outer} | [position="2"]'
    plain, nested = (ask(collocates, small, query=query, **ALL) for query in queries)
    assert nested[1]["total"] > plain[1]["total"]
    counts = [
        {row["collocate"]: (row["frequency"], row["r1"], row["n"]) for row in rows} for rows, _ in (plain, nested)
    ]
    assert counts[0] == counts[1]
    assert_lines_give_counts(small, nested[0][:5])
