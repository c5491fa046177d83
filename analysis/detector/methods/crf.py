"""FXTagger's first-order linear-chain CRF, with a label for the words in a gap."""

import base64
import random
import struct
import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np
import pycrfsuite
from pydantic import BaseModel, field_validator

from lightverb.analysis.detector.features.sources import FeatureSources, Group, all_groups_but
from lightverb.analysis.detector.methods.crf_features import TokenFeatures, WordStatistics
from lightverb.analysis.detector.methods.pairs import FOLDS, PENALTY, design_of
from lightverb.analysis.detector.methods.rules import Rules
from lightverb.analysis.detector.text.folds import by_passage
from lightverb.analysis.detector.text.sentences import Example, Lvc, Sentence, lvc_of

_TRAINING = {"c1": 0.1, "c2": 0.5, "max_iterations": 200, "delta": 1e-2, "feature.possible_transitions": True}
# Sentences without an LVC kept for each one with. The rest would cost time and recall.
_NEGATIVES = 4
_PREDICTION_LIST = 500


class CrfDetector(BaseModel):
    reads: ClassVar[tuple[Group, ...]] = all_groups_but("measures", "vectors", "wordnet", "inventory")
    method: Literal["crf"] = "crf"
    threshold: float = 0
    # CRFsuite's own model format, in Base64.
    weights: str
    rules: Rules
    statistics: WordStatistics
    prediction_list: list[str]

    @field_validator("weights")
    @classmethod
    def _is_whole(cls, weights: str) -> str:
        # CRFsuite trusts the offsets in the header, and a wrong one ends the process.
        data = base64.b64decode(weights, validate=True)
        magic, size, *offsets = struct.unpack("<4sI20x5I", data[:48].ljust(48))
        if magic != b"lCRF" or size != len(data) or not all(48 <= offset < size for offset in offsets):
            raise ValueError("the CRF is incomplete")
        return weights

    @classmethod
    def train(cls, examples: Sequence[Example], sources: FeatureSources, corpus: Sequence[Sentence]) -> "CrfDetector":
        folds = by_passage(examples, FOLDS)
        rules, statistics = Rules.learn(sources), WordStatistics.learn(examples, corpus)
        predicted = _prediction_lists(examples, folds, sources, corpus)
        features = {
            fold: TokenFeatures(held_out, rules, statistics, predicted.get(fold, ()))
            for fold, held_out in sources.held_out(examples, folds).items()
        }
        trainer = pycrfsuite.Trainer(params=_TRAINING, verbose=False)  # pyright: ignore[reportAttributeAccessIssue]
        for place in _sample(examples, sources):
            sentence, gold = examples[place]
            for view in sentence.views():
                trainer.append(features[folds[place]](view), _labels(len(sentence), gold))
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(Path(folder, "crf")))
            weights = base64.b64encode(Path(folder, "crf").read_bytes()).decode()
        return cls(weights=weights, rules=rules, statistics=statistics, prediction_list=predicted.get(None, []))

    def detect(self, sentences: Sequence[Sentence], sources: FeatureSources) -> list[list[Lvc]]:
        features = TokenFeatures(sources, self.rules, self.statistics, self.prediction_list)
        # A tagger holds its current sentence, so threads cannot share one.
        tagger = pycrfsuite.Tagger()  # pyright: ignore[reportAttributeAccessIssue]
        tagger.open_inmemory(self._bytes)
        found: list[list[Lvc]] = []
        for sentence in sentences:
            labels, lvcs = tagger.tag(features(sentence)), []
            for tokens in _spans(labels):
                lvc = lvc_of(sentence, tokens, "", min(tagger.marginal(labels[token], token) for token in tokens))
                verb, noun = sources.stem(sentence.lemmas[lvc.verb]), sentence.lemmas[lvc.noun]
                lvcs.append(
                    lvc._replace(category=sources.lists.category(verb, noun), known=sources.lists.has(verb, noun))
                )
            found.append(lvcs)
        return found

    @cached_property
    def _bytes(self) -> bytes:
        # Kept, since the tagger reads from it without holding a reference.
        return base64.b64decode(self.weights)


def _labels(length: int, gold: Sequence[Lvc]) -> list[str]:
    """One label a token cannot hold LVCs that overlap: the tighter one is kept."""
    labels = ["O"] * length
    for lvc in sorted(gold, key=lambda lvc: lvc.gap):
        span = range(lvc.tokens[0], lvc.tokens[-1] + 1)
        if all(labels[token] == "O" for token in span):
            for token in span:
                role = "verb" if token == lvc.verb else "noun" if token == lvc.noun else "other"
                edge = "S" if len(span) == 1 else "B" if token == span[0] else "E" if token == span[-1] else "I"
                labels[token] = f"{edge}-{role}" if token in lvc.tokens else f"gap-{lvc.noun > lvc.verb}"
    return labels


def _spans(labels: Sequence[str]) -> list[list[int]]:
    spans: list[list[int]] = []
    opened: list[int] = []
    for token, label in enumerate(labels):
        if label[0] in "OSB":
            opened = [token] if label[0] == "B" else []
            if label[0] == "S":
                spans.append([token])
        elif opened and label[0] == "I":
            opened.append(token)
        elif opened and label[0] == "E":
            spans.append([*opened, token])
            opened = []
    return spans


def _sample(examples: Sequence[Example], sources: FeatureSources) -> list[int]:
    """The sentences with an LVC, and others: first those that look as if they had one."""
    with_lvc = [place for place, example in enumerate(examples) if example.gold]
    others = [place for place, example in enumerate(examples) if not example.gold]
    random.Random(0).shuffle(others)
    others.sort(key=lambda place: not any(c.usual for c in sources.candidates(examples[place].sentence)))
    return sorted(with_lvc + others[: _NEGATIVES * len(with_lvc)])


def _prediction_lists(
    examples: Sequence[Example], folds: Sequence[int], sources: FeatureSources, corpus: Sequence[Sentence]
) -> dict[int | None, list[str]]:
    """The pairs that a first model most often finds in the corpus: without each fold, and (None) with all."""
    if not corpus or "prediction-list" not in sources.groups:
        return {}
    taught = sources.candidates.labelled(examples)
    unlabelled = [candidate for sentence in corpus for candidate in sources.candidates(sentence)]
    design = design_of([*taught.candidates, *unlabelled], sources)
    padding = np.zeros(len(unlabelled), bool)
    predicted: dict[int | None, list[str]] = {}
    for fold in [*sorted(set(folds)), None]:
        rows = np.array([folds[place] != fold for place in taught.examples], bool)
        weights = design.fit(np.append(taught.labels, padding), PENALTY, np.append(rows, padding))
        found = Counter(unlabelled[row].pair for row in np.flatnonzero(design.scores(weights)[len(rows) :] > -1))
        predicted[fold] = [pair for pair, _ in found.most_common(_PREDICTION_LIST)]
    return predicted
