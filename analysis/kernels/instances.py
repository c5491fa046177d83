"""Finds a part's words, nouns and instances with NumPy, several times as quickly as their SQL.

It stands in for part_word_counts.sql, noun_occurrences.sql and verb_noun_instances.sql in sql/counts, which explain
the rules, and must agree.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.analysis.arrays import Coded, as_table, coded, with_values
from lightverb.analysis.index.text import TextPart
from lightverb.analysis.kernels.described_words import DescribedWords, first_that_holds
from lightverb.analysis.kernels.linked_tokens import ROLES, LinkedTokens
from lightverb.analysis.kernels.verb_noun_links import verb_noun_links
from lightverb.warehouse.files.parquet import arrow_array
from lightverb.warehouse.language.profile import Profile


class PartInstances:
    def __init__(
        self, open_part: Callable[[], TextPart], files: Callable[[], Mapping[str, Sequence[Path]]], profile: Profile
    ) -> None:
        """`files` gives those that are stored so far."""
        self._open_part, self._files, self._syntax = open_part, files, profile.syntax
        self._wants_order = profile.measures.canonical_position == "before_verb"

    def is_all_parsed(self) -> bool:
        parts = self._files()["stored_sentences"]
        return all(pl.read_parquet(part, columns=["parsed"], glob=False)["parsed"].all() for part in parts)

    def no_pattern_links(self) -> pl.DataFrame:
        """What pattern_links.sql gives where all is parsed. Planning that query takes longer than reading a part."""
        places = dict.fromkeys(("sentence", "position", "head"), pl.Int32)
        return pl.DataFrame(schema={"document": pl.String, **places, "role": pl.String})

    def part_word_counts(self) -> pa.Table:
        lemma, pos = self._tokens.lemma, self._tokens.pos
        is_left_out = self._tokens.is_truncated[:-1] | self._tokens.column("is_article").among(["true"])
        source = self._tokens.stored_column("source_lemma")
        words = lemma.codes * np.intp(len(pos.values)) + pos.codes
        frequency = np.bincount(words)
        seen = np.flatnonzero(frequency)

        def count(chosen: np.ndarray) -> np.ndarray:
            return np.bincount(words.compress(chosen), minlength=len(frequency))[seen]

        return as_table(
            lemma=Coded(seen // len(pos.values), lemma.values),
            pos=Coded(seen % len(pos.values), pos.values),
            frequency=frequency[seen],
            cleansed_frequency=frequency[seen] - count(is_left_out),
            without_lemma=count(source.codes == len(source.values) - 1),
        )

    def has_no_gold(self) -> bool:
        return not (self._tokens.stored_column("mwe").texts.str.contains("(?i)lvc").any() or self._has_lvc_relation())

    def no_gold_instances(self) -> pl.DataFrame:
        places = dict.fromkeys(("sentence", "verb_position", "noun_position"), pl.Int32)
        return pl.DataFrame(schema={"document": pl.String, **places, "marked_by": pl.String, "relation": pl.String})

    def noun_occurrences(self) -> pa.Table:
        tokens, (rows, nouns) = self._tokens, self._nouns
        no_verb = with_values(np.zeros(len(rows), np.uint8), pa.nulls(0))
        return as_table(
            **tokens.place(rows),
            position=tokens.position(rows),
            **nouns,
            marker=self._described.markers(rows),
            next_verb=self._described.next_verbs(rows) if self._wants_order else no_verb,
        )

    def verb_noun_instances(self) -> pa.Table:
        tokens, described, (noun_rows, nouns) = self._tokens, self._described, self._nouns
        met, marked = verb_noun_links(described)
        has_noun = tokens.flags(noun_rows)[met.words]
        met, marked = met.where(has_noun), marked[has_noun]
        is_governed = met.are("object", "oblique")
        is_passive = met.are("passive_relative", "participial") | (is_governed & described.is_passive[met.heads])
        own, markers = np.searchsorted(noun_rows, met.words), described.markers(marked)
        return as_table(
            **tokens.place(met.words),
            verb_position=tokens.position(met.heads),
            noun_position=tokens.position(met.words),
            verb=coded(described.verb_names(met.heads).to_arrow()),
            noun=nouns["noun"].at(own),
            noun_pos=nouns["noun_pos"].at(own),
            relation=with_values(met.roles, arrow_array([role.removeprefix("passive_") for role in ROLES])),
            marker=Coded(np.where(is_governed, markers.codes, len(markers.values) - 1), markers.values),
            voice=first_that_holds({"passive": is_passive}, otherwise="active"),
            determiner=nouns["determiner"].at(own),
            number=nouns["number"].at(own),
            origin=first_that_holds({"parse": tokens.parsed[met.words]}, otherwise="pattern"),
        )

    def _has_lvc_relation(self) -> bool:
        return bool(self._tokens.deprel.texts.str.ends_with(":lvc").any())

    @cached_property
    def _tokens(self) -> LinkedTokens:
        return LinkedTokens(self._open_part(), self._files, self._syntax)

    @cached_property
    def _described(self) -> DescribedWords:
        return DescribedWords(self._tokens)

    @cached_property
    def _nouns(self) -> tuple[np.ndarray, dict[str, Coded]]:
        tokens = self._tokens
        rows = np.flatnonzero(tokens.pos.among(self._syntax.nominal_pos))
        is_in_another_word = tokens.feats.matching("ExtPos=", rows) & ~tokens.parsed[rows]
        rows = rows[~(tokens.feats.matching("NounType=Prop", rows) | tokens.is_truncated[rows] | is_in_another_word)]
        return rows, {
            "noun": tokens.lemma.at(rows),
            "noun_pos": tokens.pos.at(rows),
            "determiner": self._described.determiners(rows),
            "number": self._described.numbers(rows),
        }
