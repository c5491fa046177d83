"""The options that the detector's commands share, and what they open."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from lightverb.cli.options import open_snapshot, open_warehouse, read_settings, text
from lightverb.cli.output import say
from lightverb.warehouse.errors import LightverbError

if TYPE_CHECKING:
    from lightverb.analysis.detector.model import Recipe
    from lightverb.ingest.detection.labelled import Labelled
    from lightverb.warehouse.language.profile import Words
    from lightverb.warehouse.read_options import ReadOptions

Name = TypeVar("Name", bound=str)


FilesArgument = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Labelled .cupt files, or folders of them.")
]
ModelOption = Annotated[
    Path | None, text("A trained model's file, encoder or list; else the one that ships.", "MODEL", "--model")
]
ThresholdOption = Annotated[
    float | None, text("The least confidence to mark; else the model's own.", "0..1", "--threshold")
]
LanguageOption = Annotated[str, text("en, hu, fa or another code.", "CODE", "--language")]
MethodOption = Annotated[str | None, text("The method of detection; else the default.", "NAME", "--method")]
WithoutOption = Annotated[list[str] | None, text("Switch a feature group off. Repeatable.", "GROUP", "--without")]
EvidenceOption = Annotated[str | None, text("A corpus whose measures and vectors are evidence.", "NAME", "--corpus")]
WordnetOption = Annotated[Path | None, text("WordNet's dict folder, for classes of nouns.", "DIR", "--wordnet")]
ExcludeOption = Annotated[
    list[Path] | None, text("Leave out the sentences of this file. Repeatable.", "FILE", "--exclude")
]


def one_of(option: str, given: str, known: Sequence[Name]) -> Name:
    from lightverb.warehouse.validation import choices

    key = given.strip().lower().replace("_", "-")
    by_key = {name.lower().replace("_", "-"): name for name in known}
    if key not in by_key:
        raise LightverbError(f"{option} has no {key!r}. {choices(key, known)}")
    return by_key[key]


def chosen(option: str, given: Sequence[str] | None, known: Sequence[Name]) -> list[Name]:
    """The `known` names that were given, repeated or with commas between."""
    return list(dict.fromkeys(one_of(option, part, known) for value in given or () for part in value.split(",")))


def make_recipe(
    language: str,
    method: str | None,
    without: list[str] | None,
    *,
    corpus: str | None,
    space: str | None,
    wordnet: Path | None,
    snapshot: str | None,
    warehouse: Path | None,
    config: Path | None,
    needs_text: bool = False,
) -> Recipe:
    from lightverb.analysis.detector.features.corpus_evidence import corpus_evidence, corpus_sample
    from lightverb.analysis.detector.features.evidence import Evidence
    from lightverb.analysis.detector.features.noun_classes import noun_classes
    from lightverb.analysis.detector.features.sources import GROUPS
    from lightverb.analysis.detector.methods.table import DEFAULT_METHOD, METHODS
    from lightverb.analysis.detector.model import Recipe
    from lightverb.warehouse.language.profile import language_code, load_profile, own_profile
    from lightverb.warehouse.spaces import DEFAULT_SPACE

    method = one_of("--method", method or DEFAULT_METHOD, list(METHODS))
    groups = frozenset(chosen("--without", without, GROUPS))
    profiles = read_settings(config, open_warehouse(warehouse)).profiles
    language = language_code(language, profiles)
    profile, evidence, sample = load_profile(language, own_profile(language, profiles)), Evidence(), []
    words = profile.words
    if corpus:
        opened = open_snapshot(warehouse, snapshot)
        found = opened.corpus(corpus)
        if found.language != language:
            raise LightverbError(f"The corpus {corpus!r} is {found.language!r}, not {language!r}.")
        words, evidence = found.profile.words, corpus_evidence(opened, corpus, space or DEFAULT_SPACE)
        sample = corpus_sample(opened, corpus) if needs_text or "prediction-list" in METHODS[method].reads else []
    elif space or snapshot:
        raise LightverbError("--space and --snapshot choose within a corpus. Name it with --corpus.")
    if wordnet:
        evidence.classes = {noun: " ".join(classes) for noun, classes in noun_classes(wordnet).items()}
    return Recipe(language, words, method, groups, evidence, sample, profile=profile)


def open_labelled(
    files: Sequence[Path], words: Words, options: ReadOptions, exclude: Sequence[Path] | None
) -> Labelled:
    from lightverb.ingest.detection.labelled import read_labelled, read_sentences

    labelled = read_labelled(files, words, options)
    if labelled.unannotated:
        say(f"Left out {labelled.unannotated:,} sentences that are not annotated (_). Mark one with no LVC by *.")
    if exclude:
        labelled.exclude(read_sentences(exclude, words, options))
        say(f"Left out {labelled.excluded:,} sentences that are also in {', '.join(map(str, exclude))}.")
    return labelled
