"""Whether random CQL queries find the very same stretches as in Corpus Workbench.

python bench/cqp_agreement.py FOLDER [--queries N] [--seed N] [--treebank DIR]

FOLDER keeps the corpus of 1M tokens between runs. It exits with 1 if any query differs.
"""

import argparse
import random
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from cwb import CORPUS, Twins

from lightverb.analysis.index.subcorpus import Subcorpus, open_subcorpus
from lightverb.analysis.search.request import SearchRequest, make_search
from lightverb.warehouse.store import Warehouse

VALUES = {
    "word": [
        *("the", "of", "to", "The", "is|was|were", r"\.", ",", "good", "time", "absent"),
        *(".*ing", ".*ness", "un.*", "[A-Z].*", ".*[0-9].*", "th(e|is|at)", "a.?", ".*ly|.*ed", "[^aeiou]+", ".{12,}"),
    ],
    "lemma": ["be", "have", "take", "take|make|give", "go.*", "look", "decision|place", ".*tion"],
    "pos": ["NOUN", "DET", "VERB", "AD.", "PRON|PROPN", "PUNCT", "ADJ", "NUM"],
    "tag": ["NN.*", "VB[DN]", "IN", "JJ[RS]", "DT", "MD"],
    "deprel": ["obj", "nsubj.*", "amod|det", "root", "case"],
    "head": ["0", "2", "1."],
}
REPETITIONS = ("?", "*", "+", "{2}", "{0,3}", "{1,2}", "{2,}")

# The first token and the last, by their places in the vertical file.
Span = tuple[int, int]


def random_condition(rng: random.Random, depth: int) -> str:
    if depth and (kind := rng.choice("!&|   ")) != " ":
        first, second = random_condition(rng, depth - 1), random_condition(rng, depth - 1)
        return f"!({first})" if kind == "!" else f"({first} {kind} {second})"
    name = rng.choice(list(VALUES))
    flag = "%c" if name == "word" and rng.random() < 0.3 else ""
    return f'{name}{rng.choice(["=", "=", "=", "=", "=", "!="])}"{rng.choice(VALUES[name])}"{flag}'


def random_query(rng: random.Random, depth: int) -> tuple[str, bool]:
    """Its text, and whether it can match no token at all."""
    kind = rng.choice(["chain", "chain", "chain", "either", "repeat", "token"]) if depth else "token"
    if kind == "token":
        return f"[{random_condition(rng, 2) if rng.random() < 0.85 else ''}]", False
    (first, is_first_empty), (second, is_second_empty) = random_query(rng, depth - 1), random_query(rng, depth - 1)
    if kind == "chain":
        return f"{first} {second}", is_first_empty and is_second_empty
    if kind == "either":
        return f"({first} | {second})", is_first_empty or is_second_empty
    times = rng.choice(REPETITIONS)
    return f"({first}){times}", is_first_empty or times in ("?", "*", "{0,3}")


def file_positions(whole: Subcorpus) -> np.ndarray:
    """For each sentence, its first token's place in the vertical file."""
    text = whole.text
    in_file = pl.Series(text.document_names).str.extract(r"(\d+)$").cast(pl.Int64).to_numpy()
    order = np.lexsort([text.sentence, in_file[text.document]])
    positions = np.empty(len(order), np.int64)
    positions[order] = np.cumsum(text.length[order]) - text.length[order]
    return positions


def our_spans(whole: Subcorpus, positions: np.ndarray, request: SearchRequest) -> list[Span]:
    spans = []
    for hits in make_search(whole, request).hits():
        shift = positions[hits.in_corpus] - hits.part.starts[hits.sentence]
        spans += zip((hits.start + shift).tolist(), (hits.end - 1 + shift).tolist(), strict=True)
    return sorted(spans)


def with_our_lemmas(query: str) -> str:
    """lightverb's lemmas ignore case, and the form stands in for a missing one."""
    return re.sub(r'lemma(!?)=("[^"]*")', r'\1(lemma=\2%c | (lemma="_" & word=\2%c))', query)


def their_spans(twins: Twins, query: str, match: str) -> list[Span]:
    strategy = "standard" if match == "shortest" else "longest"
    lines = twins.cqp(f"set MatchingStrategy {strategy}; A = {with_our_lemmas(query)} within s; dump A;")
    return sorted((int(first), int(last)) for first, last, _, _ in map(str.split, lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--queries", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--treebank", type=Path, help="CoNLL-U files whose trees make a missing corpus.")
    options = parser.parse_args()
    twins, rng = Twins(options.folder.resolve(), 1), random.Random(options.seed)
    twins.build_missing(options.treebank)
    whole = open_subcorpus(Warehouse(twins.warehouse).snapshot(), CORPUS, [])
    positions, verdicts = file_positions(whole), Counter[str]()
    while verdicts.total() < options.queries:
        (query, may_be_empty), match = random_query(rng, 3), rng.choice(["shortest", "longest"])
        if may_be_empty:
            # cqp refuses these.
            continue
        theirs = their_spans(twins, query, match)
        ours = our_spans(whole, positions, SearchRequest(query=query, match=match))
        if ours == theirs:
            verdicts["have the same hits" if ours else "have no hits in either"] += 1
        else:
            verdicts["differ"] += 1
            print(f"{query} ({match}): {len(ours):,} hits, {len(theirs):,} in cqp", flush=True)
    print("; ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    sys.exit(bool(verdicts["differ"]))


if __name__ == "__main__":
    main()
