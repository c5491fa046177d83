import gzip
import random

import pytest
from line_files import cuts_of, metadata, options_of, piece_at, read_all, written

from lightverb.ingest.readers import limits, tagged, text
from lightverb.ingest.readers.vertical import bijankhan
from lightverb.ingest.readers.vertical import reader as vertical
from lightverb.ingest.readers.vertical import rows as vertical_rows
from lightverb.warehouse.errors import BadFile, LightverbError

CLEAN = """<doc id="d1" year="1999">
<p type="lead">
<s id="s1">
She\tPP\tshe
took\tVVD\ttake
a\tDT\ta
walk\tNN\twalk
<g/>
.\tSENT\t.
</s>
</p>
<s>
Yes\tUH\tyes
</s>
</doc>
"""


@pytest.fixture
def read(tmp_path):
    def read(content, columns="word,tag,lemma", tagset="penn", name="corpus.vrt", **options):
        return read_all(vertical, [written(tmp_path, content, name)], columns, tagset=tagset, **options)

    return read


def nouns(words):
    """Space-separated tokens and tags as the lines of a file; ~ stands for a space."""
    lines = (w if w.startswith("<") else f"{w}\tNN\t{w}" for w in words.split())
    return "\n".join(lines).replace("~", " ") + "\n"


def test_tokens_sentences_and_metadata(read):
    corpus = read(CLEAN)
    assert corpus.tokens.select("line", "form", "lemma", "pos", "xpos", "space_after").rows() == [
        (4, "She", "she", "PRON", "PP", True),
        (5, "took", "take", "VERB", "VVD", True),
        (6, "a", "a", "DET", "DT", True),
        (7, "walk", "walk", "NOUN", "NN", False),
        (9, ".", ".", "PUNCT", "SENT", True),
        (13, "Yes", "yes", "INTJ", "UH", True),
    ]
    assert corpus.sentences.select("sentence", "name").rows() == [(1, "s1"), (2, None)]
    assert metadata(corpus.sentences) == [{"p_type": "lead"}, {}]
    assert (corpus.documents["name"].to_list(), metadata(corpus.documents)) == (["d1"], [{"year": "1999"}])


SAVED_OTHERWISE = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "no final newline": CLEAN.rstrip(),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n\n \n"),
    "byte order marks": "\ufeff" + CLEAN.replace("<s>", "\ufeff<s>"),
    "trailing tabs": CLEAN.replace("\n", "\t\t\n"),
    "one trailing tab": CLEAN.replace("take\n", "take\t\n"),
    "stray spaces": CLEAN.replace("\t", " \t ").replace("\n", " \n"),
    "indented tags": CLEAN.replace("\n<", "\n\t<"),
    "tags on one line": CLEAN.replace(">\n<", "><"),
    "no closing tags": "".join(line for line in CLEAN.splitlines(True) if line[:3] not in ("</s", "</d")),
    "single quotes": CLEAN.replace('"', "'"),
    "no quotes": CLEAN.replace('"', ""),
    "capital tags": CLEAN.replace("doc", "DOC").replace("<s", "<S").replace("/s>", "/S>"),
    "declaration": '<?xml version="1.0"?>\n<!-- a note -->\n<corpus>\n' + CLEAN,
    "header row": "Word\tPOS\tLemma\n" + CLEAN,
}


@pytest.mark.parametrize("content", SAVED_OTHERWISE.values(), ids=SAVED_OTHERWISE)
def test_a_file_saved_otherwise_reads_the_same(read, content):
    clean, other = read(CLEAN), read(content)
    assert vertical.recognises(content.replace("\ufeff", ""))
    assert other.rows()[:2] == clean.rows()[:2]
    assert other.tokens.drop("line").equals(clean.tokens.drop("line"))


def test_gzip(read):
    assert read(CLEAN, name="corpus.vrt.gz").texts() == ["She took a walk .", "Yes"]


def test_tokens_that_look_like_something_else(read):
    forms = ['"', "#", "_", "NA", "null", "<", "26 000", "<formul>", "<s>", "a\u2028b"]
    corpus = read("".join(f"{form}\tNN\t{form}\n" for form in forms))
    assert corpus.column("form") == corpus.column("lemma") == forms


