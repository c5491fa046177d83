import random
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import scipy.sparse
from labelled import CAUSATIVE, EVENTS, INTO_ACCOUNT, THINGS, corpus, examples, found, phrase, recipe, table, trained

from lightverb.analysis.detector.features.evidence import Evidence, reduce_vectors
from lightverb.analysis.detector.features.noun_classes import noun_classes
from lightverb.analysis.detector.features.sources import GROUPS
from lightverb.analysis.detector.mentions import find_mentions
from lightverb.analysis.detector.methods.crf_features import TokenFeatures
from lightverb.analysis.detector.methods.pair_features import WordScorer, word_features
from lightverb.analysis.detector.methods.table import BUILT_IN_METHODS, METHODS
from lightverb.analysis.detector.model import Recipe, train
from lightverb.analysis.detector.text.lemmas import Lemmatiser, stemmer
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.language.profile import load_profile


def mentions(model, *sentences, columns=("positions", "type")):
    return pl.DataFrame(find_mentions(table(*sentences), model)).select(columns).rows()


@pytest.mark.parametrize("method", BUILT_IN_METHODS)
def test_every_method_tells_an_lvc_from_its_literal_twins(method):
    sentences = [phrase("verbal", *pair) for pair in (("make", "decision"), ("make", "cake"), ("see", "cake"))]
    assert found(trained(method), *sentences) == [[(2, 4)], [], []]
    assert mentions(trained(method), CAUSATIVE, columns=["category"]) == [("LVC.cause",)] * (method != "rules")


@pytest.mark.parametrize("method", BUILT_IN_METHODS)
def test_only_the_dictionary_misses_an_unseen_pair(method):
    assert found(trained(method), phrase("verbal", "make", "concession")) == [[(2, 4)] * (method != "dictionary")]


@pytest.mark.parametrize("parsed", [True, False])
def test_each_type_is_found_with_and_without_a_parse(parsed):
    expected = {"verbal": [2, 4], "passive": [2, 4], "split": [2, 4], "participial": [2, 3]}
    tokens = table(*(phrase(shape, "make", "decision") for shape in expected))
    if not parsed:
        tokens = tokens.with_columns(head=pl.lit(None, pl.Int32), deprel=pl.lit(None, pl.String))
    rows = find_mentions(tokens, trained()).to_pylist()
    assert {row["type"]: row["positions"] for row in rows} == expected
    assert all(0.5 < row["confidence"] <= 1 for row in rows)


def test_overlapping_three_word_and_nominal_lvcs():
    both = mentions(trained(), phrase("overlapping", "make", "decision"), columns=["positions", "overlapping"])
    assert both == [([2, 3], True), ([2, 5], True)]
    assert mentions(trained(), INTO_ACCOUNT) == [([1, 3, 4], "split")]
    makers = [f"{noun}/{noun}/NOUN/2/compound makers/maker/NOUN/0/root" for noun in ("decision", "cake")]
    assert mentions(trained(), *makers) == [([1, 2], "nominal")]


def test_a_hyphen_can_belong_to_an_lvc():
    taught = "give/give/NOUN/3/compound/1:LVC.full -/-/PUNCT/3/punct/1 take/take/NOUN/4/obj/1 do/do/VERB/0/root/1"
    assert found(train(examples(*[taught] * 9), Recipe("xx")), taught) == [[(1, 2, 3, 4)]]


def test_one_word_lvcs_generalise_to_a_new_compound():
    nouns = ["döntés", "határozat", "ítélet", "intézkedés", "végzés"]
    taught = [f"{noun}t/{noun}/NOUN/2/obj/1:LVC.full hoz/hoz/VERB/0/root/1" for noun in nouns]
    taught += [f"a/a/DET/2/det {noun}hozatal/{noun}hozatal/NOUN/0/root/1:LVC.full" for noun in nouns[:4]]
    model = train(examples(*taught * 4), recipe("hu"))
    new = "a/a/DET/2/det végzéshozatal/végzéshozatal/NOUN/0/root"
    assert mentions(model, new, "a/a/DET/2/det végzés/végzés/NOUN/0/root") == [([2], "nominal")]


@pytest.mark.parametrize("method", BUILT_IN_METHODS)
def test_a_tag_depends_on_neither_gold_nor_other_sentences(method):
    sentences = corpus(1, 40)
    columns = ("positions", "confidence")
    together = mentions(trained(method), *sentences, columns=columns)
    assert together == [row for sentence in sentences for row in mentions(trained(method), sentence, columns=columns)]
    blind = pl.DataFrame(find_mentions(table(*sentences).drop("mwe"), trained(method)))
    assert together == blind.select(columns).rows() != []


@pytest.mark.parametrize("method", ["pairs", "joint"])
def test_vectors_decide_an_unseen_noun_that_nothing_else_does(method):
    lemmas = [*EVENTS, "stroll", *THINGS, "scroll"]
    cells = np.random.default_rng(0).random((16, 20)) + 5 * np.kron(np.eye(2), np.ones((8, 10)))
    evidence = Evidence(vectors=reduce_vectors(lemmas, scipy.sparse.csr_array(cells)))
    without = frozenset({"suffix", "morphology", "rules", "inventory"})
    model = train(examples(*corpus(0)), recipe(method=method, evidence=evidence, without=without))
    assert found(model, phrase("verbal", "take", "stroll"), phrase("verbal", "take", "scroll")) == [[(2, 4)], []]
    scorer, weights = WordScorer(model.detector.word_weights, model._sources), model.detector.word_weights
    pairs = [("take", "stroll"), ("make", "cake"), ("fly", "kite"), ("make", "stroll")]
    for pair, score in zip(pairs, scorer.scores(pairs), strict=True):
        named = word_features(*pair, model._sources)
        assert score == pytest.approx(sum(weights.get(name, 0) * named[name] for name in named))


