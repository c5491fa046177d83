"""Rebuilds the encoder's multilingual head: `python -m lightverb.ingest.training.encoder_head --help`.

analysis/detector/models/README.md says what the data folder must hold, and under which licences.
"""

import lzma
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from lightverb.analysis.detector.evaluation.scoring import Scorer
from lightverb.analysis.detector.methods.encoder.detector import EncoderDetector
from lightverb.analysis.detector.methods.encoder.head import MULTILINGUAL, Head, Multilingual, WordTagger, lessons_of
from lightverb.analysis.detector.methods.encoder.network import Lessons, fit_network
from lightverb.analysis.detector.methods.encoder.pairs import Pair, possible_pairs
from lightverb.analysis.detector.text.sentences import NO_HEAD, Example, Lvc, Sentence, lvc_of
from lightverb.ingest.training.corpora import examples_in, sentences_in
from lightverb.ingest.training.model_labels import LABELS, labelled_sentences
from lightverb.ingest.training.options import check_outputs, training_parser
from lightverb.warehouse.drafts import write_file
from lightverb.warehouse.language.inventory import REFUSED, load_inventory

_CREDIT = (
    "CC BY-SA 4.0. For the encoder XLM-RoBERTa (MIT). From the Bulgarian and Hungarian corpora of PARSEME (labels "
    "CC BY 4.0), UD Turkish BOUN, Persian PerDT and English EWT (CC BY-SA 4.0), ELTeC-eng (CC BY 4.0), the Open "
    "American National Corpus, State of the Union addresses, and lightverb's model-labelled sentences."
)
_STEPS = 800
_TAGGED_SENTENCES = 400
# In tokens. Longer sentences have a third of the labels, and would take half the time.
_LONGEST_ENGLISH = 32
_THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6)


def treebanks(data: Path) -> dict[str, list[Example]]:
    """By language, sentences with all their LVCs."""
    gold, others = data / "lvc-gold", data / "lvc-gold/other-languages"
    return {
        "bg": examples_in("bg", others / "bg-dev.cupt.gz"),
        "hu": examples_in("hu", gold / "parseme-hu/train-1.0.cupt", gold / "parseme-hu/dev.cupt"),
        "tr": _by_relation("tr", others / "tr-boun-dev.conllu.gz"),
        # Persian has several LVCs a sentence, so half is plenty.
        "fa": _by_relation("fa", data / "ud-persian-perdt")[::2],
    }


def fully_labelled(examples: Sequence[Example]) -> Lessons:
    """Each sentence as it is and, so that one head serves both, without its parse."""
    views = [Example(view, gold) for sentence, gold in examples for view in sentence.views()]
    sentences = [sentence for sentence, _ in views]
    return lessons_of(sentences, [gold for _, gold in views], possible_pairs(sentences))


def english(data: Path) -> Lessons:
    """The labelled pairs, which are hard ones, and as easy ones every third pair that the inventory does not accept."""
    inventory = load_inventory("en")
    accepted = set(inventory.filter(inventory["category"] != REFUSED)["verb", "noun"].rows())
    short = [own for own in labelled_sentences(LABELS / "en.tsv", data) if len(own.sentence) <= _LONGEST_ENGLISH]
    views = [(view, own.labels) for own in short for view in own.sentence.views()]
    sentences = [sentence for sentence, _ in views]
    labelled = {Pair(number, own.verb, own.noun) for number, (_, some) in enumerate(views) for own in some}
    unlisted = [
        Pair(number, verb, noun)
        for number, verb, noun in possible_pairs(sentences)
        if (sentences[number].lemmas[verb], sentences[number].lemmas[noun]) not in accepted
    ]
    gold = [[Lvc((), own.verb, own.noun, own.category) for own in some if own.category != REFUSED] for _, some in views]
    return lessons_of(sentences, gold, sorted({*labelled, *unlisted[::3]}))


def written(tagger: WordTagger) -> list[Example]:
    """The project's own sentences in further languages. The file says how they are marked."""
    lines = (LABELS / "multilingual.txt").read_text(encoding="utf-8").splitlines()
    marked = [line.split() for line in lines if not line.startswith(("#", "language "))]
    texts, examples = [[word.strip("[]{}") for word in words] for words in marked], []
    for words, text, guessed in zip(marked, texts, tagger.tag(texts), strict=True):
        pos = tuple({"[": "VERB", "{": "NOUN"}.get(word[0], tag) for word, tag in zip(words, guessed, strict=True))
        blank = [""] * len(text)
        sentence = Sentence("", 0, text, text, text, pos, blank, [NO_HEAD] * len(text), blank, False)
        tokens = [token for token, word in enumerate(words) if word[0] in "[{"]
        category = "LVC.cause" if any(word.startswith("[[") for word in words) else "LVC.full"
        examples.append(Example(sentence, [lvc_of(sentence, tokens, category)] if tokens else []))
    return examples


def fit_head(sources: Sequence[Lessons]) -> Head:
    """A source counts by the square root of its LVCs, so that no language drowns the others."""
    evened = [own._replace(shares=own.shares / np.sqrt(own.labels[:, 0].sum())) for own in sources]
    return Head(networks=[fit_network(Lessons(*map(np.concatenate, zip(*evened, strict=True))), _STEPS)])


def left_out_scores(examples: Mapping[str, list[Example]], lessons: Mapping[str, Lessons]) -> None:
    """Prints each language's F1 by a head that was trained without it. The threshold is chosen from these."""
    print("threshold", *_THRESHOLDS, sep="\t")
    for language, own in examples.items():
        head = fit_head([lessons[other] for other in lessons if other != language])
        found = EncoderDetector(head=head, threshold=min(_THRESHOLDS)).detect_alone([sentence for sentence, _ in own])
        kept = ([[lvc for lvc in lvcs if lvc.confidence >= least] for lvcs in found] for least in _THRESHOLDS)
        print(language, *(f"{Scorer().add(own, lvcs).overall['f1']:.3f}" for lvcs in kept), sep="\t")


def _by_relation(language: str, path: Path) -> list[Example]:
    """Persian makes the verb the head of a `compound:lvc`, and Turkish the noun."""
    examples = []
    for sentence in sentences_in(language, path):
        links = [
            (t, head) for t, head in enumerate(sentence.heads) if sentence.deprels[t] == "compound:lvc" and head >= 0
        ]
        examples.append(Example(sentence, [lvc_of(sentence, tokens, "LVC.full") for tokens in links]))
    return examples


def main(arguments: Sequence[str] | None = None) -> None:
    parser = training_parser("Trains the multilingual head that ships.", MULTILINGUAL, "FILE")
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("--leave-out", action="store_true", help="also score each language by a head without it")
    given = parser.parse_args(arguments)
    check_outputs(parser, [given.output], given.force)
    examples = treebanks(given.data)
    parsed = ([sentence for sentence, _ in own if sentence.parsed] for own in examples.values())
    tagger = WordTagger.learn([sentence for own in parsed for sentence in own[:_TAGGED_SENTENCES]])
    lessons = {language: fully_labelled(own) for language, own in examples.items()}
    lessons |= {"en": english(given.data), "others": fully_labelled(written(tagger))}
    if given.leave_out:
        left_out_scores(examples, lessons)
    shipped = Multilingual(credit=_CREDIT, head=fit_head([*lessons.values()]), tagger=tagger)
    write_file(given.output, lzma.compress(shipped.model_dump_json().encode()), given.force)
    print(f"Wrote {given.output} ({given.output.stat().st_size:,} bytes).")


if __name__ == "__main__":
    main()
