"""The two sides of an alternation: make a decision, and decide. It serves `variants_with`."""

from dataclasses import replace
from typing import Literal

import numpy as np
import polars as pl

from lightverb.analysis.arrays import distinct
from lightverb.analysis.cql.query_tree import Test
from lightverb.analysis.index.instances import Instances, instances_of
from lightverb.analysis.index.memory import kept
from lightverb.analysis.index.text import Text, TextPart
from lightverb.analysis.search.hits import Hits, Search
from lightverb.warehouse.errors import NotFound
from lightverb.warehouse.language.inventory import LVC_CATEGORIES, REFUSED
from lightverb.warehouse.language.profile import Syntax

Variant = Literal["lvc", "full_verb"]

# The relations of an LVC's noun, unless others are asked for.
LVC_RELATIONS = ("object", "oblique")
_KEY = ["verb", "noun", "marker"]
_IS_LIGHT = pl.col("category").is_in(LVC_CATEGORIES)


def chosen_pairs(search: Search) -> pl.DataFrame:
    """The rows of the inventory that a search asks for. A pair that is named may be idiom-like, or the user's own."""
    text, markers = search.subcorpus.text, search.described["pattern"].get("marker")
    verb, noun, full_verb = map(search.described.get, ("verb", "noun", "full_verb"))
    language = text.snapshot.corpus(text.corpus).language
    pairs = _inventory(text)
    for role, lemma in (("verb", verb), ("noun", noun)):
        pairs = pairs.filter(pl.col(role) == lemma) if lemma else pairs
    if markers is not None:
        pairs = pairs.filter(pl.col("marker").is_in(list(markers), nulls_equal=True))
    if verb and noun and full_verb:
        own = [{"verb": verb, "noun": noun, "marker": marker, "literal": False} for marker in markers or [None]]
        pairs = pairs if pairs.height else pl.DataFrame(own, pairs.schema)
        return pairs.with_columns(full_verb=pl.lit(full_verb))
    if not (verb and noun):
        pairs = pairs.filter(_IS_LIGHT)
    pairs = pairs.filter(full_verb=full_verb) if full_verb else pairs.drop_nulls("full_verb")
    if not pairs.height:
        asked = " ".join(filter(None, (verb, noun, full_verb)))
        raise NotFound(
            f"The inventory of {language!r} has no LVC with a full verb{f' for {asked!r}' if asked else ''}. "
            "Name all three yourself: verb, noun and full_verb."
        )
    return pairs


def variant_search(instances: Search, variant: Variant) -> Search:
    """`instances` has the words and patterns that were asked for."""
    pairs, text = chosen_pairs(instances), instances.subcorpus.text
    described, verbs = instances.described | {"variant": variant}, pairs["full_verb"].unique().to_list()

    def lvcs(hits: Hits) -> Hits:
        return hits.take(distinct(matched_pairs(instances, hits, pairs)["hit"].to_numpy())[0])

    def full_verbs(hits: Hits) -> Hits:
        hits = hits.take(verbs_at(text, hits.part, hits.start).is_in(verbs).arg_true().to_numpy())
        return hits.take(np.flatnonzero(~_are_light(text, hits, instances.detected)))

    if variant == "full_verb":
        # What may be left of each without its particles.
        if text.profile.syntax.particles_join == "prefix":
            lemmas = {verb[start:] for verb in verbs for start in range(len(verb))}
        else:
            lemmas = {*verbs, *(verb.partition(" ")[0] for verb in verbs)}
        words = Test("word", tuple(f"{lemma}_VERB" for lemma in sorted(lemmas)), is_exact=True)
        return Search(instances.subcorpus, described, words, refine=full_verbs)
    # The marker has chosen among the pairs, and an object with a case is still of the pair that has none.
    wanted = {name: values for name, values in instances.wanted.items() if name not in ("marker", "full_verb")}
    wanted |= {role: pairs[role].unique().to_list() for role in ("verb", "noun")}
    return replace(instances, described=described, wanted=wanted, refine=lvcs)


def matched_pairs(search: Search, hits: Hits, pairs: pl.DataFrame) -> pl.DataFrame:
    """Each `hit` with each `pair` that it is an instance of, by their rows."""
    assert hits.instance is not None
    return _matched(instances_of(search.subcorpus.text, hits.part, search.detected), hits.instance, pairs)