def test_each_of_the_crfs_groups_can_be_switched_off():
    model = trained("crf")
    sentence = examples(phrase("verbal", "make", "decision") + " Ann/Ann/PROPN/2/obl")[0].sentence

    def features(groups):
        sources = replace(model._sources, groups=frozenset(groups))
        own = TokenFeatures(sources, model.detector.rules, model.detector.statistics, ["make\tdecision"])
        return {name for token in own(sentence) for name in token}

    for group in {*METHODS["crf"].reads} - {"lvc-relation"}:
        assert features({*GROUPS} - {group}) < features(GROUPS), group


def test_the_prediction_list_comes_from_the_corpus():
    unlabelled = examples(*(phrase("verbal", "make", noun) for noun in ("concession", "cake")))
    with_text = Recipe("en", method="crf", corpus=[example.sentence for example in unlabelled])
    assert train(examples(*corpus(0, 90)), with_text).detector.prediction_list == ["make\tconcession"]


def test_the_lvc_relation_can_be_hidden():
    rng = random.Random(0)

    def sentence(is_lvc):
        noun, labels = f"n{rng.randrange(9)}", ("compound:lvc/1:LVC.full", "1") if is_lvc else ("obj", "*")
        return f"{noun}/{noun}/NOUN/2/{labels[0]} kard/kard/VERB/0/root/{labels[1]}"

    taught = examples(*(sentence(rng.random() < 0.5) for _ in range(80)))
    twins = ["n/n/NOUN/2/compound:lvc kard/kard/VERB/0/root", "n/n/NOUN/2/obj kard/kard/VERB/0/root"]
    assert found(train(taught, Recipe("xx")), *twins) == [[(1, 2)], []]
    blind = train(taught, Recipe("xx", without=frozenset({"lvc-relation"})))
    first, second = (mentions(blind, twin, columns=["confidence"]) for twin in twins)
    assert first == second


@pytest.mark.parametrize("method", BUILT_IN_METHODS)
@pytest.mark.parametrize("only", [phrase("verbal", "make", "decision"), "a/_/DET döntéshozó/_/NOUN/_/_/1:LVC.full"])
def test_one_example_is_enough_to_train(method, only):
    model = train(examples(only), recipe(method=method))
    assert found(model, "a/a/DET") == [[]]
    assert model.detect([]) == []


def test_training_needs_an_lvc():
    with pytest.raises(LightverbError, match="marks no LVC"):
        train(examples("kick/kick/VERB/0/root/1:VID bucket/bucket/NOUN/1/obj/1"), Recipe("en"))


def test_missing_lemmas_are_guessed():
    taught = examples("took/take/VERB walks/walk/NOUN cities/city/NOUN cats/cat/NOUN dogs/dog/NOUN glass/glass/NOUN")
    lemmatiser = Lemmatiser.learn(example.sentence for example in taught)
    words = [("took", "VERB"), ("parties", "NOUN"), ("looks", "NOUN"), ("class", "NOUN"), ("glass", "NOUN")]
    assert [lemmatiser.lemma(*word) for word in words] == ["take", "party", "look", "class", "glass"]
    assert found(trained(), "We/_/PRON made/_/VERB a/_/DET decision/_/NOUN") == [[(2, 4)]]


@pytest.mark.parametrize(
    "words", ["hoz hozhat meghozatal hozott hozó meg+hoz", "vesz vehet vétel vett", "gyakorol gyakorlás gyakorolható"]
)
def test_a_hungarian_verb_shares_a_stem_with_what_is_made_from_it(words):
    assert len(set(map(stemmer(load_profile("hu").morphology), words.split()))) == 1


def test_wordnet_classes(tmp_path):
    synsets = [
        "  1 licence",
        "060 03 n 01 entity 0 000 | top",
        "120 04 n 01 act 0 001 @ 060 n 0000 | doing",
        "180 04 n 02 stroll 0 saunter 0 002 @ 120 n 0000 + 9 v 0101 |",
    ]
    for pos in ("verb", "noun"):
        (tmp_path / f"data.{pos}").write_text("".join(line.ljust(59) + "\n" for line in synsets))
        (tmp_path / f"index.{pos}").write_text("  1 licence\nsaunter n 1 1 @ 1 0 180\nstroll n 1 2 @ + 1 0 180\n")
    classes = noun_classes(tmp_path)
    assert classes["stroll"] == ("first:04", "deverbal:first", "any:04", "deverbal:04", "under:120", "under:180")
    assert "deverbal:no" in classes["saunter"]
    (tmp_path / "index.noun").write_text("stroll n\n")
    with pytest.raises(LightverbError, match=r"index\.noun.*stroll"):
        noun_classes(tmp_path)


def test_dense_vectors_reduce_as_sparse_ones_do():
    cells = np.random.default_rng(0).normal(size=(7, 5)).astype(np.float32)
    assert reduce_vectors(EVENTS, cells) == reduce_vectors(EVENTS, scipy.sparse.csr_array(cells)) != {}
