import pytest
from line_files import piece_at, read_all, written

from lightverb.ingest.readers.vertical import bijankhan
from lightverb.ingest.readers.vertical import reader as vertical
from lightverb.warehouse.errors import BadFile

ROWS = [
    ("#", "DELM"),
    ("كتاب ها", "N_PL"),
    ("#", "DELM"),
    ("<", "DELM"),
    ("او", "PRO"),
    ("مي\u200cرود", "V_PRS"),
    ("؟", "DELM"),
    ("&amp;", "DELM"),
]
PADDED = "".join(f"{word:50}{tag}\r\n" for word, tag in ROWS)


@pytest.mark.parametrize(
    "content",
    [
        PADDED,
        PADDED.rstrip(),
        PADDED.replace("\n", "\n\n"),
        "".join(f"{word}\t{tag} \n" for word, tag in ROWS),
    ],
    ids=["padded", "no final newline", "blank lines", "tabs"],
)
def test_words_keep_their_spaces_and_letters(tmp_path, content):
    assert bijankhan.recognises(content) and not vertical.recognises(content)
    corpus = read_all(bijankhan, [written(tmp_path, content)])
    assert corpus.tokens.select("form", "xpos").rows() == ROWS
    assert corpus.column("position") == [1, 2, 1, 2, 3, 4, 5, 1]
    assert corpus.tokens.select("pos", "feats").row(1) == ("NOUN", "Number=Plur")


def test_windows_encoding(tmp_path):
    corpus = read_all(bijankhan, [written(tmp_path, PADDED.encode("cp1256"))], encoding="cp1256")
    assert corpus.column("form") == [word for word, _ in ROWS]


@pytest.mark.parametrize(("line", "message"), [("او", "expected a word"), ("او  NO\nاو  NO", "the tag 'NO'")])
def test_refusals(tmp_path, line, message):
    with pytest.raises(BadFile, match=f"line 9: {message}"):
        read_all(bijankhan, [written(tmp_path, PADDED + line)])


def test_real_sample(shared):
    path = shared / "data/formats/bijankhan-sample.txt"
    lines = path.read_text("utf-8").splitlines()
    assert read_all(bijankhan, [piece_at(path)]).column("form") == [line.split("  ")[0] for line in lines]
