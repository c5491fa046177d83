import polars as pl
import pytest

from lightverb.ingest.judgements.lemmas import Lemmas
from lightverb.ingest.judgements.rulings import of_pairs
from lightverb.ingest.judgements.table import read_judgements
from lightverb.warehouse.errors import BadFile
from lightverb.warehouse.language.profile import load_profile


def pairs(text, language="en", tokens=()):
    rows, profile = read_judgements(text), load_profile(language)
    return of_pairs(rows, Lemmas(rows, tokens, language, profile), profile.syntax)


@pytest.mark.parametrize(
    "text",
    [
        "verb,noun,judgement\ntake,walk,yes\ntake,bus,no\ntake,cake,\n",
        "Verb;Noun;lvc_score;known;Keep\r\ntake;walk;0,9;WAHR;1\r\ntake;bus;0,1;FALSCH;0\r\ntake;cake;0,2;FALSCH;?\r\n",
        "verb,noun,known,literal,\ntake,walk,true,no,Y\ntake,bus,false,yes,n\ntake,cake,true,no,\n",
        "verb\tnoun\tcategory\ntake\twalk\t\ntake\tbus\tnone\n",
        "LVC,note,ok\ntake a walk,,1\ntake the bus,,0\n",
        "expression,good?\nto take a walk,yes\ntook the buses,no\n",
    ],
)
def test_a_table_gives_the_same_however_it_is_laid_out(text):
    assert pairs(text)["verb", "noun", "accepted"].rows() == [("take", "walk", True), ("take", "bus", False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("verb,noun,lvc_score,category\ntake,walk,0.9,LVC.full\n", "no column holds the judgements"),
        ("verb,noun,Known\ntake,walk,accepted\n", "no column holds the judgements"),
        ("verb,noun,anna,ben\ntake,walk,yes,no\n", "no column holds the judgements"),
        ("verb,noun,judgement\ntake,walk,x\n", "line 2: the judgement 'x'"),
        ("verb,noun,judgement\ntake,,no\n", "line 2: a judgement needs a verb and a noun"),
        ("verb,noun,category\ntake,walk,idiom\n", "the category 'idiom'"),
        ("left,match,right,judgement\na,b,c,no\n", "needs a column 'verb'.*'expression' may stand"),
        ("verb,noun,document,judgement\ntake,walk,d,no\n", "needs its sentence"),
        ("verb,noun,sentence,judgement\ntake,walk,third,no\n", "not a number"),
        ("verb,noun,sentence,judgement\ntake,walk,1.2,no\n", "not a number"),
        (
            "verb,noun,judgement\ntake,walk,yes\ntook,a walk,no\n",
            "line 3: 'take walk' is refused here and accepted in line 2",
        ),
    ],
)
def test_a_table_that_could_be_misread_is_refused(text, message):
    with pytest.raises(BadFile, match=message):
        pairs(text)


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("en", "Gave,a rasp,", ("give", "rasp", None)),
        ("en", "make_VERB,decisions,", ("make", "decision", None)),
        ("en", "come to,a conclusion,", ("come", "conclusion", "to")),
        ("en", "come,conclusion,", ("come", "conclusion", "to")),
        ("en", "take,part in,", ("take", "part", None)),
        ("en", "take,hand,", ("take", "hand", None)),
        ("en", "carried out,attacks,", ("carry out", "attack", None)),
        ("en", ",,take no notice of", ("take", "notice", None)),
        ("en", ",,took into account", ("take", "account", "into")),
        ("en", ",,had a quick look", ("have", "look", None)),
        ("en", ",,carry out a moan", ("carry out", "moan", None)),
        ("hu", "vett,részt,", ("vesz", "rész", None)),
        ("hu", "vesz,figyelembe,", ("vesz", "figyelem", "Ill")),
        ("hu", ",,döntést hozott", ("hoz", "döntés", None)),
        ("fa", "گرفتن,تصميم,", ("گرفت", "تصمیم", None)),
        ("fa", ",,به دست آوردن", ("آورد", "دست", "به")),
    ],
)
def test_words_are_read_as_people_type_them(language, typed, meant):
    assert pairs(f"verb,noun,expression\n{typed}\n", language)["verb", "noun", "marker"].rows() == [meant]


def test_a_lemma_of_the_corpus_is_not_taken_for_a_form():
    words = {"form": ["founded", "guilds"], "lemma": ["found", "guild"], "pos": ["VERB", "NOUN"], "feats": ""}
    tokens = pl.DataFrame({"document": "d", "sentence": 1, "position": [1, 2], **words})
    found = pairs("verb,noun\nfound,guild\nfound,solace\n", tokens=[tokens])
    assert found["verb", "status"].rows() == [("found", "ok"), ("find", "unseen")]


def test_a_marker_that_is_typed_with_the_verb_is_no_particle():
    words = {"form": ["took", "into", "account"], "lemma": ["take", "into", "account"], "pos": ["VERB", "ADP", "NOUN"]}
    tokens = pl.DataFrame({"document": "d", "sentence": 1, "position": [1, 2, 3], "feats": "", **words})
    found = pairs("verb,noun\ntake into,account\n", tokens=[tokens])
    assert found["verb", "noun", "marker"].rows() == [("take", "account", "into")]


def test_a_sentences_number_is_read_as_a_spreadsheet_writes_it():
    cells = {"7": 7, "7.0": 7, "7,00": 7, "1,200": 1200, "1.000": 1000, "1,200.00": 1200}
    rows = read_judgements("verb;noun;sentence;ok\n" + "".join(f"take;walk;{cell};no\n" for cell in cells))
    assert [row.place.sentence for row in rows] == list(cells.values())
