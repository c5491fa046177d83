"""The patterns that pairs are seen in, and the sentences behind them."""

import numpy as np
import polars as pl

from lightverb.analysis.index.instances import PATTERN, SEPARATOR, pos_patterns
from lightverb.analysis.index.text import has_index, open_text
from lightverb.analysis.lexicon.example_search import KEY, PAIR, SENTENCE, search_examples
from lightverb.analysis.lexicon.verb_rows import rows_of_verbs
from lightverb.analysis.measures.counting import is_stored, rows_where, select
from lightverb.analysis.words import SortedStrings
from lightverb.warehouse.language.profile import Measures
from lightverb.warehouse.snapshot import Snapshot

_STORED, _STORED_EXAMPLES = "example_array", 3
# For more, SQL's one pass over all sentences is quicker than looking each up.
_MOST_LOOKED_UP = 2000


class Examples:
    """Of some pairs. Those that lead the lexicon have theirs stored, and the others' are searched for."""

    def __init__(self, snapshot: Snapshot, corpus: str, asked: pl.DataFrame) -> None:
        self._snapshot, self._corpus = snapshot, corpus
        self._others, self._stored = asked.select(PAIR).unique(), None
        if is_stored(snapshot, corpus, _STORED):
            table = snapshot.once((_STORED, corpus), lambda: snapshot.table(corpus, _STORED))
            keys = snapshot.once((_STORED, "keys", corpus), lambda: SortedStrings(table["pair"]))
            spans = keys.spans([SEPARATOR.join(pair) for pair in self._others.iter_rows()])
            self._stored = pl.DataFrame(table.take(np.array([row for span in spans for row in range(*span)], int)))
            self._others = self._others.join(self._stored, PAIR, "anti")

    def patterns(self, measures: Measures) -> pl.DataFrame:
        """The counts by pattern, each pair's commonest first.

        `pattern_set` is null, and the row comes last, for a relation that is not counted.
        """
        columns = [*PAIR, *PATTERN, "frequency"]
        found = [] if self._stored is None else [self._stored.select(columns).unique()]
        if self._others.height or not found:
            verbs, nouns = (set(self._others[word]) for word in PAIR)
            counts = self._pattern_counts(verbs, pl.col("noun").is_in(list(nouns)))
            found.append(counts.select(columns).join(self._others, PAIR, "semi"))
        is_pos = pl.all_horizontal(pl.col(name).is_in(values) for name, values in pos_patterns(measures).items())
        in_set = pl.when(is_pos).then(pl.lit("pos")).otherwise(pl.lit("neg"))
        patterns = pl.concat(found).with_columns(
            pattern_set=pl.when(pl.col("relation").is_in(measures.relations)).then(in_set)
        )
        is_left_out = pl.col("pattern_set").is_null()
        return patterns.sort(*PAIR, is_left_out, -pl.col("frequency"), ~is_pos, *PATTERN, nulls_last=True)

    def sentences(self, patterns: pl.DataFrame, most: int) -> pl.DataFrame:
        """Up to `most` for each row of `patterns`, in their order, the best of each first."""
        asked = patterns.select(KEY).head(patterns.height if most else 0)
        found, lacking = [], asked
        if self._stored is not None and most <= _STORED_EXAMPLES:
            found.append(self._stored.filter(pl.col("place") <= most).select(*KEY, *SENTENCE, "place"))
            lacking = asked.join(self._others, PAIR, "semi")
        if lacking.height or not found:
            found.append(self._searched(lacking.unique(), most))
        ordered = pl.concat(found).sort("place")
        return asked.join(ordered, KEY, nulls_equal=True, maintain_order="left_right").drop("place")

    def _pattern_counts(self, verbs: set[str], has_noun: pl.Expr) -> pl.DataFrame:
        if len(verbs) == 1:
            return rows_of_verbs(self._snapshot, self._corpus, "pattern_counts", verbs).filter(has_noun)
        return rows_where(self._snapshot, self._corpus, "pattern_counts", pl.col("verb").is_in(list(verbs)) & has_noun)

    def _searched(self, asked: pl.DataFrame, most: int) -> pl.DataFrame:
        snapshot, corpus = self._snapshot, self._corpus
        is_whole = is_stored(snapshot, corpus, "pattern_counts")
        if is_whole and asked.height * most <= _MOST_LOOKED_UP and has_index(snapshot, corpus):
            return search_examples(open_text(snapshot, corpus), asked, most)
        asked = asked.select(pl.lit(corpus).alias("corpus"), pl.all())
        return select(snapshot, corpus, "example_sentences", {"most": most}, asked)


def pattern_name() -> pl.Expr:
    """Such as `active indefinite singular`, or `oblique into active bare singular`."""
    relation = pl.when(pl.col("relation") != "object").then("relation")
    determiner = pl.col("determiner").replace({"none": "bare", "other": "quantified"})
    return pl.concat_str(relation, "marker", "voice", determiner, "number", separator=" ", ignore_nulls=True)
