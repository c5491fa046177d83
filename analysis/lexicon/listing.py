"""Which frames the lexicon lists, in what order, and the columns of each."""

from functools import partial
from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import Field

from lightverb.analysis.answer import Wording
from lightverb.analysis.explore.ranking import MIN_FREQUENCY
from lightverb.analysis.lexicon.scores import MEASURES, AllScores, Measure, with_all_scores
from lightverb.analysis.lexicon.verbs import as_spelled
from lightverb.analysis.measures.frames import FRAME_SCORES, Frame
from lightverb.analysis.measures.ranks import above_floors
from lightverb.analysis.measures.scored_pairs import papers_scores
from lightverb.analysis.measures.typed_pairs import AskedPairs, noun_row, verb_row
from lightverb.analysis.measures.verdicts import open_verdicts
from lightverb.analysis.pairs import Pairs, rows_among, words_in
from lightverb.warehouse.language.inventory import REFUSED
from lightverb.warehouse.snapshot import Snapshot

OF_PAIR = ("pmi", "pmi_lvc", "figness", "accept_lvc", "accept_lvc_bare", "lvc_sim", "borrowed_from")

_KEPT = 8
_ENTRIES = pl.Schema(
    {"verb": pl.String, "noun": pl.String, "marker": pl.String, "verb_row": pl.Int64, "noun_row": pl.Int64}
    | {"lvc_score": pl.Float64, "corpus_score": pl.Float64, "frequency": pl.Int64, "documents": pl.Int32}
    | {"is_counted": pl.Boolean}
)


class Listing(AllScores):
    verb: list[Wording] = Field(default=[], max_length=200, description="Only these verbs.")
    noun: list[Wording] = Field(default=[], max_length=200, description="Only these nouns.")
    basic_only: bool = Field(default=False, description="Only the basic verbs.")
    min_score: float = Field(default=0, ge=0, le=1, description="The lowest lvc_score.")
    sort: Measure | Literal["documents"] = Field(default="lvc_score", description="The order, highest first.")
    min_frequency: int = Field(default=MIN_FREQUENCY, ge=1, le=10**12, description="The fewest instances.")
    min_documents: int | None = Field(
        default=None, ge=0, le=10**12, description="The fewest documents: 3, in a corpus of ten or more."
    )
    limit: int | None = Field(default=None, ge=1, le=10**12, description="The most rows.")


