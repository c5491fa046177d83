"""Parts of speech and features. Each distinct tag is looked up once, and the answers are joined back."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from pathlib import Path
from typing import NoReturn

import numpy as np
import polars as pl

from lightverb.ingest.readers.batch import Batch, Types
from lightverb.ingest.tagging.tagset import Tagset, automatic_tagsets, built_in_names, load_tagset
from lightverb.warehouse.language.word_classes import UNIVERSAL_TAGS

_KEYS = ("pos", "xpos", "feats", "word")
# `fits` has a bit for each candidate tag set that knows the token's tag.
_ANSWERS = {"new_pos": pl.String, "new_xpos": pl.String, "new_feats": pl.String, "fits": pl.Int32}
_UNKNOWN_TAG = pl.when(pl.col("pos").is_null() | pl.col("pos").is_in(UNIVERSAL_TAGS)).then("xpos").otherwise("pos")
# A file with more unknown tags than one and this share is in another tag set than its format implies.
_STRAY_SHARE = 0.01
_TAGS_SHOWN = 10
_Answer = tuple[str | None, str | None, str | None, int]


def universal_tags(batch: Batch, tagset: Tagset | None, is_users: bool) -> Batch:
    """The tokens with Universal `pos`, their own tag in `xpos`, and the features that it implies."""
    reads_xpos = tagset is not None and not tagset.tags.keys() >= set(UNIVERSAL_TAGS)
    if not reads_xpos and _already_universal(batch.types.rows, tagset):
        return batch
    types, numbers = batch.types
    candidates = [tagset] if tagset else automatic_tagsets()
    keyed = types.with_columns(word=_deciding_word(candidates))
    distinct = keyed.select(_KEYS).unique()
    answers = [_answer(row, candidates, reads_xpos, is_users) for row in distinct.iter_rows()]
    table = distinct.hstack(pl.DataFrame(answers, _ANSWERS, orient="row"))
    mapped = keyed.join(table, _KEYS, "left", nulls_equal=True, maintain_order="left")
    fits = set(mapped["fits"].gather(numbers).unique())
    if 0 in fits:
        batch = replace(
            batch, stray_tags=_stray_tags(batch, batch.tokens.with_columns(mapped[numbers]), tagset, is_users)
        )
        is_stray = pl.col("fits") == 0
        mapped = mapped.with_columns(
            new_pos=pl.when(is_stray).then(pl.lit("X")).otherwise("new_pos"),
            new_xpos=pl.when(is_stray).then(pl.coalesce("xpos", "pos")).otherwise("new_xpos"),
        )
        fits.remove(0)
    if not any(all(bits >> n & 1 for bits in fits) for n in range(len(candidates))):
        _refuse_mixed(batch, batch.tokens.with_columns(mapped[numbers]), len(candidates))
    if tagset and tagset.retag:
        mapped, numbers = _retagged(Types(mapped, numbers), batch.places["position"], tagset)
    mapped = mapped.with_columns(pos="new_pos", xpos="new_xpos", feats="new_feats")
    return batch.with_types(Types(mapped.select(types.columns), numbers))


def _retagged(mapped: Types, positions: pl.Series, tagset: Tagset) -> Types:
    """A token whose context changes its tag gets a type of its own."""
    tokens = mapped.rows.select("pos", "new_pos", "new_xpos")[mapped.numbers].with_columns(positions)
    tags = tokens.select(new_pos=_in_context(tagset)).to_series()
    rows = tags.ne_missing(tokens["new_pos"]).arg_true().to_numpy()
    numbers = mapped.numbers.copy()
    numbers[rows] = mapped.rows.height + np.arange(len(rows))
    return Types(pl.concat([mapped.rows, mapped.rows[mapped.numbers[rows]].with_columns(tags[rows])]), numbers)


def _already_universal(tokens: pl.DataFrame, tagset: Tagset | None) -> bool:
    tags = set(tokens["pos"].unique())
    if None in tags and (tokens["pos"].is_null() & tokens["xpos"].is_not_null()).any():
        return False
    if tagset and (tagset.features or tagset.special):
        return False
    return all(tag in UNIVERSAL_TAGS and (not tagset or tagset.meaning(tag) == tag) for tag in tags - {None})


def _deciding_word(candidates: Sequence[Tagset]) -> pl.Expr:
    words = set().union(*(tagset.words for tagset in candidates))
    spellings = {spelt: word for word in words for spelt in (word, word.capitalize(), word.upper())}
    if not spellings:
        return pl.lit(None, pl.String)
    return pl.when(pl.col("form").is_in(list(spellings))).then("form")


def _answer(token: tuple[str | None, ...], candidates: Sequence[Tagset], reads_xpos: bool, is_users: bool) -> _Answer:
    pos, xpos, feats, word = token
    if pos is None and xpos is None:
        return None, None, feats, -1
    clues = [*(feats.split("|") if feats else []), *([word.lower()] if word else [])]
    if not reads_xpos:
        tags, stays = [pos or xpos], False
    else:
        # Beside a tag of the file's own, a Universal `pos` is the file's word on the matter.
        stays = pos in UNIVERSAL_TAGS and xpos is not None
        tags = [xpos] if stays else [xpos, pos]
    meanings = [next(filter(None, (tagset.meaning(tag, clues) for tag in tags if tag)), None) for tagset in candidates]
    known = [(tagset, meaning) for tagset, meaning in zip(candidates, meanings, strict=True) if meaning]
    if not known:
        # An unknown tag beside a word's Universal one shows that the user named the wrong tag set.
        is_wrong = stays and is_users and pos != "PUNCT"
        return pos, xpos, feats, int(pos in UNIVERSAL_TAGS and not is_wrong)
    tagset, meaning = known[0]
    new_pos, _, implied = meaning.partition(" ")
    if stays:
        implied += "|NounType=Prop" if (pos, new_pos) == ("NOUN", "PROPN") else ""
        new_pos = pos
    own_tag = xpos or (pos if reads_xpos or pos != new_pos else None)
    fits = sum(1 << n for n, meaning in enumerate(meanings) if meaning)
    return new_pos, own_tag, _merged(implied.strip(), feats, tagset), fits


def _merged(implied: str, given: str | None, tagset: Tagset) -> str | None:
    """What the file itself says of a feature outranks what the tag implies."""
    translated = [tagset.features.get(feature, feature) for feature in given.split("|")] if given else []
    if not implied and "|".join(translated) == (given or ""):
        return given
    features = {f.partition("=")[0]: f for f in "|".join([implied, *translated]).split("|") if f}
    return "|".join(features[name] for name in sorted(features, key=str.lower)) or None


def _in_context(tagset: Tagset) -> pl.Expr:
    pos = pl.col("new_pos")
    following = pl.when(pl.col("position").shift(-1) > 1).then(pos.shift(-1))
    for tag, rule in tagset.retag.items():
        is_given = pl.col("pos").is_in(UNIVERSAL_TAGS).fill_null(False)
        applies = (pl.col("new_xpos") == tag) & ~is_given & ~following.is_in(rule.unless_before)
        pos = pl.when(applies).then(pl.lit(rule.pos)).otherwise(pos)
    return pos


def _stray_tags(batch: Batch, mapped: pl.DataFrame, tagset: Tagset | None, is_users: bool) -> dict[str, int]:
    """A published corpus has a few tags that its tagger mangled. A tag set that was named or guessed must fit all."""
    mapped = mapped.join(batch.documents.select("document", "source", "path"), "document", maintain_order="left")
    is_unknown = pl.col("fits") == 0
    allowed = 1 + _STRAY_SHARE * pl.len() if tagset and not is_users else 0
    if (unfit := mapped.filter((is_unknown.sum() > allowed).over("source", "path"))).height:
        _refuse_unknown(batch, unfit, tagset)
    return dict(mapped.filter(is_unknown).group_by(_UNKNOWN_TAG).len().rows())


def _refuse_unknown(batch: Batch, mapped: pl.DataFrame, tagset: Tagset | None) -> NoReturn:
    unknown = mapped.filter(fits=0).with_columns(tag=pl.coalesce(_UNKNOWN_TAG, "pos"))
    token = unknown.row(0, named=True)
    others = unknown.filter(source=token["source"], path=token["path"])["tag"].unique(maintain_order=True)[1:]
    if tagset is None:
        cause = "is not a Universal tag"
        mapped = mapped.with_columns(tag=pl.coalesce("pos", "xpos"))
    else:
        # Without its folder: callers of the API can read the cause in skipped_files.
        cause = f"is not in the tag set {Path(tagset.name).name}"
        mapped = mapped.with_columns(tag=pl.coalesce("xpos", "pos"))
    tags = mapped.filter(document=token["document"])["tag"].drop_nulls().unique().head(5000)
    also = f". Also unknown here: {listed_tags(others.to_list())}" if len(others) else ""
    raise batch.error(token, f"the tag {token['tag']!r} {cause}; {_advice(tags.to_list())}{also}")


def listed_tags(tags: Sequence[str]) -> str:
    more = f" and {len(tags) - _TAGS_SHOWN:,} more" if len(tags) > _TAGS_SHOWN else ""
    return ", ".join(repr(tag[:30]) for tag in tags[:_TAGS_SHOWN]) + more


def _refuse_mixed(batch: Batch, mapped: pl.DataFrame, candidates: int) -> None:
    """Judged a sentence at a time, so that the verdict is the same however files are batched."""
    sentence = (pl.col("position") == 1).cum_sum()
    each_fits = [((pl.col("fits") & 1 << n) > 0).all().over("group") for n in range(candidates)]
    mixed = mapped.with_columns(group=sentence, tag=pl.coalesce("pos", "xpos")).filter(~reduce(or_, each_fits))
    if mixed.height:
        tokens = mixed.filter(pl.col("group") == pl.col("group").first()).drop_nulls("tag")
        token = tokens.filter(~pl.col("tag").is_in(UNIVERSAL_TAGS)).row(0, named=True)
        advice = _advice(tokens["tag"].to_list())
        raise batch.error(token, f"the tag {token['tag']!r} is not a Universal tag; {advice}")


def _advice(tags: Sequence[str]) -> str:
    fitting = [name for name in built_in_names() if all(map(load_tagset(name).meaning, tags))]
    if fitting:
        return "the tags here fit " + " or ".join(f"--tagset {name}" for name in fitting)
    return (
        f"correct it, check --columns, or pass --tagset with one of {', '.join(built_in_names())} "
        "or with a file of your own"
    )