def test_entities_are_decoded_once(read):
    corpus = read('<doc a="x &amp;lt; &#233;">\n' + nouns("&amp;amp; &eacute; &#x41; &gt R&D; &#0;"))
    assert corpus.column("form") == corpus.column("lemma") == ["&amp;", "é", "A", "&gt", "R&D;", "&#0;"]
    assert metadata(corpus.documents) == [{"a": "x &lt; é"}]


def test_attributes_that_are_not_well_formed(read):
    corpus = read('<doc title="The "Big" One > all" n=3 url="a?b=c" draft>\n' + nouns("a"))
    assert metadata(corpus.documents) == [{"title": 'The "Big" One > all', "n": "3", "url": "a?b=c"}]


def test_encodings(read):
    latin = nouns("café").encode("latin-1")
    assert read(latin, encoding="latin-1").column("form") == ["café"]
    assert read(b'<?xml version="1.0" encoding="ISO-8859-1"?>\n' + latin).column("form") == ["café"]
    with pytest.raises(BadFile, match=r"line 2: .*--encoding"):
        read(b"<s>\n" + latin)


@pytest.mark.parametrize(
    ("words", "sentences"),
    [
        ("<doc> <s> a <doc> b </doc> c", ["a", "b", "c"]),
        ("<s> a . b <s> c </s>", ["a . b", "c"]),
        ("a . b </s> c </s>", ["a . b", "c"]),
        ("<head> a </head> <p> b . c ? ! ) d </p> e", ["a", "b .", "c ? ! )", "d", "e"]),
        ('a . <g/> " " b', ['a . "', '" b']),
        ("<s> a <hi> b </hi> <text/> c </s> <s> </s>", ["a b c"]),
    ],
)
def test_where_sentences_end(read, words, sentences):
    assert read(nouns(words)).texts() == sentences


def test_blank_lines_end_sentences_where_no_tag_does(read):
    assert read(nouns("a b") + "\n\n" + nouns("c")).texts() == ["a b", "c"]


def test_text_with_no_marks_at_all_is_never_too_long(read):
    corpus = read(nouns("a") * (limits.SENTENCE_TOKENS + 1))
    assert (corpus.tokens.height, corpus.tokens["position"].max()) == (limits.SENTENCE_TOKENS + 1, 1000)


def test_a_marked_sentence_past_the_limit_is_refused(read):
    with pytest.raises(BadFile, match="over the limit"):
        read("<s>\n" + nouns("a") * (limits.SENTENCE_TOKENS + 1))


def test_outer_elements_describe_documents_and_inner_ones_sentences(read):
    corpus = read(nouns('<file~n="7"> <doc~id="a"> <text~k="v"> <u~who="Ann"> x </u> y </text> <text> z </doc>'))
    assert metadata(corpus.documents) == [{"file_n": "7"}]
    assert metadata(corpus.sentences) == [{"text_k": "v", "speaker": "Ann"}, {"text_k": "v"}, {}]


def test_documents_with_one_id_are_all_kept(tmp_path):
    pieces = [written(tmp_path, CLEAN * 2, f"{folder}/corpus.vrt") for folder in "ab"]
    corpus = read_all(vertical, pieces, "word,tag,lemma", tagset="penn")
    assert corpus.documents["name"].to_list() == ["d1"] * 4
    assert corpus.sentences["sentence"].to_list() == [1, 2] * 4


def test_column_orders_and_missing_values(read):
    assert read("took\ttake\tVVD\tx\n,\t-\t,\tx\n", "word,lemma,tag").column("lemma") == ["take", None]
    assert read("took\tVVD\ttake-v\n-\t:\t--x\n", "word,tag,lempos").column("lemma") == ["take", "-"]
    assert read("took\n", "word").tokens.select("lemma", "pos").rows() == [(None, None)]
    assert read("<doc>\n</doc>\n").tokens.is_empty()


