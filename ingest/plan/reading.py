"""Gathers what a source's options name: tag sets, pipelines, lexicons and side tables."""

import secrets
from functools import cache, partial

import polars as pl

from lightverb.ingest.parts.read_task import Reading
from lightverb.ingest.parts.side_tables import load_side_table
from lightverb.ingest.plan.sources import Listing
from lightverb.ingest.readers.formats import READERS_REVISION, check_format
from lightverb.ingest.tagging.raw_text import Language
from lightverb.ingest.tagging.spacy_pipeline import pipeline_fingerprint
from lightverb.ingest.tagging.tagger.model import TAGGER_REVISION, load_tagger, shipped_taggers
from lightverb.ingest.tagging.tagger.training import CONTEXT_TOKENS, train
from lightverb.ingest.tagging.universal import tagset_fingerprint
from lightverb.ingest.workers.run import Run
from lightverb.sql.definitions import shipped, shipped_query
from lightverb.warehouse.errors import LightverbError, NotFound
from lightverb.warehouse.files.checksums import digest, sha256_of
from lightverb.warehouse.manifest import Corpus
from lightverb.warehouse.query.catalog import FilesByView, create_views, open_duckdb
from lightverb.warehouse.read_options import ReadOptions
from lightverb.warehouse.validation import choices


def reading_fingerprint(options: ReadOptions, corpus: str, run: Run) -> str:
    """Changes when the same files would give other rows."""
    check_format(options.input_format)
    if options.pipeline and options.lexicon:
        raise LightverbError("Give either a pipeline or a lexicon, not both.")
    try:
        tables = {field: sha256_of(path) for field, path in options.metadata.items()}
    except OSError as error:
        raise LightverbError(f"Cannot read the side table {error.filename}: {error.strerror}.") from None
    teacher = _lexicon_corpus(options.lexicon, corpus, run) if options.lexicon else None
    return digest(
        READERS_REVISION,
        options.model_dump(exclude_defaults=True, exclude={"metadata"}),
        tables,
        tagset_fingerprint(options.tagset),
        options.pipeline and pipeline_fingerprint(options.pipeline),
        teacher and [teacher.duplicates, sorted((s.sha256, s.reading) for s in teacher.sources.values())],
    )


def tagger_fingerprint(options: ReadOptions, corpus: Corpus) -> str:
    """Changes when the built-in tagger would give other tokens or tags for the same text and options."""
    if options.lexicon:
        return digest(TAGGER_REVISION, corpus.profile.tokenising.model_dump())
    return digest(TAGGER_REVISION, _shipped_tagger_hash(corpus.language))


def tagger_name(options: ReadOptions, corpus: Corpus, has_raw_text: bool) -> str:
    """For a citation; the empty text where the files bring their own tags."""
    if options.pipeline:
        return f"the pipeline {pipeline_fingerprint(options.pipeline)}"
    if not has_raw_text:
        return ""
    model = "trained on a tagged corpus" if options.lexicon else f"SHA-256 {_shipped_tagger_hash(corpus.language)}"
    return f"the built-in tagger (revision {TAGGER_REVISION}, {model})"


@cache
def _shipped_tagger_hash(language: str) -> str | None:
    path = shipped_taggers().get(language)
    return path and sha256_of(path)


def prepare_reading(listing: Listing, name: str, corpus: Corpus, run: Run) -> Reading:
    options, language = listing.options, Language(corpus.language)
    if options.lexicon:
        path = run.writer.scratch / f"{secrets.token_hex(8)}.tagger"
        tokens, counts = _teaching(run.corpora[options.lexicon], run)
        train(tokens, corpus.profile.tokenising, counts).save(path)
        language = Language(corpus.language, partial(load_tagger, path))
    tables = {field: load_side_table(field, path, options) for field, path in options.metadata.items()}
    return Reading(options, tables, corpus.profile.words, language, listing.skip_bad, run.writer.destination(name))


def _lexicon_corpus(name: str, corpus: str, run: Run) -> Corpus:
    tagged = [other for other, found in run.corpora.items() if found.has_tokens and other != corpus]
    if name not in tagged:
        raise NotFound(f"The lexicon must be another corpus of tokens, and {name!r} is not. {choices(name, tagged)}")
    return run.corpora[name]


def _teaching(teacher: Corpus, run: Run) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Sentences from all over the corpus, and the counts of all its words."""
    files = FilesByView(run.writer.warehouse.root, teacher.served_files())
    every = teacher.tokens // CONTEXT_TOKENS + 1
    with open_duckdb(run.writer.scratch, threads=run.jobs, memory_limit=f"{run.sql_memory_mb}MiB") as connection:
        create_views(connection, shipped(), files, ["tokens", "word_forms"])
        sample = pl.DataFrame(connection.sql(shipped_query("tagger_sample").select, params={"every": every}))
        return sample, pl.DataFrame(connection.table("word_forms"))
