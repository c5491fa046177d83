import random
import re

import pytest
from exploring import ask, select

from lightverb.analysis.explore.concordance import concordance, export
from lightverb.analysis.index.text import open_text
from lightverb.warehouse.errors import LightverbError, TooSlow

VALUES = {
    "lemma": ["take", "take|make|give", "a", ".*e", "[a-m].*", "café", "walk|call|look|book|bus|care", "absent"],
    "word": ["Take", "the", "[A-Z].*", r"\.", r"caf\w", "oh|now"],
    "pos": ["NOUN", "DET", "AD.", "VERB|PRON", "PUNCT", "ADJ"],
    "tag": ["NO", "V.*", ".*"],
    "deprel": ["obj", "amod|det", "a.*"],
    "feats": [".*Plur.*"],
    "position": ["1", "[3-5]"],
    "head": ["2"],
}
REPEATS = {"?": (0, 1), "*": (0, 99), "+": (1, 99), "{2}": (2, 2), "{0,3}": (0, 3), "{2,}": (2, 99), "{,2}": (0, 2)}


def random_condition(rng, depth):
    """Its text, and a function of a token."""
    if depth and (kind := rng.choice("!&|  ")) != " ":
        (a, first), (b, second) = random_condition(rng, depth - 1), random_condition(rng, depth - 1)
        if kind == "!":
            return f"!({a})", lambda token: not first(token)
        return f"({a} {kind} {b})", lambda token: (all if kind == "&" else any)([first(token), second(token)])
    name = rng.choice(list(VALUES))
    pattern, sign, flag = rng.choice(VALUES[name]), rng.choice(["=", "=", "=", "!="]), rng.choice(["", "", "%c"])
    column, compiled = {"word": "form", "tag": "xpos"}.get(name, name), re.compile(pattern, re.I if flag else 0)
    return (
        f'{name}{sign}"{pattern}"{flag}',
        lambda token: (token[column] is not None and bool(compiled.fullmatch(token[column]))) == (sign == "="),
    )


def random_query(rng, depth):
    """Its text, and a function from tokens and a start to the set of ends."""
    kind = rng.choice(["chain", "chain", "either", "repeat", "token"]) if depth else "token"
    if kind == "token":
        text, passes = random_condition(rng, 2) if rng.random() < 0.8 else ("", lambda _: True)
        return f"[{text}]", lambda tokens, at: {at + 1} if at < len(tokens) and passes(tokens[at]) else set()
    (a, first), (b, second) = random_query(rng, depth - 1), random_query(rng, depth - 1)
    if kind == "chain":
        return f"{a} {b}", lambda tokens, at: {end for middle in first(tokens, at) for end in second(tokens, middle)}
    if kind == "either":
        return f"({a} | {b})", lambda tokens, at: first(tokens, at) | second(tokens, at)
    times = rng.choice(list(REPEATS))

    def repeated(tokens, at):
        reached, ends = {at}, set()
        for count in range(min(REPEATS[times][1], len(tokens) + 2) + 1):
            ends |= reached if count >= REPEATS[times][0] else set()
            reached = {end for middle in reached for end in first(tokens, middle)}
        return ends

    return f"({a}){times}", repeated


def spans(rows):
    return [(row["name"], row["sentence"], row["position"], row["tokens"]) for row in rows]


def test_the_corpus_is_as_awkward_as_meant(small):
    text = open_text(small.snapshot(), "c")
    assert len(list(text.parts())) > 2 and text.is_split.any() and text.document[0] > 0


def test_random_queries_agree_with_a_naive_matcher(small, sentences, monkeypatch):
    monkeypatch.setattr("lightverb.analysis.search.matcher._HELD_STARTS", 500)
    rng, with_hits = random.Random(1), 0
    kept = [sentence for sentence in sentences if sentence.metadata.get("age") == "23"]
    for _ in range(250):
        (query, ends_of), match = random_query(rng, 3), rng.choice(["shortest", "longest"])
        expected = []
        for sentence in kept:
            kept_ends = [0]
            for start in range(len(sentence.tokens)):
                ends = ends_of(sentence.tokens, start) - {start}
                end = (min if match == "shortest" else max)(ends, default=0)
                if end not in kept_ends and (match == "shortest" or end > max(kept_ends)):
                    expected.append((sentence.document, sentence.number, start + 1, end - start))
                    kept_ends.append(end)
        rows, settings = ask(export, small, query=query, match=match, where=["age=23"], show=["age"], context=0)
        assert (spans(rows), settings["total"]) == (expected, len(expected)), (query, match)
        with_hits += bool(expected)
    assert with_hits > 160