def test_a_parse_is_read_and_checked(read):
    columns, rows = (
        "id,word,upos,head,deprel",
        "1\tTake\tVERB\t0\troot\n2\t.\tPUNCT\t1\tpunct\n3\tit\tPRON\t1\tdobj\n",
    )
    assert read(rows, columns, None).tokens.select("head", "deprel").rows() == [
        (0, "root"),
        (1, "punct"),
        (1, "obj"),
    ]
    with pytest.raises(BadFile, match="line 3: the head '4'"):
        read(rows.replace("1\tdobj", "4\tdobj"), columns, None)
    with pytest.raises(BadFile, match="line 4: the id is 1 where 4 is due"):
        read(rows * 2, columns, None)


def test_the_files_own_list_of_columns(read):
    declared = "<!-- #vrt positional-attributes: word pos lemma lex/ -->\n" + "took\tVVD\ttake\t|x|\n"
    assert read(declared, None).tokens.select("form", "lemma", "pos").rows() == [("took", "take", "VERB")]
    assert read(declared, "word,tag").column("lemma") == [None]
    with pytest.raises(BadFile, match="line 3: the columns change"):
        read(declared + declared.replace("pos lemma", "lemma pos"), None)


@pytest.mark.parametrize(
    ("content", "columns", "tagset", "message"),
    [
        (CLEAN, None, "penn", "corpus.vrt, line 4: .*She ⇥ PP ⇥ she.*--columns"),
        (CLEAN, "word,tag,lemma", None, "line 4: the tag 'PP' .*--tagset penn"),
        (CLEAN, "word,lemma,tag", "penn", "line 4: the tag 'she' .*--columns"),
        (CLEAN, "word,tag,lemme", "penn", "--columns has 'lemme'"),
        (CLEAN, "word,tag,tag", "penn", "twice"),
        (CLEAN, "word,tag,deprel", "penn", "both head and deprel"),
        (CLEAN, "word,tag,lemma,feats", "penn", "line 4: 4 columns are named"),
        (CLEAN.replace("a\tDT\ta", "a DT a"), "word,tag,lemma", "penn", "line 6: .*found 1"),
        (CLEAN.replace("take\n", "take\t"), "word,tag,lemma", "penn", "line 5: .*found 6"),
        (CLEAN.replace("took", ""), "word,tag,lemma", "penn", "line 5: the word is empty"),
        (CLEAN.replace("took", "to\rok"), "word,tag,lemma", "penn", "line 5: a carriage return"),
    ],
    ids=range(11),
)
def test_refusals(read, content, columns, tagset, message):
    with pytest.raises(LightverbError, match=message):
        read(content, columns, tagset)


def random_file(seed):
    rng = random.Random(seed)
    marks = ["<s>", "</s>", '<s~id="x">', "<g/>", '<p~k="1">', "</p>", "<hi>", ".", ")", '"']
    rare = [
        '<doc~id="a">',
        '<doc~id="b">',
        "<doc>",
        "</doc>",
        '<file~n="1">',
        '<file~n="2">',
        "</file>",
        "<text>",
    ]
    words = rng.choices(["a", "b", *marks, *rare], [20, 20] + [2] * len(marks) + [1] * len(rare), k=300)
    return nouns(" ".join(["<doc>", *words]))


@pytest.mark.parametrize("seed", range(4))
def test_blocks_and_cuts_change_nothing(tmp_path, monkeypatch, seed):
    piece = written(tmp_path, random_file(seed) + nouns("<doc> " + "a " * 1100 + "b . c </s>"))
    whole = read_all(vertical, [piece], "word,tag,lemma", tagset="penn")
    assert whole.tokens.height == piece.location.read_text().count("\tNN\t")
    monkeypatch.setattr(text, "BLOCK_BYTES", 700)
    cuts = cuts_of(vertical, piece, options_of("word,tag,lemma"), tmp_path, 200)
    assert len(cuts) > 3
    assert read_all(vertical, cuts, "word,tag,lemma", tagset="penn").rows() == whole.rows()
    monkeypatch.setattr(vertical_rows, "BATCH_BYTES", 1)
    assert read_all(vertical, [piece], "word,tag,lemma", tagset="penn").rows() == whole.rows()


