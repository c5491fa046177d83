import pytest
from line_files import read_all, written

import lightverb
from lightverb.ingest.readers import text
from lightverb.ingest.readers.vertical import reader as vertical
from lightverb.warehouse.errors import BadFile

GAP = ["@ @ ii"] * 10
TEXTS = {
    "7": ["<p> <p> null", "We we ppis2", "made make vvd_vvn@", *GAP, "plans plan nn2%", ".  .", "@ @ ii", "a a at1"],
    "8": ["Sort sort rr21", "of of rr22", "<h>  x", "Go go vv0", "! ! y", *GAP[:4]],
}


def file_of(ids, mark):
    lines = []
    for name, rows in TEXTS.items():
        for number, row in enumerate([f"{mark}{name}  "] * bool(mark) + rows):
            lines.append("\t".join([name, str(number)][:ids] + row.split(" ")))
    return "\r\n".join(lines) + "\r\n"


@pytest.mark.parametrize("block_bytes", [40, 4096])
@pytest.mark.parametrize(("ids", "mark"), [(0, "##"), (0, "@@"), (1, "@@"), (2, "##"), (2, "")])
def test_marks_and_gaps_are_no_words_and_end_sentences(tmp_path, monkeypatch, block_bytes, ids, mark):
    monkeypatch.setattr(text, "BLOCK_BYTES", block_bytes)
    content = file_of(ids, mark)
    corpus = read_all(vertical, [written(tmp_path, content)])
    assert vertical.recognises(content.replace("\r", ""))
    assert corpus.documents["name"].to_list() == ["7", "8"]
    assert corpus.texts() == ["We made", "plans .", "@ a", "Sort of", "Go !"]
    assert corpus.column("pos")[:4] == ["PRON", "VERB", "NOUN", "PUNCT"]


def test_a_stray_tag_counts_as_x_and_is_reported(tmp_path):
    (tmp_path / "wlp.txt").write_text(file_of(2, "##").replace("vv0", "qq9"))
    warehouse = lightverb.open(tmp_path / "warehouse")
    report = warehouse.ingest(tmp_path / "wlp.txt", corpus="c")
    assert "Unknown tags on 1 of the tokens read, which count as X: 'qq9'." in str(report)
    assert warehouse.sql("SELECT form, xpos FROM tokens WHERE pos = 'X'").to_dicts() == [{"form": "Go", "xpos": "qq9"}]


def test_many_unknown_tags_are_refused_at_the_line_of_the_file(tmp_path):
    content = file_of(2, "##").replace("rr22", "rr22\r\n8\t9\t<p>\t\t").replace("vv0", "qq9").replace("!\ty", "!\tqq8")
    fitting = written(tmp_path, file_of(2, "##") * 30, "fitting.txt")
    with pytest.raises(BadFile, match=r"line 24: the tag 'qq9' .*Also unknown here: 'qq8'$"):
        read_all(vertical, [fitting, written(tmp_path, content)])
