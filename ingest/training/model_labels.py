"""Joins the project's labels of verb-noun candidates with the public texts that they point into.

analysis/detector/labels/README.md describes the labels. Every place in them counts characters other than white space.
"""

import csv
import gzip
import hashlib
import re
import tarfile
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeVar
from xml.etree import ElementTree

import polars as pl

from lightverb.analysis.detector.model_file import SHIPPED
from lightverb.analysis.detector.text.sentences import Sentence, sentences_of
from lightverb.ingest.tagging.raw_text import Language
from lightverb.ingest.training.corpora import sentences_in
from lightverb.warehouse.errors import BadFile
from lightverb.warehouse.language.profile import load_profile

LABELS = SHIPPED.with_name("labels")
_ARCHIVE = ".tar.xz"
_T = TypeVar("_T")


class PairLabel(NamedTuple):
    # Tokens of the sentence.
    verb: int
    noun: int
    # LVC.full, LVC.cause, VID or none.
    category: str
    stratum: str


class LabelledSentence(NamedTuple):
    """A pair of the sentence that has no label is unlabelled, not refused."""

    source: str
    sentence: Sentence
    labels: list[PairLabel]


class _Place(NamedTuple):
    source: str
    start: int
    length: int
    hash: str


def labelled_sentences(table: Path, data: Path, language: str = "en") -> list[LabelledSentence]:
    """Sources are paths inside `data`. CoNLL-U keeps its own tags and parse, and the shipped tagger tags the rest."""
    rows: defaultdict[_Place, list[dict[str, str]]] = defaultdict(list)
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            rows[_Place(row["source"], int(row["start"]), int(row["length"]), row["hash"])].append(row)
    parsed = [place for place in rows if place.source.endswith(".conllu")]
    raw = [place for place in rows if not place.source.endswith(".conllu")]
    sentences = _parsed(parsed, data, language) | _tagged(raw, data, language)
    labelled = []
    for place, own in rows.items():
        sentence = sentences.get(place)
        if sentence is None or _hash(sentence.written) != place.hash:
            cause = f"it lacks the labelled sentence at character {place.start:,}; get the edition that was labelled"
            raise BadFile(str(data / place.source), None, cause)
        ends = _ends(sentence.written)
        labels = [_label(row, ends) for row in own]
        # A tokeniser may keep as one word what was labelled as two: decision-making.
        if apart := [label for label in labels if label.verb != label.noun]:
            labelled.append(LabelledSentence(place.source, sentence, apart))
    return labelled


def _label(row: dict[str, str], ends: Sequence[int]) -> PairLabel:
    verb, noun = (bisect_right(ends, int(row[at])) for at in ("verb_at", "noun_at"))
    return PairLabel(verb, noun, row["category"], row["stratum"])


def _parsed(places: Sequence[_Place], data: Path, language: str) -> dict[_Place, Sentence]:
    found = {}
    for source, own in _by(places, lambda place: place.source).items():
        sentences = sentences_in(language, data / source)
        starts = [0, *_ends(["".join(sentence.written) for sentence in sentences])]
        by_start = dict(zip(starts, sentences, strict=False))
        found |= {place: by_start[place.start] for place in own if place.start in by_start}
    return found


def _tagged(places: Sequence[_Place], data: Path, language: str) -> dict[_Place, Sentence]:
    of_source, texts = _by(places, lambda place: place.source), {}
    for source, words in _words(list(of_source), data):
        starts = [0, *accumulate(map(len, words))]
        for place in of_source[source]:
            first, end = (bisect_right(starts, at) - 1 for at in (place.start, place.start + place.length))
            if end > first:
                texts[place] = " ".join(words[first:end])
    if not texts:
        return {}
    tagger, passage = Language(language).tagger(), pl.col("passage")
    tokens = tagger.tokeniser.tokens(pl.Series(list(texts.values()))).with_columns(starts=passage.is_first_distinct())
    tokens = tagger.tag(tokens).with_columns(
        document=pl.Series([place.source for place in texts]).gather(tokens["passage"]),
        sentence=passage + 1,
        position=passage.cum_count().over(passage),
        head=pl.lit(None, pl.Int32),
        deprel=pl.lit(None, pl.String),
    )
    return dict(zip(texts, sentences_of(tokens, load_profile(language).words), strict=True))


def _words(sources: Sequence[str], data: Path) -> Iterator[tuple[str, list[str]]]:
    """Each source's text, divided at white space. A source is a gzipped TEI file, or a member of an archive."""
    for name, own in _by(sources, lambda source: re.split(f"(?<={re.escape(_ARCHIVE)})/", source)[0]).items():
        if not (data / name).is_file():
            raise BadFile(str(data / name), None, "there is no such file")
        if name.endswith(_ARCHIVE):
            with tarfile.open(data / name) as archive:
                for member in archive:
                    if (source := f"{name}/{member.name}") in own and (file := archive.extractfile(member)):
                        yield source, file.read().decode().split()
        else:
            elements = ElementTree.fromstring(gzip.decompress((data / name).read_bytes())).iter()
            yield name, " ".join(e.text or "" for e in elements if e.tag.endswith(("}w", "}pc"))).split()


def _by(items: Sequence[_T], key: Callable[[_T], str]) -> dict[str, list[_T]]:
    groups: defaultdict[str, list[_T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _ends(words: Sequence[str]) -> list[int]:
    return list(accumulate(len("".join(word.split())) for word in words))


def _hash(words: Sequence[str]) -> str:
    return hashlib.sha256("".join("".join(words).split()).encode()).hexdigest()[:8]