@pytest.mark.parametrize(("match", "lengths"), [("shortest", [3, 1]), ("longest", [3])])
def test_an_inner_match_that_ends_sooner_is_kept_as_in_cqp(small, match, lengths):
    rows, _ = ask(concordance, small, query='[position="1"] [] [] | [position="2|3"]', match=match, limit=100)
    first = next(row for row in rows if row["tokens"] == 3)
    assert [row["tokens"] for row in rows if spans([row])[0][:2] == spans([first])[0][:2]] == lengths


@pytest.mark.parametrize(
    ("query", "steps"),
    [
        (
            '[lemma="take|make"] []{0,2} [pos="NOUN"]',
            "{'lemma': 'take|make'}, {'least': '0', 'most': '2'}, {'pos': 'NOUN'}",
        ),
        ('[pos="ADJ"]{1,3} [feats=".*Plur"]', "{'pos': 'ADJ', 'most': '3'}, {'feats': '.*Plur'}"),
        ("walk", "{'word': 'walk_NOUN'}"),
    ],
)
def test_lines_agree_with_their_sql_definition(small, query, steps):
    listed = steps.replace("{", "MAP {")
    expected = select(small, f"FROM concordance_with([{listed}], conditions := ['genre!=blog'], context := 2)")
    rows, _ = ask(export, small, query=query, where=["genre!=blog"], context=2)
    columns = ("document", "sentence", "position", "left", "match", "right")
    assert expected and sorted([row[c] for c in columns] for row in rows) == sorted(
        [r[c] for c in columns] for r in expected
    )


@pytest.mark.parametrize(
    "query",
    ['[lemma="TAKE"]', "[lemma='take'];", "[LEMMA = “take”] within <s/>", '"take"%c', '[lempos=="take_VERB"]', "Take"],
)
def test_spellings_of_one_query(small, sentences, query):
    expected = sum(token["lemma"] == "take" for sentence in sentences for token in sentence.tokens)
    assert ask(concordance, small, query=query)[1]["total"] == expected


def test_an_accent_may_be_typed_as_two_characters(small):
    totals = {ask(concordance, small, query=query)[1]["total"] for query in ("café", '[lemma="cafe\u0301.*"]')}
    assert len(totals) == 1 and totals != {0}


@pytest.mark.parametrize(
    ("query", "position", "cause"),
    [
        ('[lemma="take" [pos="DET"]', 15, "expected ]"),
        ("[lemma=take]", 8, "in quotes"),
        ('[lemma="take"', 14, "expected ]"),
        ('[lemma="take]', 8, "never closed"),
        ('[] [lema="take"]', 5, "Did you mean 'lemma'"),
        ('[] [word="?"]', 10, "no regular expression"),
        ('[word="a)|(b"]', 7, "no regular expression"),
        (r'[word="(\w{999}){999}"]', 7, "too large"),
        ("[]{3,1}", 3, "second number"),
        ("([]{99}){99}", 9, "repeats over"),
        ('"a"%x', 4, "flags"),
    ],
)
def test_an_error_points_at_its_place(small, query, position, cause):
    with pytest.raises(LightverbError, match=re.escape(cause)) as raised:
        ask(concordance, small, query=query)
    assert raised.value.details["position"] == position
    assert str(raised.value).splitlines()[1:] == [query, " " * (position - 1) + "^"]


def test_deep_nesting_is_refused(small):
    for query in ("(" * 2000 + "[]" + ")" * 2000, "[" + "!" * 2000 + 'pos="X"]'):
        with pytest.raises(LightverbError, match="nested"):
            ask(concordance, small, query=query)


def test_a_pattern_that_would_backtrack_for_ever_answers(small):
    assert ask(concordance, small, query='[word="((.*)*)*(.*)*(.*)*!"]')[1]["total"] == 0


def test_a_query_past_its_time_limit_is_stopped(small):
    with pytest.raises(TooSlow, match="stopped at its time limit of 1 ms"):
        ask(concordance, small, query="([]?){200} []", match="longest", time_limit_ms=1)


def test_a_value_that_no_token_has_is_named(small):
    assert "tags are in tag" in ask(concordance, small, query='[lemma="take"] [pos="NN"]')[1]["notes"][0]
