"""Reads the public corpora that the shipped models learn from."""

from pathlib import Path

from lightverb.analysis.detector.text.sentences import Example, Sentence
from lightverb.ingest.detection.labelled import read_labelled, read_sentences
from lightverb.warehouse.language.profile import load_profile
from lightverb.warehouse.read_options import ReadOptions


def examples_in(language: str, *paths: Path) -> list[Example]:
    return read_labelled(paths, load_profile(language).words, ReadOptions()).examples


def sentences_in(language: str, *paths: Path) -> list[Sentence]:
    return read_sentences(paths, load_profile(language).words, ReadOptions())
