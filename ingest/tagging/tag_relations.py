"""Relations and heads of older and other schemes, rewritten by the rules in tagsets/relations.toml."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from lightverb.ingest.readers.batch import Batch
from lightverb.ingest.tagging.tagset import Tagset, is_universal_relation, relation_rules

# How far a chain of function words ("from out of") or of conjuncts is followed. It also ends any cycle.
_CHAIN = 64
_OFFSET = pl.when(pl.col("head") > 0).then(pl.col("head") - pl.col("position")).otherwise(0)


def universal_relations(batch: Batch, tagset: Tagset | None) -> Batch:
    """The tokens, whose `pos` is Universal already, with UD v2 `deprel` and `head`."""
    own = tagset.relations if tagset else {}
    own_labels = {key.split()[0] for key in own}
    labels = batch.places["deprel"].unique().drop_nulls().cast(pl.String)
    foreign = [label for label in labels if label in own_labels or not is_universal_relation(label)]
    all_old = tagset is not None and tagset.old_relations and len(labels) > 0
    unlabelled_v1 = _nmods_of_verbs(batch) if len(labels) else np.empty(0, np.int64)
    if not foreign and not all_old and not len(unlabelled_v1):
        return batch
    # Judged a sentence at a time, so that the result is the same however files are batched.
    starts = np.flatnonzero(batch.places["position"].to_numpy() == 1)

    def has_any(wanted: list[str]) -> np.ndarray:
        return np.logical_or.reduceat(batch.places["deprel"].is_in(wanted).fill_null(False).to_numpy(), starts)

    is_v1 = np.zeros(len(starts), bool)
    is_v1[np.searchsorted(starts, unlabelled_v1, "right") - 1] = True
    is_v1 &= ~has_any([label for label in labels if label.partition(":")[0] in relation_rules()["new_in_v2"]])
    is_old = has_any(foreign) | is_v1 | all_old
    if not is_old.any():
        return batch
    tokens = batch.tokens
    rows = np.flatnonzero(np.repeat(is_old, np.diff(starts, append=tokens.height)))
    old = _renamed(_reheaded(_with_raised_objects(tokens[rows])), own)
    if old["renamed"].null_count() > old["deprel"].null_count():
        token = old.filter(pl.col("renamed").is_null(), pl.col("deprel").is_not_null()).row(0, named=True)
        raise batch.error(
            token,
            f"the relation {token['deprel']!r} is not one of UD, spaCy's English models or the Szeged "
            "treebank; map it under [relations] in a file of your own and pass that as --tagset",
        )
    heads = tokens["head"].clone().scatter(rows, old["head"])
    return batch.with_tokens(tokens.with_columns(heads, tokens["deprel"].clone().scatter(rows, old["renamed"])))


def _nmods_of_verbs(batch: Batch) -> np.ndarray:
    """The rows of what v2 calls obl. In many a v1 sentence nothing else shows the version."""
    types, numbers = batch.types
    rows = batch.places["deprel"].is_in(relation_rules()["obl_in_v2"]).arg_true()
    heads = rows + batch.places["head", "position"][rows].select(_OFFSET).to_series()
    return rows.filter(types["pos"].gather(numbers[heads.to_numpy()]) == "VERB").to_numpy()


def _head_rows(tokens: pl.DataFrame) -> np.ndarray:
    """The row of each token's head; its own where it has none."""
    return tokens.select(pl.int_range(pl.len()) + _OFFSET).to_series().to_numpy().copy()


def _with_raised_objects(tokens: pl.DataFrame) -> pl.DataFrame:
    """Makes the subject of one of spaCy's small clauses the object of the verb above it."""
    rules, heads = relation_rules()["small_clauses"], _head_rows(tokens)
    deprel, is_finite = pl.col("deprel"), pl.col("xpos").is_in(rules["finite_tags"]).fill_null(False)
    makes_whole_clause = (deprel == "mark") | (deprel.is_in(["aux", "auxpass"]) & is_finite)
    in_whole_clause = np.zeros(tokens.height, bool)
    in_whole_clause[heads[tokens.select(makes_whole_clause.fill_null(False)).to_series().to_numpy()]] = True
    is_small_clause = (
        (deprel == "ccomp")
        & pl.col("xpos").is_not_null()
        & ~is_finite
        & ~pl.lit(pl.Series(in_whole_clause))
        & pl.col("lemma").str.to_lowercase().is_in(rules["verbs"]).gather(heads)
        & (deprel == "ROOT").any().over((pl.col("position") == 1).cum_sum())
    )
    clauses = tokens.select(is_small_clause.fill_null(False)).to_series()
    subjects = tokens["deprel"].is_in(["nsubj", "nsubjpass"]).fill_null(False) & clauses.gather(heads)
    return tokens.with_columns(
        head=pl.when(subjects).then(pl.col("head").gather(heads)).otherwise("head"),
        deprel=pl.when(subjects).then(pl.lit("dobj")).when(clauses).then(pl.lit("xcomp")).otherwise(deprel),
    )


