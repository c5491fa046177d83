"""What is counted: words, lemmas, forms, tags or verb-noun pairs, numbered over the whole corpus."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa

from lightverb.analysis.arrays import Coded, distinct, pc, sorted_union, summed
from lightverb.analysis.index.columns import Column
from lightverb.analysis.index.instances import SEPARATOR, instances_of
from lightverb.analysis.index.memory import kept
from lightverb.analysis.index.subcorpus import Subcorpus
from lightverb.analysis.index.text import Text, TextPart
from lightverb.analysis.words import split_word
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.language.inventory import LVC_CATEGORIES
from lightverb.warehouse.language.word_classes import UNIVERSAL_TAGS
from lightverb.warehouse.validation import choices

TokenUnit = Literal["word", "lemma", "form", "pos", "xpos", "deprel"]
Unit = Literal[TokenUnit, "pair", "lvc", "detected"]
UNIT_HELP = (
    "What is counted. A word is lemma_POS; an lvc is a pair with a basic verb, in pattern set pos; "
    "detected are the LVCs that the detector found, less the idiom-like ones."
)

# Some occurrences: the number of each one's item, and that of its document.
Occurrences = tuple[np.ndarray, np.ndarray]
_DOCUMENT_BITS = 31


@dataclass(frozen=True)
class Items:
    """The values of a unit in code point order, so that ties between numbers fall by word. The last is null."""

    unit: Unit
    values: pa.Array
    # For each part, the number of each of its codes.
    numbers: Sequence[np.ndarray]

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + sum(numbers.nbytes for numbers in self.numbers)

    def __len__(self) -> int:
        return len(self.values)

    def of_tokens(self, part: TextPart, tokens: np.ndarray) -> np.ndarray:
        return self.numbers[part.number].take(part.column(self.unit).codes_at(tokens))


def items_of(text: Text, unit: Unit) -> Items:
    def load() -> Items:
        return Items(unit, *sorted_union([_column(text, part, unit).values for part in text.parts()]))

    return kept((text.key, "items", unit), load)


def occurrences(subcorpus: Subcorpus, items: Items, of_sentence: np.ndarray | None = None) -> Iterator[Occurrences]:
    """A part's at a time. `of_sentence` has a number for each sentence, to give in place of its document's."""
    text = subcorpus.text
    of_sentence = text.document if of_sentence is None else of_sentence
    for part in subcorpus.parts():
        numbers = items.numbers[part.number].take(_codes(subcorpus, part, items.unit))
        if is_pair(items.unit):
            found = instances_of(text, part, items.unit == "detected")
            sentences = found.sentences(_counted(subcorpus, part, items.unit))
            yield numbers, of_sentence[part.sentences][sentences]
        else:
            lengths = np.diff(part.starts) * subcorpus.has[part.sentences]
            yield numbers, of_sentence[part.sentences].repeat(lengths)


def frequencies_of(subcorpus: Subcorpus, items: Items) -> np.ndarray:
    def load() -> np.ndarray:
        counts = np.zeros(len(items), np.int64)
        for part in subcorpus.parts():
            numbers = items.numbers[part.number]
            if subcorpus.is_whole and not is_pair(items.unit):
                counts[numbers] += part.column(items.unit).frequencies
            else:
                counts[numbers] += np.bincount(_codes(subcorpus, part, items.unit), minlength=len(numbers))
        return counts

    return kept((subcorpus.text.key, "frequencies", subcorpus.where, items.unit), load)


def by_document(text: Text, found: Iterable[Occurrences]) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Items, documents and counts, with each item and document once, even where the document spans parts."""
    held_cells, held_counts = [], []
    for numbers, documents in found:
        cells, counts = distinct((numbers.astype(np.int64) << _DOCUMENT_BITS) | documents)
        is_split = text.is_split.take(cells & (2**_DOCUMENT_BITS - 1))
        if is_split.any():
            held_cells.append(cells[is_split])
            held_counts.append(counts[is_split])
            cells, counts = cells[~is_split], counts[~is_split]
        yield cells >> _DOCUMENT_BITS, cells & (2**_DOCUMENT_BITS - 1), counts
    cells, counts = summed(held_cells, held_counts)
    yield cells >> _DOCUMENT_BITS, cells & (2**_DOCUMENT_BITS - 1), counts


def tally(text: Text, size: int, found: Iterable[Occurrences]) -> tuple[np.ndarray, np.ndarray]:
    """Each item's frequency and documents."""
    frequency, documents = np.zeros((2, size), np.int64)
    for numbers, _, counts in by_document(text, found):
        np.add.at(frequency, numbers, counts)
        np.add.at(documents, numbers, 1)
    return frequency, documents


def tally_of(subcorpus: Subcorpus, items: Items) -> np.ndarray:
    """Two rows: the `tally` of a whole subcorpus."""
    key = subcorpus.text.key, "tally", subcorpus.where, items.unit
    return kept(key, lambda: np.stack(tally(subcorpus.text, len(items), occurrences(subcorpus, items))))


def is_pair(unit: Unit) -> bool:
    return unit in ("pair", "lvc", "detected")


def item_columns(unit: Unit, values: pa.Array) -> dict[str, pa.Array]:
    values = values.cast(pa.string())
    if not is_pair(unit):
        return {"item": values}
    both = pc.split_pattern(values, SEPARATOR, max_splits=1)
    halves = {"verb": pc.list_element(both, 0), "noun": pc.list_element(both, 1)}
    return {"item": pc.replace_substring(values, SEPARATOR, " ")} | halves


def having_pos(unit: Unit, values: pa.Array, typed: Sequence[str]) -> np.ndarray:
    """A flag for each value that is not null and, if any tags are `typed`, has one of them."""
    if typed and unit != "word":
        raise LightverbError(f"pos chooses among words, and the unit is {unit}. Leave out one of them.")
    flags = values.is_valid().to_numpy(zero_copy_only=False)
    tags = [split_word(f"x_{tag}")[1] for tag in typed]
    if None in tags:
        wrong = typed[tags.index(None)]
        raise LightverbError(f"{wrong!r} is no part of speech. {choices(wrong.upper(), UNIVERSAL_TAGS)}")
    endings = [pc.ends_with(values, f"_{tag}").fill_null(False).to_numpy(zero_copy_only=False) for tag in set(tags)]
    return flags & np.any(endings, axis=0) if typed else flags


def _column(text: Text, part: TextPart, unit: Unit) -> Coded | Column:
    return instances_of(text, part, unit == "detected").pairs if is_pair(unit) else part.column(unit)


def _codes(subcorpus: Subcorpus, part: TextPart, unit: Unit) -> np.ndarray:
    codes = _column(subcorpus.text, part, unit).codes
    return codes[_counted(subcorpus, part, unit)] if is_pair(unit) else subcorpus.only(part, codes)


def _counted(subcorpus: Subcorpus, part: TextPart, unit: Unit) -> np.ndarray:
    found, measures = instances_of(subcorpus.text, part, unit == "detected"), subcorpus.text.profile.measures
    wanted = {"category": LVC_CATEGORIES} if unit == "detected" else {"relation": measures.relations}
    light = {"verb": measures.basic_verbs, "pattern_set": ["pos"]} if unit == "lvc" else {}
    rows = found.rows_having({**wanted, **light})
    return rows.compress(subcorpus.has[part.sentences][found.sentences(rows)])
