"""A trained detector: one interface to every method, holding all that a tag depends on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import accumulate
from operator import or_
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
import polars as pl
import pyarrow as pa
from pydantic import AliasChoices, BaseModel, Field

from lightverb.analysis.arrays import ranges
from lightverb.analysis.detector.features.evidence import Evidence
from lightverb.analysis.detector.features.lists import LvcLists
from lightverb.analysis.detector.features.sources import GROUPS, FeatureSources, Group
from lightverb.analysis.detector.methods.encoder.detector import EncoderDetector
from lightverb.analysis.detector.methods.joint.detector import JointDetector
from lightverb.analysis.detector.methods.joint.known_pairs import known_pairs
from lightverb.analysis.detector.methods.table import DEFAULT_METHOD, METHODS, Method
from lightverb.analysis.detector.text.columns import Columns
from lightverb.analysis.detector.text.lemmas import Lemmatiser, stemmer
from lightverb.analysis.detector.text.sentences import (
    NO_HEAD,
    Example,
    Lvc,
    PartlyLabelled,
    Sentence,
    blocks_of,
    sentences_of,
    tokens_at,
)
from lightverb.analysis.detector.text.tag_counts import TagCounts
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.language.inventory import load_inventory
from lightverb.warehouse.language.profile import Morphology, Profile, Words, load_profile

if TYPE_CHECKING:
    StoredMethod = Method
else:
    StoredMethod = Annotated[reduce(or_, METHODS.values()), Field(discriminator="method")]
# Raise it when features change, since weights mean nothing with other features.
FORMAT = 1
# Tokens held as Python objects at a time.
_BLOCK = 50_000


@dataclass(frozen=True)
class Recipe:
    """All that training takes besides the examples."""

    language: str
    words: Words = field(default_factory=Words)
    method: str = DEFAULT_METHOD
    without: frozenset[Group] = frozenset()
    evidence: Evidence = field(default_factory=Evidence)
    # Unlabelled text, for the CRF's frequencies and prediction list.
    corpus: Sequence[Sentence] = ()
    credit: str = ""
    # Off, a model is quicker to train, and fit only for text that has tags and lemmas.
    for_any_text: bool = True
    # By default the built-in one.
    profile: Profile | None = None
    # Beside the examples, for the methods that can learn from them.
    partial: Sequence[PartlyLabelled] = ()


class Model(BaseModel):
    format: Literal[1]
    language: str
    # How lemmas were folded in training, and so must be in detection.
    words: Words
    # Files of the first release lack it, and go by the built-in profile.
    morphology: Morphology | None = None
    without: list[Group] = []
    credit: str = ""
    sentences: int = 0
    # Each training LVC's sorted lemmas, which tell seen from unseen in evaluation.
    seen: list[tuple[str, ...]] = []
    lemmatiser: Lemmatiser = Field(default_factory=Lemmatiser)
    tagger: TagCounts = Field(default_factory=TagCounts)
    lists: LvcLists = Field(default_factory=LvcLists, validation_alias=AliasChoices("lists", "lexicon"))
    evidence: Evidence = Field(default_factory=Evidence)
    detector: StoredMethod

    def detect(self, sentences: Sequence[Sentence]) -> list[list[Lvc]]:
        """Each sentence's LVCs, whatever other sentences come with it."""
        prepared = [_prepare(sentence, self.lemmatiser, self.without) for sentence in sentences]
        found = self.detector.detect(prepared, self._sources)
        return [[lvc for lvc in lvcs if lvc.confidence >= self.detector.threshold] for lvcs in found]

    def detect_in(self, tokens: pa.Table) -> Iterator[tuple[int, Sentence, list[Lvc]]]:
        """The sentences of a table of tokens that have LVCs, each after its first row."""
        if not isinstance(self.detector, JointDetector):
            yield from self._detect_by_sentence(tokens)
            return
        text = Columns.of_tokens(tokens, self.words, self.lemmatiser)
        if "syntax" in self.without:
            text = replace(text, local_heads=np.full(len(text), NO_HEAD))
        elif "lvc-relation" in self.without:
            text = replace(text, deprels=text.deprels.mapped(_without_lvc))
        as_given: dict[int, Sentence] = {}

        def sentences_at(places: list[int]) -> list[Sentence]:
            rows = ranges(text.starts[:-1][places], text.starts[1:][places])
            as_given.update(zip(places, sentences_of(tokens_at(tokens, rows), self.words), strict=True))
            return [_prepare(sentence, self.lemmatiser, self.without) for sentence in as_given.values()]

        scored = self.detector.score_columns(text, sentences_at, self._sources, self.detector.threshold)
        for place, own in scored.items():
            yield int(text.starts[place]), as_given[place], self.detector.choose(own, self._sources)

    def _detect_by_sentence(self, tokens: pa.Table) -> Iterator[tuple[int, Sentence, list[Lvc]]]:
        for start, block in blocks_of(tokens, _BLOCK):
            sentences = sentences_of(tokens_at(block, np.arange(len(block))), self.words)
            firsts = accumulate(map(len, sentences), initial=start)
            yield from (found for found in zip(firsts, sentences, self.detect(sentences), strict=False) if found[2])

    def with_threshold(self, threshold: float | None) -> "Model":
        """None keeps the model's own."""
        if threshold is None:
            return self
        if not 0 <= threshold <= 1:
            raise LightverbError(f"The threshold is a confidence from 0 to 1, not {threshold}.")
        return self.model_copy(update={"detector": self.detector.model_copy(update={"threshold": threshold})})

    def with_pairs(self, pairs: pl.DataFrame) -> "Model":
        """`pairs` has the columns of an inventory. Its accepted and refused pairs overrule the model."""
        detector = self._joint("take a list of pairs")
        sources = replace(self._sources, syntax=load_profile(self.language).syntax)
        return self.model_copy(update={"detector": detector.with_pairs(known_pairs(pairs, sources))})

    def with_examples(self, examples: Sequence[Example], credit: str = "") -> "Model":
        """Trained further on `examples`, without the data that made it."""
        detector = self._joint("be trained further")
        examples = [Example(_prepare(sentence, self.lemmatiser, self.without), gold) for sentence, gold in examples]
        lists = self.lists.plus(LvcLists.learn(examples, self._sources.stem))
        changed = {
            "credit": " ".join(filter(None, (self.credit, credit))),
            "sentences": self.sentences + len(examples),
            "seen": sorted({*self.seen, *(lvc.lemmas(sentence) for sentence, gold in examples for lvc in gold)}),
            "lists": lists,
            "detector": detector.with_examples(examples, replace(self._sources, lists=lists)),
        }
        return Model.model_construct(**{name: getattr(self, name) for name in Model.model_fields} | changed)

    def _joint(self, wish: str) -> JointDetector:
        if not isinstance(self.detector, JointDetector):
            raise LightverbError(f"Only a model of the method joint can {wish}; this one is {self.detector.method}.")
        return self.detector

    def facts(self) -> dict[str, str | float]:
        return {
            "language": self.language,
            "method": self.detector.method,
            "threshold": self.detector.threshold,
            "without": ", ".join(self.without),
            "training sentences": self.sentences,
            "training LVCs": self.lists.pairs.total() + self.lists.compounds.total(),
            "commonest verbs": ", ".join(verb for verb, _ in self.lists.verbs.most_common(10)),
            "pairs with measures": len(self.evidence.measures),
            "nouns with vectors": len(self.evidence.vectors),
            "nouns with WordNet classes": len(self.evidence.classes),
            "credit": self.credit,
        } | (self.detector.facts() if isinstance(self.detector, EncoderDetector) else {})

    @cached_property
    def _sources(self) -> FeatureSources:
        morphology = self.morphology or load_profile(self.language).morphology
        return FeatureSources(morphology, self.lists, self.evidence, frozenset(GROUPS) - {*self.without})