def test_only_text_that_needs_a_change_is_copied_to_be_cut(tmp_path):
    content = nouns("<doc> <s> a b </s> </doc>") * 20
    for own, in_place in [
        (content, True),
        (content.replace("\n", "\r\n"), False),
        (f"word\ttag\tlemma\n{content}", False),
    ]:
        piece = written(tmp_path, own)
        cuts = cuts_of(vertical, piece, options_of("word,tag,lemma"), tmp_path, 100)
        assert len(cuts) > 3 and {cut.location == piece.location for cut in cuts} == {in_place}
        assert read_all(vertical, cuts, "word,tag,lemma", tagset="penn").texts() == ["a b"] * 20


def test_a_file_without_documents_is_not_cut(tmp_path):
    piece = written(tmp_path, nouns("<s> a </s>") * 50)
    assert cuts_of(vertical, piece, options_of("word"), tmp_path, 10) == [piece]


@pytest.mark.parametrize(
    "head",
    [
        "",
        "MIT License\n\nPermission is hereby granted, free of charge, AND/OR sold.\n",
        "# A corpus\n\n<details>\nIt has\ttabs.\nSee the paper.\n</details>\n",
        "verb,noun,count\ntake_VERB,walk_SUBST,3\n",
        "take_VERB, walk_SUBST, 3\ngive_VERB, kiss_SUBST, 4\n",
        "take_VERB\nwalk_SUBST\n",
        "word\tpos\tfrequency\nwalk\tNOUN\t3\nrun\tVERB\t2\n",
        "take\twalk\ngive\tkiss\n",
        "id\tgender\nS0001\tF\nS0002\tM\n",
        '<?xml version="1.0"?>\n<list>\n\t<item>one</item>\n</list>\n',
    ],
)
def test_prose_and_tables_are_no_corpus(head):
    assert [reader for reader in (vertical, bijankhan, tagged) if reader.recognises(head)] == []


def test_bare_tagger_output_is_recognised():
    assert vertical.recognises("She\tPP\tshe\nleft\tVVD\tleave\n.\tSENT\t.\nHe\tP")


@pytest.mark.parametrize(
    ("name", "columns", "tagset", "documents", "sentences"),
    [
        ("susanne.vert", "word,lemma,tag", "susanne", 149, None),
        ("genia-treetagger.txt", "word,tag,lemma", "penn", 1, 500),
        ("gum-treetagger.xml", "word,tag,lemma", "penn", 1, 41),
        ("gum-treetagger.xml", "word,_,lemma,tag", "claws5", 1, 41),
        ("tagesschau-mini.vrt.gz", "word,tag", "stts", 169, 5253),
        ("emagyar.vert", "word,_,_,lemma,xpos,upos,feats,id,deprel,head", None, 1, 6),
    ],
)
def test_real_samples(shared, name, columns, tagset, documents, sentences):
    path = shared / "data/formats" / name
    content = (gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()).decode()
    assert vertical.recognises(content[: 2**16])
    corpus = read_all(vertical, [piece_at(path)], columns, tagset=tagset)
    forms = [line.split("\t")[0].replace("&amp;", "&") for line in content.split("\n") if "\t" in line]
    assert corpus.column("form") == forms
    assert not corpus.tokens["pos"].has_nulls()
    assert corpus.documents.height == documents
    assert sentences in (None, corpus.sentences.height)


def test_lemmas_with_a_word_class_are_refused_as_lemmas(read):
    with pytest.raises(BadFile, match="name that column lempos"):
        read("took\tVVD\ttake-v\nwalks\tNNS\twalk-n\n")


def test_features_may_be_parted_by_spaces(tmp_path):
    piece = written(tmp_path, "a\tNOUN\tCase=Acc Number=Plur\nb\tNOUN\t|Case=Acc|\n.\tPUNCT\t-\n")
    assert read_all(vertical, [piece], "word,upos,feats").column("feats") == ["Case=Acc|Number=Plur", "Case=Acc", None]
