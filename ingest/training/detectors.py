"""Rebuilds the shipped detectors: `python -m lightverb.ingest.training.detectors --help`.

analysis/detector/models/README.md says what the data folder must hold, and under which licences.
"""

import gc
import tempfile
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import polars as pl

from lightverb.analysis.detector.features.corpus_evidence import corpus_evidence
from lightverb.analysis.detector.features.evidence import Evidence
from lightverb.analysis.detector.features.noun_classes import noun_classes
from lightverb.analysis.detector.model import Model, Recipe, train, untrained_model
from lightverb.analysis.detector.model_file import SHIPPED, save_model
from lightverb.analysis.detector.text.sentences import Example, Lvc, PartlyLabelled, Sentence, folded_lemma
from lightverb.analysis.detector.text.tag_counts import TagCounts
from lightverb.ingest.jobs import ingest
from lightverb.ingest.tagging.raw_text import Language
from lightverb.ingest.training.conversions import parsemetsv_to_cupt, propbank_to_cupt
from lightverb.ingest.training.corpora import examples_in, sentences_in
from lightverb.ingest.training.model_labels import LABELS, LabelledSentence, labelled_sentences
from lightverb.ingest.training.options import check_outputs, training_parser
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.language.inventory import REFUSED, load_inventory
from lightverb.warehouse.language.profile import load_profile
from lightverb.warehouse.spaces import DEFAULT_SPACE
from lightverb.warehouse.store import Warehouse

# F1 is level from 0.4 to here, and counts gain from the precision.
_ENGLISH_THRESHOLD = 0.6
_CREDITS = {
    "en": "CC BY-SA 4.0. From UD English EWT and PropBank (CC BY-SA 4.0), ELTeC-eng (CC BY 4.0), the Open "
    "American National Corpus, State of the Union addresses, WordNet 3.0 (Copyright 2006 by Princeton University), "
    "and lightverb's model-labelled inventory and labels.",
    "fa": "CC BY-SA 4.0. From UD Persian PerDT (CC BY-SA 4.0) and lightverb's model-labelled inventory.",
    "hu": "CC BY-SA 4.0. From the labels of PARSEME's Hungarian corpus (CC BY 4.0), NYTK-NerKor (CC BY-SA 4.0) "
    "and lightverb's model-labelled inventory.",
}


def english(data: Path, wordnet: Path) -> Model:
    files = {part: data / f"lvc-gold/propbank-ewt/{part}.cupt" for part in ("train", "dev")}
    for part, path in files.items():
        if not path.exists():
            propbank_to_cupt(data / "propbank-release", data / "ud-english-ewt", part, path)
    marked, held_out = (examples_in("en", path) for path in files.values())
    partial = partly_labelled(marked, labelled_sentences(LABELS / "en.tsv", data), {s.text for s, _ in held_out})
    evidence = _evidence("en", data / "eltec-english")
    evidence.classes = {noun: " ".join(classes) for noun, classes in noun_classes(wordnet).items()}
    return train([], replace(_recipe("en"), partial=partial, evidence=evidence)).with_threshold(_ENGLISH_THRESHOLD)


def persian(data: Path, wordnet: Path) -> Model:
    sentences = sentences_in("fa", *sorted((data / "ud-persian-perdt").glob("*.conllu")))
    listed = _sure_pairs("fa").fill_null("")
    sure = set(listed.select(pl.col("particle") + pl.col("verb"), "noun", "marker").rows())
    # The relation is the label here, so the model must not lean on it.
    return train(
        [by_lvc_relation(sentence, sure) for sentence in sentences],
        replace(_recipe("fa"), without=frozenset({"lvc-relation"})),
    )


def hungarian(data: Path, wordnet: Path) -> Model:
    folder = data / "lvc-gold/parseme-hu"
    if not (folder / "train-1.0.cupt").exists():
        parsemetsv_to_cupt(folder / "train.parsemetsv", folder / "train.conllu", folder / "train-1.0.cupt")
    # The editions divide the same text differently.
    later = {sentence.text for sentence in sentences_in("hu", folder / "dev.cupt", folder / "test.cupt")}
    older = _retagged("hu", [own for own in examples_in("hu", folder / "train-1.0.cupt") if own[0].text not in later])
    newer = _retagged("hu", examples_in("hu", folder / "dev.cupt"))
    # PARSEME's text is all law, so NerKor has to show the LVCs of other text.
    general = sentences_in("hu", data / "nerkor-hungarian")
    recipe = replace(_recipe("hu"), without=frozenset({"syntax"}), corpus=general, partial=by_inventory("hu", general))
    # Edition 1.1 marks nouns such as *joggyakorlás* more often than 1.0 does, and counts double.
    return train([*older, *newer, *newer], recipe)


