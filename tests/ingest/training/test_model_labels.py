import csv
import gzip
import hashlib
import io
import tarfile
from pathlib import Path

import pytest

from lightverb.analysis import detector
from lightverb.ingest.training.model_labels import labelled_sentences
from lightverb.warehouse.errors import BadFile

LABELS = Path(detector.__file__).with_name("labels") / "en.tsv"
HEADER = "source\tstart\tlength\thash\tverb_at\tnoun_at\tverb\tnoun\tstratum\tcategory\n"
BEFORE, SENTENCE = "Café time.", "She didn't have a shower."
WORDS = ["She", "did", "n't", "have", "a", "shower", "."]
SOURCES = ["texts.tar.xz/in/a.txt", "a.xml.gz", "a.conllu"]


@pytest.fixture
def data(tmp_path):
    text = f"{BEFORE}\r\n\n  She didn't\n have a shower. Then tea.".encode()
    with tarfile.open(tmp_path / "texts.tar.xz", "w:xz") as archive:
        member = tarfile.TarInfo("in/a.txt")
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text))
    body = "".join(f"<w>{word}</w>" for word in ["Café", "time.", *WORDS[:-1]]) + "<pc>.</pc>"
    tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><title>Not counted</title>{body}</TEI>'
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(tei.encode()))
    blocks = (
        "".join(
            f"{n}\t{w}\t{w}\tX\t_\t_\t{n - 1}\t{'dep' if n > 1 else 'root'}\t_\t_\n" for n, w in enumerate(words, 1)
        )
        for words in (["Café", "time", "."], WORDS)
    )
    (tmp_path / "a.conllu").write_text("\n".join(blocks) + "\n", encoding="utf-8")
    return tmp_path


def join(data, source, sentence=SENTENCE, start=9):
    bare = sentence.replace(" ", "")
    place = f"{source}\t{start}\t{len(bare)}\t{hashlib.sha256(bare.encode()).hexdigest()[:8]}"
    (data / "labels.tsv").write_text(f"{HEADER}{place}\t9\t14\thave\tshower\tliteral\tLVC.full\n")
    return labelled_sentences(data / "labels.tsv", data)


@pytest.mark.parametrize("source", SOURCES)
def test_a_label_finds_its_two_words_however_the_text_is_divided(data, source):
    [(found, sentence, labels)] = join(data, source)
    assert (found, list(sentence.written), labels) == (source, WORDS, [(3, 5, "LVC.full", "literal")])
    assert sentence.parsed == (source == "a.conllu")
    assert sentence.pos[5] == ("X" if sentence.parsed else "NOUN")


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("other", [{"sentence": SENTENCE.replace("have", "take")}, {"start": 900}])
def test_another_edition_is_refused(data, source, other):
    with pytest.raises(BadFile, match="lacks the labelled sentence"):
        join(data, source, **other)


@pytest.mark.parametrize("source", ["gone.tar.xz/a.txt", "texts.tar.xz/gone.txt", "gone.xml.gz", "gone.conllu"])
def test_a_missing_source_is_named(data, source):
    with pytest.raises(BadFile, match="gone"):
        join(data, source)


def test_the_projects_labels_point_at_their_words(shared, tmp_path):
    sources = ("ENG18652_Carroll", "1961-", "answers/2011110808")
    with LABELS.open(encoding="utf-8") as file:
        lines = [line for line in file if any(source in line for source in sources)]
    (tmp_path / "labels.tsv").write_text(HEADER + "".join(lines), encoding="utf-8")
    judged = labelled_sentences(tmp_path / "labels.tsv", shared / "data")
    found = [(one.sentence.lemmas[j.verb], one.sentence.lemmas[j.noun]) for one in judged for j in one.labels]
    rows = [(row["verb"], row["noun"]) for row in csv.DictReader([HEADER, *lines], delimiter="\t")]
    assert len(rows) > 50
    # Another tagger gave the labels' lemmas.
    assert sum(pair == row for pair, row in zip(found, rows, strict=True)) > 0.9 * len(rows)