def train(examples: Sequence[Example], recipe: Recipe) -> Model:
    everything = [*examples, *(Example(sentence, gold) for sentence, gold, _ in recipe.partial)]
    if not any(example.gold for example in everything):
        raise LightverbError("The training data marks no LVC; its PARSEME:MWE column needs codes such as 1:LVC.full.")
    without: list[Group] = sorted(recipe.without)
    text = [*(example.sentence for example in everything), *recipe.corpus]
    lemmatiser = Lemmatiser.learn(text) if recipe.for_any_text else Lemmatiser()
    everything = [Example(_prepare(sentence, lemmatiser, without), gold) for sentence, gold in everything]
    profile = recipe.profile or load_profile(recipe.language)
    stem, method = stemmer(profile.morphology), METHODS[recipe.method]
    sentences, lists = [example.sentence for example in everything], LvcLists.learn(everything, stem)
    evidence = recipe.evidence.for_training(sentences, lists.verbs if "measures" in method.reads else (), stem)
    if "vectors" not in method.reads:
        evidence = Evidence(as_verb=evidence.as_verb)
    sources = FeatureSources(
        *(profile.morphology, lists, evidence, frozenset(GROUPS) - recipe.without),
        syntax=profile.syntax,
        inventory=load_inventory(recipe.language),
        partial=[own._replace(sentence=s) for own, s in zip(recipe.partial, sentences[len(examples) :], strict=True)],
    )
    corpus = [_prepare(sentence, lemmatiser, without) for sentence in recipe.corpus]
    return Model(
        format=FORMAT,
        language=recipe.language,
        words=recipe.words,
        morphology=profile.morphology,
        without=without,
        credit=recipe.credit,
        sentences=len(everything),
        seen=sorted({lvc.lemmas(sentence) for sentence, gold in everything for lvc in gold}),
        lemmatiser=lemmatiser,
        tagger=TagCounts.learn(sentences) if recipe.for_any_text else TagCounts(),
        lists=lists,
        evidence=evidence,
        detector=method.train(everything[: len(examples)], sources, corpus),
    )


def untrained_model(language: str, profile: Profile) -> Model:
    """Finds nothing until `with_pairs` gives it a list."""
    return Model(
        format=FORMAT,
        language=language,
        words=profile.words,
        morphology=profile.morphology,
        detector=JointDetector(quantity_nouns=profile.syntax.quantity_nouns),
    )


def _prepare(sentence: Sentence, lemmatiser: Lemmatiser, without: Sequence[Group]) -> Sentence:
    sentence = lemmatiser.complete(sentence)
    if "syntax" in without:
        return sentence.unparsed()
    return replace(sentence, deprels=[*map(_without_lvc, sentence.deprels)]) if "lvc-relation" in without else sentence


def _without_lvc(deprel: str) -> str:
    # A bare `compound` would give the answer away as surely as `compound:lvc`.
    return "obj" if deprel == "compound:lvc" else deprel.removesuffix(":lvc")