def by_inventory(language: str, sentences: Sequence[Sentence]) -> list[PartlyLabelled]:
    """The sentences in which a verb stands next to a noun with which it is always an LVC."""
    listed = untrained_model(language, load_profile(language)).with_pairs(_sure_pairs(language))
    found = [
        [
            Lvc(tuple(sorted((lvc.verb, lvc.noun))), lvc.verb, lvc.noun, lvc.category)
            for lvc in lvcs
            if abs(lvc.verb - lvc.noun) == 1 and (sentence.pos[lvc.verb], sentence.pos[lvc.noun]) == ("VERB", "NOUN")
        ]
        for sentence, lvcs in zip(sentences, listed.detect(sentences), strict=True)
    ]
    return [PartlyLabelled(sentence, gold, []) for sentence, gold in zip(sentences, found, strict=True) if gold]


def partly_labelled(
    marked: Iterable[Example], labelled: Iterable[LabelledSentence], held_out: set[str]
) -> list[PartlyLabelled]:
    """Each sentence once. What `marked` leaves unmarked is unlabelled, and a label overrules a mark."""
    sentences: dict[tuple[str, ...], tuple[Sentence, dict[tuple[int, int], str]]] = {}
    for sentence, gold in marked:
        # PropBank marks *get rid* too, which has no noun.
        pairs = {(lvc.verb, lvc.noun): lvc.category for lvc in gold if sentence.pos[lvc.noun] == "NOUN"}
        sentences.setdefault(tuple(sentence.written), (sentence, {}))[1].update(pairs)
    for _, sentence, labels in labelled:
        pairs = {(own.verb, own.noun): own.category for own in labels}
        sentences.setdefault(tuple(sentence.written), (sentence, {}))[1].update(pairs)
    return [
        PartlyLabelled(
            sentence,
            [Lvc(tuple(sorted(pair)), *pair, category) for pair, category in pairs.items() if category != REFUSED],
            [pair for pair, category in pairs.items() if category == REFUSED],
        )
        for sentence, pairs in sentences.values()
        if sentence.text not in held_out
    ]


def by_lvc_relation(sentence: Sentence, sure: Container[tuple[str, str, str]]) -> Example:
    """Each `compound:lvc` with its head and its own adposition; and any dependent that makes a `sure` pair.

    PerDT has other relations for many compound verbs, such as most of those with an adjective.
    """
    gold = []
    for noun, verb in enumerate(sentence.heads):
        if verb < 0:
            continue
        markers = [token for token in sentence.children(noun) if sentence.deprels[token] == "case" and token < noun]
        marker = " ".join(sentence.lemmas[token] for token in markers)
        is_sure = sentence.pos[verb] == "VERB" and (sentence.lemmas[verb], sentence.lemmas[noun], marker) in sure
        if is_sure or sentence.deprels[noun] == "compound:lvc":
            gold.append(Lvc(tuple(sorted({verb, noun, *markers})), verb, noun))
    return Example(sentence, gold)


def _sure_pairs(language: str) -> pl.DataFrame:
    return load_inventory(language).filter(pl.col("category") != REFUSED, ~pl.col("literal"))


def _retagged(language: str, examples: Sequence[Example]) -> list[Example]:
    """Their words and labels alone, with the shipped tagger's lemmas, tags and features."""
    forms = [(form, position == 0) for sentence, _ in examples for position, form in enumerate(sentence.written)]
    tagged = Language(language).tagger().tag(pl.DataFrame(forms, ["form", "starts"], orient="row"))
    words, retagged = load_profile(language).words, []
    rows = tagged.select(folded_lemma(tagged, words), pl.col("pos", "feats").fill_null("")).iter_rows()
    for sentence, gold in examples:
        lemmas, pos, feats = zip(*islice(rows, len(sentence)), strict=True)
        retagged.append(Example(replace(sentence.unparsed(), lemmas=lemmas, pos=pos, feats=feats), gold))
    return retagged


def _recipe(language: str) -> Recipe:
    return Recipe(language, load_profile(language).words, credit=_CREDITS[language])


def _evidence(language: str, *paths: Path) -> Evidence:
    with tempfile.TemporaryDirectory(prefix="lightverb-") as folder:
        warehouse = Warehouse(Path(folder))
        ingest(warehouse, "evidence", list(paths), language=language)
        return corpus_evidence(warehouse.snapshot(), "evidence", DEFAULT_SPACE)


_TRAINERS: dict[str, Callable[[Path, Path], Model]] = {"en": english, "fa": persian, "hu": hungarian}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = training_parser("Trains the detectors that ship.", SHIPPED, "FOLDER")
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("--language", nargs="+", choices=_TRAINERS, default=[*_TRAINERS])
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), metavar="FOLDER")
    given = parser.parse_args(arguments)
    check_outputs(parser, (given.output / f"{language}.lvc" for language in given.language), given.force)
    gc.set_threshold(200_000)
    for language in given.language:
        try:
            model, path = _TRAINERS[language](given.data, given.wordnet), given.output / f"{language}.lvc"
        except LightverbError as error:
            parser.exit(1, f"{error}\n")
        # These languages have taggers of their own.
        save_model(model.model_copy(update={"tagger": TagCounts()}), path)
        print(f"Trained on {model.sentences:,} sentences. Wrote {path} ({path.stat().st_size:,} bytes).")


if __name__ == "__main__":
    main()
