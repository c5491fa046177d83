"""The rows of the view `judgements`, from the rows that the user typed."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

import polars as pl

from lightverb.ingest.judgements.lemmas import Frame, Lemmas
from lightverb.ingest.judgements.meetings import verb_splits
from lightverb.ingest.judgements.places import Places, Text
from lightverb.ingest.judgements.table import Row
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.language.profile import Profile, Syntax

MENTION = ["document", "sentence", "verb_position", "noun_position"]
JUDGEMENTS = pl.Schema(
    {
        **dict.fromkeys(("verb", "noun", "marker"), pl.String),
        **dict.fromkeys(("every_frame", "accepted"), pl.Boolean),
        **dict.fromkeys(("category", "scope", "status", "document"), pl.String),
        **dict.fromkeys(MENTION[1:], pl.Int32),
        **dict.fromkeys(("text", "file"), pl.String),
        "line": pl.Int32,
        "address": pl.String,
    }
)

_Ruling = tuple[Row, dict[str, Any]]


def of_pairs(rows: Sequence[Row], lemmas: Lemmas, syntax: Syntax) -> pl.DataFrame:
    """Those of `rows` that judge a pair."""
    rulings: list[_Ruling] = []
    framed = [(row, frame) for row in rows if not row.place for frame in lemmas.frames(row)]
    for row, frame in framed:
        has_verb = any(lemma in lemmas.in_text for lemma, _ in verb_splits(frame.verb, syntax))
        names_no_frame = row.marker is None and not frame.marker
        own = {
            "marker": frame.marker or None,
            "every_frame": names_no_frame and not row.accepted and not lemmas.is_headword(row),
            "scope": "pair",
            "status": "ok" if has_verb and frame.noun in lemmas.in_text else "unseen",
        }
        rulings.append((row, cells_of(row, frame) | own))
    return _agreeing(rulings, ["verb", "noun", "marker"])


def of_mentions(
    rows: Sequence[Row], lemmas: Lemmas, texts: Iterable[Text], profile: Profile, earlier: Mapping[str, str | None]
) -> pl.DataFrame:
    """Those of `rows` that judge one mention. `earlier` has the `text` that the last run gave each `address`."""
    framed = [(row, row.place, lemmas.frames(row)[0]) for row in rows if row.place]
    places = Places([frame[:2] for _, _, frame in framed], texts, profile)
    rulings: list[_Ruling] = []
    for row, place, frame in framed:
        address = digest(frame.verb, frame.noun, place)[:16]
        found, status = places.find(frame.verb, frame.noun, place, earlier.get(address))
        own = {name: getattr(found, name, None) for name in MENTION}
        own |= {"text": found.text if found else earlier.get(address), "address": address, "status": status}
        rulings.append((row, cells_of(row, frame) | own | {"scope": "mention", "every_frame": False}))
    return _agreeing(rulings, MENTION)


def tally(judgements: pl.DataFrame) -> str:
    pairs, mentions = (judgements.filter(scope=scope)["accepted"] for scope in ("pair", "mention"))
    return (
        f"pairs: {pairs.sum():,} accepted, {(~pairs).sum():,} refused; "
        f"single mentions: {mentions.sum():,} accepted, {(~mentions).sum():,} refused"
    )


def cells_of(row: Row, frame: Frame) -> dict[str, Any]:
    said = {"verb": frame.verb, "noun": frame.noun, "accepted": row.accepted, "category": row.category}
    return dict.fromkeys(JUDGEMENTS) | said | {"file": PurePath(row.file).name, "line": row.line}


def _agreeing(rulings: Sequence[_Ruling], key: Sequence[str]) -> pl.DataFrame:
    firsts: dict[tuple, Row] = {}
    for row, cells in rulings:
        first = firsts.setdefault(tuple(cells[name] for name in key), row)
        if first.accepted != row.accepted and cells["status"] != "lost":
            there = f"line {first.line}" + ("" if first.file == row.file else f" of {first.file}")
            here = "accepted here and refused" if row.accepted else "refused here and accepted"
            raise row.error(f"'{cells['verb']} {cells['noun']}' is {here} in {there}; keep one of the two")
    return pl.DataFrame([cells for _, cells in rulings], JUDGEMENTS)
