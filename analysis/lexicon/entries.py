"""The ranked lexicon, and the pairs of an LVC and a full verb that it suggests."""

import polars as pl
from pydantic import Field

from lightverb.analysis.answer import BATCH_ITEMS, Answer, Request, Wording
from lightverb.analysis.index.narrowing import in_subcorpus
from lightverb.analysis.index.subcorpus import Where
from lightverb.analysis.lexicon.example_search import KEY
from lightverb.analysis.lexicon.examples import Examples, pattern_name
from lightverb.analysis.lexicon.listing import OF_PAIR, Entries, Listing
from lightverb.analysis.lexicon.verbs import as_spelled, verb_frequencies
from lightverb.analysis.measures.counting import counted_pairs
from lightverb.analysis.measures.inventory import open_inventory
from lightverb.analysis.measures.lines import frame_lines, pair_lines
from lightverb.analysis.measures.ranks import with_percentiles
from lightverb.analysis.measures.typed_pairs import understood_nouns
from lightverb.analysis.words import corpus_words
from lightverb.warehouse.errors import NotFound, TooLarge
from lightverb.warehouse.snapshot import Snapshot

_MOST_SENTENCES = 3 * BATCH_ITEMS
_OLD_SNAPSHOT = "This snapshot has no inventory, so it has the scores of release 0.1.0. `lightverb sync` renews them."


class LexiconRequest(Listing):
    offset: int = Field(default=0, ge=0, le=10**12, description="The rows to skip.")
    predicative: bool = Field(default=False, description="Only nouns that have a related verb: decision.")
    examples: int = Field(default=3, ge=0, le=100, description="The most sentences for each entry.")
    percentiles: bool = Field(default=False, description="Add where each score stands among the pairs', 0 to 100.")
    lines: bool = Field(default=False, description="Add the concordance's parameters for each row's frequency.")
    where: Where = Field(default=[])


class ProposalsRequest(Listing):
    basic_only: bool = Field(default=True, description="Only the basic verbs, unless verbs are named.")


class RelatedVerbsRequest(Request):
    noun: list[Wording] = Field(min_length=1, max_length=1000, description="A noun, in the corpus or not.")


@in_subcorpus
def lexicon(snapshot: Snapshot, corpus: str, request: LexiconRequest, most_rows: int | None = BATCH_ITEMS) -> Answer:
    """The ranked frames, each with its headword, scores, preferred pattern, related verb and examples."""
    pairs = counted_pairs(snapshot, corpus, request)
    if request.predicative:
        _require_related_verbs(snapshot, corpus)
    listing = Entries(snapshot, corpus, pairs, request)
    entries, chosen_by = listing.ranked(request.basic_only, request.predicative)
    entries = entries.slice(request.offset, request.limit)
    truncated, entries = entries.height > (most_rows or entries.height), entries.head(most_rows or entries.height)
    if most_rows and entries.height * request.examples > _MOST_SENTENCES:
        raise TooLarge(f"That is over {_MOST_SENTENCES:,} sentences. Lower examples or limit.")
    entries, settings = listing.described(entries)
    examples = Examples(snapshot, corpus, entries)
    preferred = listing.preferred(entries, examples.patterns(pairs.profile.measures))
    texts = examples.sentences(preferred, request.examples).group_by(KEY).agg(examples="text")
    shapes = preferred.join(texts, KEY, "left", nulls_equal=True).select(
        "entry", "examples", preferred_pattern=pattern_name(), pattern_frequency="frequency"
    )
    entries = entries.with_row_index("entry").join(shapes, "entry", "left", maintain_order="left")
    rows = entries.select(
        *("verb", "noun", "marker", "headword", "lvc_score", "corpus_score", "known", "category", "frequency"),
        *("documents", *OF_PAIR, "preferred_pattern", "pattern_frequency", "related_verb"),
        pl.col("examples").fill_null([]),
    ).to_arrow()
    if request.percentiles:
        rows, settings["percentiles_among"] = with_percentiles(snapshot, corpus, pairs, rows)
    if request.lines and listing.are_pairs:
        rows = rows.append_column("lines", pair_lines(rows, pairs.profile.measures.relations, request.where))
    elif request.lines:
        rows = rows.append_column("lines", frame_lines(rows, request.where))
    settings |= chosen_by | request.model_dump(include={"offset", "limit", "min_score"})
    return Answer(
        snapshot.id, rows, settings, truncated, [] if "lvc_frames" in snapshot.definitions else [_OLD_SNAPSHOT]
    )


