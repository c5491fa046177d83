"""Every real corpus ingests and is searched. Its tokens are counted here by code that no reader shares."""

import gzip
import re

import pytest
from exploring import ask, assert_lines_give_counts
from support import query

from lightverb.analysis.explore.collocates import collocates
from lightverb.analysis.explore.frequencies import frequencies
from lightverb.analysis.explore.keyness import keyness
from lightverb.analysis.explore.sketch import sketch
from lightverb.analysis.groups.breakdown import breakdown

ROW = r"(?m)^\d+\t"
TAB_LINE = r"(?m)^[^\t\n]+\t"
TREETAGGER = {"columns": "word,tag,lemma", "tagset": "penn"}
# The path, the files in it that count, what starts a token, and the options.
CORPORA = {
    "ewt": ("ud-english-ewt", "*.conllu*", ROW, {}),
    "gum": ("gum", "*.conllu*", ROW, {}),
    "eltec": ("eltec-english", "*.xml*", r"<(?:w|pc)[ >]", {}),
    "ud-hu": ("ud-hungarian-szeged", "*.conllu*", ROW, {"language": "hu"}),
    "nerkor": ("nerkor-hungarian", "*.conllup*", TAB_LINE, {"language": "hu"}),
    "ud-fa": ("ud-persian-perdt", "*.conllu*", ROW, {"language": "fa"}),
    "propbank": ("lvc-gold/propbank-ewt", "*.cupt*", ROW, {}),
    "parseme-en": ("lvc-gold/parseme-en", "*.cupt*", ROW, {}),
    "parseme-fa": ("lvc-gold/parseme-fa", "*.cupt*", ROW, {"language": "fa"}),
    "parseme-hu": ("lvc-gold/parseme-hu", "*.cupt*", ROW, {"language": "hu"}),
    "susanne": ("formats/susanne.vert", "", TAB_LINE, {"read": {"columns": "word,lemma,tag", "tagset": "susanne"}}),
    "genia": ("formats/genia-treetagger.txt", "", TAB_LINE, {"read": TREETAGGER}),
    "gum-tagged": ("formats/gum-treetagger.xml", "", TAB_LINE, {"read": TREETAGGER}),
    "tagesschau": (
        "formats/tagesschau-mini.vrt.gz",
        "",
        TAB_LINE,
        {"language": "de", "read": {"columns": "word,tag", "tagset": "stts"}},
    ),
    "emagyar": (
        "formats/emagyar.vert",
        "",
        TAB_LINE,
        {"language": "hu", "read": {"columns": "word,_,_,lemma,xpos,upos,feats,id,deprel,head"}},
    ),
    "bijankhan": ("formats/bijankhan-sample.txt", "", r"(?m)^\S", {"language": "fa"}),
}


@pytest.mark.parametrize("name", CORPORA)
def test_tokens_are_all_there(shared, built, name):
    place, pattern, token, options = CORPORA[name]
    path = shared / "data" / place
    files = list(path.rglob(pattern)) if pattern else [path]
    texts = ((gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes()).decode() for f in files)
    expected = sum(
        len(re.findall(token, re.sub(r"(?m)^# .*", "", text) if token == TAB_LINE else text)) for text in texts
    )
    warehouse = built(name, path, **options)
    assert query(warehouse, "SELECT count(*) FROM tokens") == [(expected,)]
    assert query(warehouse, "SELECT count(*) FROM source_files WHERE status = 'read'") == [(len(files),)]


@pytest.mark.parametrize(
    ("corpus", "verb", "field"),
    [("ewt", "take", "path~.*(email|weblog).*"), ("eltec", "take", "year<1870"), ("ud-fa", "کردن", "path~.*dev.*")],
)
def test_lines_give_the_counts(built, shared, corpus, verb, field):
    place, _, _, options = CORPORA[corpus]
    source = built(corpus, shared / "data" / place, **options)
    asked = [
        (collocates, {"word": verb, "limit": 20}),
        (collocates, {"verb": verb, "unit": "lemma", "limit": 10, "where": [field]}),
        (breakdown, {"verb": verb, "group": [f"some:{field}", "others"], "test": False}),
        *((frequencies, {"unit": unit, "limit": 25, "offset": 10}) for unit in ("word", "lemma", "form", "lvc")),
        *([] if corpus == "eltec" else [(sketch, {"word": verb, "limit": 5})]),
    ]
    for operation, given in asked:
        assert_lines_give_counts(source, ask(operation, source, corpus, **given)[0], corpus=corpus)
    for side in ("focus", "reference"):
        rows, _ = ask(keyness, source, corpus, where=[field], unit="lemma", typical_of=side, limit=10)
        assert_lines_give_counts(source, rows, corpus=corpus)
        assert_lines_give_counts(source, rows, "reference_frequency", "reference_lines", corpus)