def lists_word(text: Text, role: str, lemma: str) -> bool:
    """Whether an LVC of the inventory has it as its verb, noun or full_verb."""
    return "inventory" in text.snapshot.definitions and lemma in _inventory(text)[role]


def _are_light(text: Text, verbs: Hits, detected: bool) -> np.ndarray:
    """Whether each is the verb of any alternation's LVC. The pay of pay attention is no full verb."""
    if not len(verbs):
        return np.zeros(0, bool)
    found = instances_of(text, verbs.part, detected)
    rows = found.rows_having({"category": LVC_CATEGORIES} if detected else {"relation": LVC_RELATIONS})
    rows = rows[np.isin(found.words(rows)[0], verbs.start, kind="table")]
    matched = _matched(found, rows, _inventory(text).filter(_IS_LIGHT).drop_nulls("full_verb"))
    return np.isin(verbs.start, found.words(rows[matched["hit"].to_numpy()])[0], kind="table")


def _matched(found: Instances, rows: np.ndarray, pairs: pl.DataFrame) -> pl.DataFrame:
    own = pl.DataFrame({name: found.take(name, rows) for name in (*_KEY, "relation", "number")})
    listed = pairs.select(*_KEY, "number").with_row_index("pair")
    marker, number = pl.col("marker_listed"), pl.col("number_listed")
    return (
        own.with_row_index("hit")
        .join(listed, ["verb", "noun"], suffix="_listed")
        .filter(
            (marker == pl.col("marker")) | (marker.is_null() & pl.col("relation").ne_missing("oblique")),
            (number.fill_null("any") == "any") | (number == pl.col("number")),
        )
        .select("hit", "pair")
    )


def verbs_at(text: Text, part: TextPart, tokens: np.ndarray) -> pl.Series:
    """These verbs with their particles, as in `verb_occurrences`, since look up is not look."""
    syntax = text.profile.syntax
    files = (part.files[view].sha256 for view in ("stored_tokens", "stored_sentences", "pattern_links"))
    links = kept((*files, "particles", *syntax.particle_relations), lambda: _particle_links(part, syntax))
    words, heads = links[:, np.isin(links[1], tokens, kind="table")]
    particles = pl.DataFrame({name: part.column(name).take(words) for name in ("form", "lemma", "pos")})
    form, is_prefix = pl.col("form").str.to_lowercase(), syntax.particles_join == "prefix"
    joined = (
        particles.with_columns(row=tokens.searchsorted(heads))
        .filter(form.is_in(syntax.particles) | (not syntax.particles), (pl.col("pos") != "NOUN") | is_prefix)
        .group_by("row")
        .agg(form.str.normalize("NFC") if is_prefix else "lemma")
    )
    verbs = pl.Series(part.column("lemma").take(tokens))
    bare = verbs.gather(joined["row"]).to_list()
    names = [syntax.join_particles(verb, *own) for verb, (_, own) in zip(bare, joined.rows(), strict=True)]
    return verbs.scatter(joined["row"], pl.Series(names, dtype=pl.String))


def _particle_links(part: TextPart, syntax: Syntax) -> np.ndarray:
    """Two rows: the token of each particle, in order, and that of its head."""
    sentences = pl.read_parquet(part.path("stored_sentences"), columns=["document", "sentence", "parsed"], glob=False)
    deprel = part.column("deprel")
    words = deprel.tokens_with(deprel.codes_of(syntax.particle_relations))
    words = words[sentences["parsed"].to_numpy()[part.sentence_of(words)]]
    by_tags = pl.scan_parquet(part.path("pattern_links"), glob=False).filter(role="particle").collect()
    by_tags = by_tags.join(sentences.with_row_index(), ["document", "sentence"])
    before = part.starts[by_tags["index"].to_numpy()].astype(np.int64) - 1
    tagged = [before + by_tags[name].to_numpy() for name in ("position", "head")]
    links = np.hstack([[words, words + part.heads_at(words)], tagged])
    return links[:, np.argsort(links[0])]


def _inventory(text: Text) -> pl.DataFrame:
    """The LVCs of the one that the snapshot holds."""

    def load() -> pl.DataFrame:
        rows = pl.DataFrame(text.snapshot.table(text.corpus, "inventory"))
        return rows.filter(pl.col("category") != REFUSED).sort(_KEY)

    return text.snapshot.once(("inventory of LVCs", text.corpus), load)