def propose_pairs(snapshot: Snapshot, corpus: str, request: ProposalsRequest) -> Answer:
    """Pairs of an LVC and its full verb (make a decision, decide), best first, as the duration study reads them."""
    _require_related_verbs(snapshot, corpus)
    pairs, as_verb = counted_pairs(snapshot, corpus, request), verb_frequencies(snapshot, corpus)
    listing = Entries(snapshot, corpus, pairs, request)
    entries, chosen_by = listing.ranked(request.basic_only and not request.verb, predicative=True)
    entries, settings = listing.described(entries.filter("is_counted"))
    uses = [as_verb.get(verb, 0) for verb in entries["related_verb"]]
    entries = entries.with_columns(full_verb_frequency=pl.Series(uses, dtype=pl.Int64))
    # Each of the three words needs a vector, which a verb with its particle has not.
    usable = entries.filter(pl.col("full_verb_frequency") > 0, ~pl.concat_str("verb", "related_verb").str.contains(" "))
    settings |= chosen_by | {"total": usable.height, "listed": usable.height}
    settings |= {"without_full_verb": entries.height - usable.height}
    rows = usable.head(request.limit or usable.height).select(
        pl.col("headword").alias("lvc"),
        pl.format("{}_VERB", "verb").alias("light_verb"),
        "noun",
        pl.format("{}_VERB", "related_verb").alias("full_verb"),
        *("lvc_score", "frequency", "full_verb_frequency"),
    )
    rows = rows.with_columns(noun=pl.Series(_as_words(snapshot, corpus, rows["noun"].to_list()), dtype=pl.String))
    return Answer(snapshot.id, rows.head(BATCH_ITEMS).to_arrow(), settings, rows.height > BATCH_ITEMS)


def related_verbs(snapshot: Snapshot, corpus: str, request: RelatedVerbsRequest) -> Answer:
    """The verb that the inventory, or else WordNet, relates to each noun, and whether the noun is predicative."""
    _require_related_verbs(snapshot, corpus)
    inventory, as_verb = open_inventory(snapshot, corpus), verb_frequencies(snapshot, corpus)
    nouns, rows = understood_nouns(snapshot, corpus, request.noun).lemmas, []
    for noun, verb in zip(nouns, as_spelled(snapshot, corpus, list(map(inventory.related_verb, nouns))), strict=True):
        status = "ok" if verb else "no_related_verb" if inventory.has_noun(noun) else "not_in_wordnet"
        rows.append((noun, verb, inventory.is_predicative(noun), as_verb.get(verb, 0) if verb else None, status))
    schema = {"noun": pl.String, "related_verb": pl.String, "is_predicative": pl.Boolean}
    schema |= {"related_verb_frequency": pl.Int64, "status": pl.String}
    return Answer(snapshot.id, pl.DataFrame(rows, schema, orient="row").to_arrow(), {"corpus": corpus})


def _require_related_verbs(snapshot: Snapshot, corpus: str) -> None:
    if open_inventory(snapshot, corpus).is_empty:
        language = snapshot.corpus(corpus).language
        cause = f"Related verbs come from an inventory, and {corpus!r} has none of its language, {language}."
        raise NotFound(cause if "inventory" in snapshot.definitions else f"{cause} Run `lightverb sync`.")


def _as_words(snapshot: Snapshot, corpus: str, nouns: list[str]) -> list[str]:
    """Each with its commonest part of speech that may stand beside a verb: a Persian one may be an adjective."""
    words, admitted = corpus_words(snapshot, corpus), snapshot.corpus(corpus).profile.syntax.nominal_pos
    return [f"{noun}_{next((tag for tag in words.tags(noun) if tag in admitted), 'NOUN')}" for noun in nouns]
