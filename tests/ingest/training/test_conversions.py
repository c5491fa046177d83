import conllu
import pytest
from support import write

from lightverb.ingest.training.conversions import parsemetsv_to_cupt, propbank_to_cupt
from lightverb.warehouse.errors import BadFile


def parsed(*sentences):
    def rows(sentence):
        words = (word.split("/") for word in sentence.split())
        return "".join(f"{at}\t{form}\t_\tX\t{tag}\t_\t_\t_\t_\t_\n" for at, (form, tag) in enumerate(words, 1))

    return "".join(f"{rows(sentence)}\n" for sentence in sentences)


def skeleton(*sentences):
    """A word is its tag, its roleset and its arguments."""
    rows = (
        f"doc {number} {at} [WORD] {word.replace('/', ' * - ', 1).replace('/', ' ')}\n"
        for number, sentence in enumerate(sentences)
        for at, word in enumerate(sentence.split())
    )
    return "".join(rows)


def marks(path):
    sentences = conllu.parse(path.read_text("utf-8"))
    return [[(word["form"], word["parseme:mwe"]) for word in own if word["parseme:mwe"] != "*"] for own in sentences]


def test_propbanks_light_verbs_land_on_words_that_are_divided_differently(tmp_path):
    files = {
        "p/docs/evaluation/ewt.dev.txt": "email/00/a.xml.conllu\nemail/00/b.xml.conllu\n",
        "p/data/google/ewt/email/00/a.xml.gold_skel": skeleton(
            "NN/-/* HYPH/-/* NN/-/* VBD/work.01/(V*)",
            "VB/have.LV/(V*)/*/* NNS/question.01/(ARGM-PRR*)/(V*)/* CC/-/*/*/* NNS/idea.01/(ARGM-PRR*)/*/(V*)",
        ),
        "e/email/a.xml.conllu": parsed("E-mail/NN worked/VBD", "Have/VB questions/NNS or/CC ideas/NNS"),
        "e/email/b.xml.conllu": parsed("Thanks/NNS"),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write(tmp_path / name, text)
    propbank_to_cupt(tmp_path / "p", tmp_path / "e", "dev", tmp_path / "dev.cupt")
    assert marks(tmp_path / "dev.cupt") == [
        [],
        [("Have", "1:LVC.full;2:LVC.full"), ("questions", "1"), ("ideas", "2")],
        [],
    ]


def test_parsemetsv_joins_its_tags(tmp_path):
    labels = write(tmp_path / "a.parsemetsv", "1\tDöntést\t_\t1:LVC\n2\thoz\tnsp\t1\n3\t.\t_\t_\n\n")
    parsemetsv_to_cupt(labels, write(tmp_path / "a.conllu", parsed("Döntést/N hoz/V ./P")), tmp_path / "a.cupt")
    assert marks(tmp_path / "a.cupt") == [[("Döntést", "1:LVC"), ("hoz", "1")]]
    with pytest.raises(BadFile, match="not those of"):
        parsemetsv_to_cupt(labels, write(tmp_path / "b.conllu", parsed("Más/N")), tmp_path / "b.cupt")