def _reheaded(tokens: pl.DataFrame) -> pl.DataFrame:
    heads, deprel = _promoted(tokens, _head_rows(tokens))
    rows = np.arange(len(heads))
    # UD v1 nests conjuncts only where it means to; spaCy and Szeged, known by their ROOT, chain them.
    chains = tokens.select((pl.col("deprel") == "ROOT").any().over((pl.col("position") == 1).cum_sum()))
    is_conjunct = deprel.is_in(["conj", "COORD"]).fill_null(False).to_numpy()
    heads = _cc_on_next_conjunct(heads, is_conjunct, (deprel == "cc").fill_null(False).to_numpy())
    chained = is_conjunct & chains.to_series().to_numpy()
    for _ in range(_CHAIN):
        climbing = np.flatnonzero(chained & is_conjunct[heads] & (heads[heads] != rows))
        if not len(climbing):
            break
        heads[climbing] = heads[heads[climbing]]
    positions = pl.Series(np.where(heads == rows, 0, tokens["position"].to_numpy()[heads]), dtype=pl.Int32)
    return tokens.with_columns(
        head=pl.when(pl.col("head").is_not_null()).then(positions),
        deprel=deprel,
        head_pos=pl.when(pl.Series(heads != rows)).then(tokens["pos"].gather(heads)),
    )


def _promoted(tokens: pl.DataFrame, heads: np.ndarray) -> tuple[np.ndarray, pl.Series]:
    """Puts each content word in the place of the function word above it."""
    rules = relation_rules()["promotions"]
    rows = np.arange(len(heads))
    facts = tokens.select(
        "deprel", "pos", head_deprel=pl.col("deprel").gather(heads), head_pos=pl.col("pos").gather(heads)
    )
    matches = [
        pl.when(*(pl.col(name).is_in(values) for name, values in rule["when"].items())).then(number)
        for number, rule in enumerate(rules)
    ]
    rule_of = facts.select(pl.coalesce(*matches, -1)).to_series().to_numpy()
    candidates = np.flatnonzero((rule_of >= 0) & (heads != rows))
    demoted, first = np.unique(heads[candidates], return_index=True)
    promoted = candidates[first]

    successor, place = rows.copy(), rows.copy()
    successor[demoted], place[promoted] = promoted, demoted
    for _ in range(_CHAIN.bit_length()):
        successor, place = successor[successor], place[place]
    new_heads = np.where(heads[place] == place, rows, successor[heads[place]])
    new_heads[demoted] = successor[demoted]

    applied = [rules[number] for number in rule_of[promoted]]
    inherited = [
        rule.get("inherits", {}).get(label, label)
        for rule, label in zip(applied, tokens["deprel"].gather(demoted), strict=True)
    ]
    deprel = tokens["deprel"].clone().scatter(demoted, pl.Series(inherited, dtype=pl.String)).gather(place)
    markers = pl.Series([rule["head_becomes"] for rule in applied], dtype=pl.String)
    return new_heads, deprel.scatter(demoted, markers)


def _cc_on_next_conjunct(heads: np.ndarray, is_conjunct: np.ndarray, is_cc: np.ndarray) -> np.ndarray:
    rows = np.arange(len(heads))
    conjuncts = np.sort(heads[is_conjunct] * len(heads) + rows[is_conjunct])
    ccs = np.flatnonzero(is_cc & (heads < rows))
    following = np.append(conjuncts, -1)[np.searchsorted(conjuncts, heads[ccs] * len(heads) + ccs)]
    is_sibling = following // len(heads) == heads[ccs]
    heads[ccs[is_sibling]] = following[is_sibling] % len(heads)
    return heads


def _renamed(tokens: pl.DataFrame, own: Mapping[str, str]) -> pl.DataFrame:
    keys = ("deprel", "pos", "head_pos")
    distinct = tokens.select(keys).drop_nulls("deprel").unique()
    names = [_name(label, pos, head_pos, own) for label, pos, head_pos in distinct.iter_rows()]
    table = distinct.with_columns(renamed=pl.Series(names, dtype=pl.String))
    return tokens.join(table, keys, "left", nulls_equal=True, maintain_order="left")


def _name(label: str, pos: str | None, head_pos: str | None, own: Mapping[str, str]) -> str | None:
    rules = relation_rules()
    under = "predicate" if head_pos in rules["predicates"] else head_pos
    for spelling in (label, label.lower()):
        base, colon, subtype = spelling.partition(":")
        for names in (own, rules["relations"]):
            for name, suffix in ((spelling, ""), (base, colon + subtype)):
                for key in (f"{name} {pos} under {under}", f"{name} {pos}", f"{name} under {under}", name):
                    if key in names:
                        return names[key] + suffix
        if is_universal_relation(spelling):
            return spelling
    return None
