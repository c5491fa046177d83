"""Instances from tag sequences."""

import re
import runpy

import pytest
from support import ROOT, conllu, ingest_unscored, query, write

bench = runpy.run_path(str(ROOT / "bench" / "pattern_accuracy.py"))

# Tagged as ELTeC is: no features, auxiliaries as VERB, possessives as DET.
WORDS = {
    "DET": "a the his/he no Her/she what",
    "PRON": "she/she it her/she him/he",
    "NOUN": "walk walks/walk bus ride decision decisions/decision kiss man men/man coat account speech photos/photo "
    "lot care look rid way",
    "VERB": "took/take taken/take gave/give made/make was/be were/be had/have did/do go given/give got/get",
    "ADJ": "long quiet last",
    "ADV": "very off",
    "ADP": "into of",
    "PART": "not 's",
    "NUM": "two",
    "PUNCT": ", .",
}
TOKENS = {
    word.split("/")[0]: f"{word.split('/')[0]}/{word.split('/')[-1]}/{pos}"
    for pos, words in WORDS.items()
    for word in words.split()
}
EXAMPLES = {
    "she took a walk .": ["take walk object active indefinite singular"],
    "she took a very long , quiet walk": ["take walk object active indefinite singular"],
    "she took two walks": ["take walk object active other plural"],
    "she took his bus ride": ["take ride object active definite singular"],
    "she took a man 's coat": ["take coat object active definite singular"],
    "she gave him a kiss": ["give kiss object active indefinite singular"],
    "she gave the man a kiss": ["give kiss object active indefinite singular"],
    "she took off the coat": ["take off coat object active definite singular"],
    "she took the coat off .": ["take off coat object active definite singular"],
    "she had taken no men": ["take man object active other plural"],
    "decisions were not made": ["make decision object passive none plural"],
    "a decision of the men had not made it": [],
    "she took it into account": ["take account oblique into active none singular"],
    "the speech she gave .": ["give speech relative active definite singular"],
    "what care she took .": ["take care object active other singular"],
    "photos taken .": ["take photo participial passive none plural"],
    "she took a lot of care": ["take care object active other singular"],
    "a lot of decisions were made": ["make decision object passive other plural"],
    "she took a lot of it": [],
    "she took a lot .": ["take lot object active indefinite singular"],
    "the man was given a kiss": ["give kiss object passive indefinite singular"],
    "it made Her look .": [],
    "she made Her way .": ["make way object active definite singular"],
    "she got rid of it": [],
    "it was a walk": [],
    "did the man go": [],
    "she took . a walk": [],
}
DESCRIBED = "concat_ws(' ', verb, noun, relation, marker, voice, determiner, number)"


def tagged(*sentences):
    return conllu(*(" ".join(TOKENS[word] for word in sentence.split()) for sentence in sentences))


def test_english_without_features(tmp_path):
    ingest_unscored(tmp_path / "w", write(tmp_path / "a.conllu", tagged(*EXAMPLES)))
    rows = query(tmp_path / "w", f"SELECT sentence, {DESCRIBED}, origin FROM verb_noun_instances")
    assert {text: [row[1] for row in rows if row[0] == i] for i, text in enumerate(EXAMPLES, 1)} == EXAMPLES
    assert {row[2] for row in rows} == {"pattern"}


def test_a_long_sentence_loses_nothing_where_it_is_cut(tmp_path):
    # Seven tokens, so the cuts fall at every place in the clause.
    ingest_unscored(tmp_path / "w", write(tmp_path / "a.conllu", tagged("she took off a long coat . " * 2000)))
    rows = query(
        tmp_path / "w", f"SELECT verb_position, noun_position, {DESCRIBED} FROM verb_noun_instances ORDER BY 1"
    )
    assert rows == [(at + 2, at + 6, "take off coat object active indefinite singular") for at in range(0, 14_000, 7)]


def test_the_bnc(tmp_path):
    sentences = [
        "Give/give/VVB/VERB Tom/tom/NP0/SUBST a/a/AT0/ART er/er/UNC/UNC kiss/kiss/NN1-VVB/SUBST",
        "Take/take/VVB/VERB Bill/bill/NP0/SUBST",
        "will/will/VM0/VERB take/take/VVI/VERB off/off/AVP/ADV her/she/DPS/PRON coats/coat/NN2/SUBST",
        "These/these/DT0/ADJ plans/plan/NN2/SUBST have/have/VHB/VERB been/be/VBN/VERB made/make/VVN/VERB",
        "had/have/VHD/VERB two/two/CRD/ADJ goes/go/NN2/SUBST",
        "took/take/VVD/VERB Tom/tom/NP0/SUBST 's/'s/POS/UNC advice/advice/NN1/SUBST",
        "walk/walk/VVB/VERB down/down/PRP/PREP some/some/DT0/ADJ road/road/NN1/SUBST",
        "had/have/VHD/VERB a/a/AT0/ART <cat/cat/NN1/SUBST a/a/AT0/ART catch/catch/NN1/SUBST",
        "Can/can/VM0/VERB people/people/NN0/SUBST swim/swim/VVI/VERB",
    ]
    word = '<w hw="{1}" c5="{2}" pos="{3}">{0} </w>'
    body = "".join(f"<s>{''.join(word.format(*w.split('/')) for w in text.split())}</s>" for text in sentences)
    body = re.sub(r"(<w [^>]*>)<(\w+ </w>)", r"<trunc>\1\2</trunc>", body)
    document = f'<bncDoc xml:id="A00"><teiHeader/><wtext type="FICTION">{body}</wtext></bncDoc>'
    ingest_unscored(tmp_path / "w", write(tmp_path / "A00.xml", document))
    assert [
        row[0] for row in query(tmp_path / "w", f"SELECT {DESCRIBED} FROM verb_noun_instances ORDER BY sentence")
    ] == [
        "give kiss object active indefinite singular",
        "take off coat object active definite plural",
        "make plan object passive definite plural",
        "have go object active other plural",
        "take advice object active definite singular",
        "walk road oblique down active other singular",
        "have catch object active indefinite singular",
    ]
    assert query(tmp_path / "w", "SELECT noun FROM noun_counts WHERE noun IN ('tom', 'bill')") == []


@pytest.mark.parametrize(
    ("language", "folder", "least"),
    [("en", "ud-english-ewt", 0.9), ("fa", "ud-persian-perdt", 0.83), ("hu", "ud-hungarian-szeged", 0.87)],
)
@pytest.mark.usefixtures("no_scores")
def test_patterns_find_the_objects_of_a_parse(shared, tmp_path, language, folder, least):
    scores = bench["accuracy"](language, [shared / "data" / folder], tmp_path, ("parse", "tags"))
    objects = scores.filter(relation="object").row(0, named=True)
    assert objects["f1"] >= least
    assert min(objects[name] for name in ("verb", "voice", "number", "determiner")) >= 0.9


def test_eltec_has_one_take_and_its_light_verb_constructions(shared, tmp_path):
    ingest_unscored(tmp_path, sorted((shared / "data/eltec-english").glob("ENG186*")))
    assert query(tmp_path, "SELECT verb FROM pattern_counts WHERE verb LIKE '%|%' OR verb = 'taken'") == []
    best = query(tmp_path, "SELECT noun FROM verb_noun_measures WHERE verb = 'take' ORDER BY figness DESC LIMIT 5")
    assert {("care",), ("advantage",)} <= set(best)
    assert query(tmp_path, "FROM pattern_counts WHERE verb = 'take' AND voice = 'passive' AND number = 'plural'")