class Entries:
    """The entries of one request. An entry is a frame; or a whole pair, where the request chooses the relations."""

    def __init__(self, snapshot: Snapshot, corpus: str, pairs: Pairs, request: Listing) -> None:
        self._snapshot, self._corpus, self._pairs, self._request = snapshot, corpus, pairs, request
        self._verdicts = open_verdicts(snapshot, corpus)
        self.are_pairs = request.relations is not None or "lvc_frames" not in snapshot.definitions

    def ranked(self, basic_only: bool, predicative: bool) -> tuple[pl.DataFrame, dict[str, Any]]:
        """All that are listed, with few columns, and the settings that chose them. Its pages share one ranking."""
        if self._request.min_frequency < MIN_FREQUENCY:
            # Nearly all frames are that rare, and they are too many to keep.
            return self._ranked(basic_only, predicative)
        key = self._request.model_dump_json(include=Listing.model_fields.keys() - {"limit"}), basic_only, predicative
        rank = partial(self._ranked, basic_only, predicative)
        entries, settings = self._snapshot.recent(f"rankings of {self._corpus}", _KEPT, key, rank)
        return entries.clone(), dict(settings)

    def _ranked(self, basic_only: bool, predicative: bool) -> tuple[pl.DataFrame, dict[str, Any]]:
        request = self._request
        entries, settings = self._above_floors(basic_only)
        entries = self._as_judged(entries, basic_only)
        if request.min_score:
            entries = entries.filter(pl.col("lvc_score") >= request.min_score)
        if predicative:
            nouns = list(filter(self._verdicts.inventory.is_predicative, entries["noun"].unique()))
            entries = entries.filter(pl.col("noun").is_in(nouns))
        key = (entries if request.sort in entries else self._with_measures(entries, [request.sort])[0])[request.sort]
        # Those that the user accepts all score 1, and the commoner comes first.
        frequency = pl.when(lvc_score=1).then(-pl.col("frequency")) if request.sort == "lvc_score" else pl.col("verb")
        entries = entries.with_columns(key=key).sort(
            -pl.col("key"), frequency, "verb", "noun", "marker", nulls_last=True
        )
        settings |= {"sort": request.sort, "total": entries.height, "listed": entries.height}
        return entries.drop("key"), settings | {"basic_only": basic_only, "predicative": predicative}

    def described(self, entries: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, Any]]:
        """Rows of `ranked` with the papers' measures and what is known of them, and the settings behind those."""
        entries, settings = self._with_measures(entries, MEASURES)
        verdicts, rows = self._verdicts, []
        for verb, marker, noun, row in entries.select("verb", "marker", "noun", "noun_row").iter_rows():
            governor = verb, marker
            listed, related = (
                verdicts.inventory.listed(noun).get(governor),
                verdicts.inventory.related_verb(noun, governor),
            )
            category = listed.category if listed and listed.category != REFUSED else None
            rows.append((verdicts.headword(governor, noun, row), verdicts.known(governor, noun), category, related))
        names = {"headword": pl.String, "known": pl.String, "category": pl.String, "related_verb": pl.String}
        more = pl.DataFrame(rows, names, orient="row")
        related = as_spelled(self._snapshot, self._corpus, more["related_verb"].to_list())
        return entries.hstack(more.with_columns(related_verb=pl.Series(related, dtype=pl.String))), settings

    def preferred(self, entries: pl.DataFrame, patterns: pl.DataFrame) -> pl.DataFrame:
        """Each entry's commonest row of `patterns`, with the entry's own `frame` and its place as `entry`."""
        keys = entries.select("verb", "noun", frame="marker").with_row_index("entry")
        both = keys.join(patterns, ["verb", "noun"], maintain_order="left_right")
        belongs = is_counted = pl.col("pattern_set").is_not_null()
        if not self.are_pairs:
            # As the SQL function frame_marker has it.
            markers = self._verdicts.inventory.markers if "oblique" in self._pairs.profile.measures.relations else ()
            frame = pl.when((pl.col("relation") == "oblique") | pl.col("marker").is_in(list(markers))).then("marker")
            belongs = frame.eq_missing(pl.col("frame")) & (is_counted | frame.is_not_null())
        return both.filter(belongs).unique("entry", keep="first", maintain_order=True)

    def _above_floors(self, basic_only: bool) -> tuple[pl.DataFrame, dict[str, Any]]:
        pairs, frames, request = self._pairs, self._verdicts.frames, self._request
        counts, keys = (pairs.scores, pairs.keys) if self.are_pairs else (frames.table, frames.keys)
        every = rows_among(keys, *self._asked_words(basic_only))
        rows, floors = above_floors(counts, every, pairs.documents, request.min_frequency, request.min_documents)
        verbs, nouns = words_in(keys[rows])
        found = pl.DataFrame(frames.table.take(frames.first_rows(verbs, nouns) if self.are_pairs else rows))
        if self.are_pairs:
            own = pl.DataFrame(counts.select(["frequency", "documents"]).take(rows))
            found = found.with_columns(*own, is_counted=True)
        names = {"verb": pairs.verbs.values.gather(verbs), "noun": pairs.nouns.values.gather(nouns)}
        return found.with_columns(**names, verb_row=verbs, noun_row=nouns).select(*_ENTRIES).cast(_ENTRIES), floors

    def _asked_words(self, basic_only: bool) -> tuple[list[int] | None, list[int] | None]:
        """The rows of the verbs that are listed, and those of the nouns. None is any."""
        verbs, nouns = (
            [row_of(self._snapshot, self._corpus, word) for word in typed] or None
            for typed, row_of in ((self._request.verb, verb_row), (self._request.noun, noun_row))
        )
        if basic_only:
            verbs = [verb for verb in np.flatnonzero(self._pairs.is_basic).tolist() if verbs is None or verb in verbs]
        return verbs, nouns

    def _as_judged(self, entries: pl.DataFrame, basic_only: bool) -> pl.DataFrame:
        """Less what the user refuses, and with what the user accepts, whatever the floors."""
        pairs, frames = self._pairs, self._verdicts.frames
        judged = [(*governor, noun, yes) for noun, own in frames.judged.items() for governor, yes in own.items()]
        if not judged:
            return entries
        schema = {"verb": pl.String, "marker": pl.String, "noun": pl.String, "accepted": pl.Boolean}
        table, key = pl.DataFrame(judged, schema, orient="row"), ["verb", "noun", "marker"]
        kept = entries.join(table.filter(accepted=False), key, "anti", nulls_equal=True)
        if self.are_pairs:
            return kept
        added, rows = table.filter("accepted").join(kept, key, "anti", nulls_equal=True), []
        verbs, nouns = pairs.verbs.rows(added["verb"]).tolist(), pairs.nouns.rows(added["noun"]).tolist()
        for (verb, marker, noun, _), *words in zip(added.iter_rows(), verbs, nouns, strict=True):
            frame = next((frame for frame in frames.of_pair(*words) if frame.marker == marker), Frame(marker))
            counts = frame.frequency, frame.documents if pairs.documents else None, frame.is_counted
            rows.append((verb, noun, marker, *words, 1, frame.corpus_score, *counts))
        accepted = pl.DataFrame(rows, _ENTRIES, orient="row", strict=False)
        for name, asked in zip(("verb_row", "noun_row"), self._asked_words(basic_only), strict=True):
            accepted = accepted if asked is None else accepted.filter(pl.col(name).is_in(asked))
        return pl.concat([kept, accepted])

    def _with_measures(self, entries: pl.DataFrame, wanted: Any) -> tuple[pl.DataFrame, dict[str, Any]]:
        """The papers' measures are of the pair, and NULL for a frame that they do not count."""
        verbs, nouns = entries["verb_row"].to_numpy(), entries["noun_row"].to_numpy()
        asked = AskedPairs(entries["verb"].to_list(), entries["noun"].to_list(), verbs, nouns, [])
        wanted = [name for name in wanted if name not in FRAME_SCORES]
        scored = papers_scores(self._pairs, asked)
        scored, settings = with_all_scores(self._snapshot, self._corpus, self._pairs, scored, self._request, wanted)
        own = [pl.when(entries["is_counted"]).then(name).alias(name) for name in OF_PAIR if name in scored]
        return entries.hstack(scored.select(*own)), settings
