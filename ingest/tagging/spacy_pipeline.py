"""Tags raw text, and completes tagged text, with a spaCy pipeline. spaCy is optional, so it is imported late."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from lightverb.ingest.readers.batch import TOKENS, Batch
from lightverb.ingest.tagging.tag_relations import universal_relations
from lightverb.warehouse.deadline import off_the_clock
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.tuning import allow_all_imports

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

# spaCy's batches count texts, but its memory grows with their length.
_TOKENS_AT_ONCE = 5000
_UNUSED = ["ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat"]
_FIELDS = ("form", "lemma", "pos", "xpos", "feats", "head", "deprel", "space_after")


def pipeline_fingerprint(pipeline: str) -> str:
    """Changes when the pipeline may give other results. It does not load the pipeline."""
    try:
        spacy_version = metadata.version("spacy")
    except metadata.PackageNotFoundError:
        raise LightverbError(
            "A pipeline needs spaCy. Install it with `pip install '.[spacy]'` in lightverb's folder, "
            "then a model, as with `python -m spacy download en_core_web_sm`."
        ) from None
    installed = metadata.entry_points(group="spacy_models")
    for model in installed.select(name=pipeline):
        return f"spacy {spacy_version} {pipeline} {model.dist and model.dist.version}"
    folder = Path(pipeline)
    if not (folder / "config.cfg").is_file():
        raise LightverbError(
            f"There is no spaCy pipeline {pipeline!r}. Install it with `python -m spacy download NAME`, "
            "or give the folder that holds its config.cfg. "
            f"Installed: {', '.join(sorted(installed.names)) or 'none'}."
        )
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as stream:
            digest.update(bytes(path.relative_to(folder)) + hashlib.file_digest(stream, "sha256").digest())
    return f"spacy {spacy_version} {digest.hexdigest()}"


def annotate(texts: Sequence[str], pipeline: str, are_sentences: bool = False) -> pl.DataFrame:
    """One row a token, with the index of its `passage` and whether it `starts` a sentence.

    The texts have single spaces, so spaCy makes no whitespace tokens. Relations are the pipeline's own.
    """
    nlp, rows = _load(pipeline), []
    docs = map(nlp.make_doc, texts)
    for passage, doc in enumerate(_piped(nlp, map(_as_one_sentence, docs) if are_sentences else docs, [])):
        if not (doc.has_annotation("POS") or doc.has_annotation("TAG")):
            raise LightverbError(f"The pipeline {pipeline!r} gives no parts of speech; name one with a tagger.")
        for sentence in doc.sents:
            for token, link in zip(sentence, links(sentence), strict=True):
                tags = (token.lemma_, token.pos_, token.tag_, str(token.morph))
                spaced = bool(token.whitespace_) or token.i == len(doc) - 1
                rows.append((passage, token.i == sentence.start, token.text, *tags, *link, spaced))
    schema = {"passage": pl.Int64, "starts": pl.Boolean} | {name: TOKENS[name] for name in _FIELDS}
    tokens = pl.DataFrame(rows, schema=schema, orient="row")
    return tokens.with_columns(pl.col("lemma", "pos", "xpos", "feats").replace("", None))


def complete(batch: Batch, pipeline: str) -> Batch:
    """`batch`, whose tags are Universal, with the lemmas, tags and parses that its sentences lacked."""
    unattached = pl.col("head").is_null() | pl.col("deprel").is_null()
    sentence = (pl.col("position") == 1).cum_sum().alias("number")
    lacking = unattached | pl.col("lemma").is_null() | pl.col("pos").is_null()
    rows = batch.tokens.select(lacking.any().over(sentence)).to_series().arg_true()
    if rows.is_empty():
        return batch
    nlp, own = _load(pipeline), batch.tokens[rows]
    has_parser = _assigns(nlp, "token.dep")
    if not has_parser and not own["lemma"].has_nulls() and not own["pos"].has_nulls():
        raise LightverbError(f"The pipeline {pipeline!r} has no parser, so it adds nothing to tagged text.")
    found = own.with_columns(_analysed(nlp, own.with_columns(sentence)))
    found = universal_relations(batch.with_tokens(found), None).tokens
    is_untagged, is_unparsed = pl.col("pos").is_null(), unattached.any().over(sentence) & has_parser
    filled = own.select(
        pl.coalesce("lemma", found["lemma"]),
        pl.coalesce("pos", found["pos"]),
        *(pl.coalesce(name, pl.when(is_untagged).then(found[name])) for name in ("xpos", "feats")),
        *(pl.when(is_unparsed).then(found[name]).otherwise(name).alias(name) for name in ("head", "deprel")),
    )
    return batch.with_tokens(batch.tokens.with_columns(batch.tokens[c.name].clone().scatter(rows, c) for c in filled))


def _analysed(nlp: "Language", tokens: pl.DataFrame) -> pl.DataFrame:
    """What the pipeline makes of the sentences of `tokens`. Their own parts of speech stand, and decide lemmas."""
    from spacy.tokens import Doc

    words = tokens.group_by("number", maintain_order=True).agg(pl.col("form").replace("", "_"), "space_after", "pos")
    docs = (_as_one_sentence(Doc(nlp.vocab, forms, spaces)) for _, forms, spaces, _ in words.iter_rows())
    lemmatisers = [name for name in nlp.pipe_names if "lemmatizer" in name]
    retokenisers = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).retokenizes]
    needs_lemmas, rows = tokens["lemma"].has_nulls(), []
    for doc, tags in zip(_piped(nlp, docs, [*lemmatisers, *retokenisers]), words["pos"].to_list(), strict=True):
        for token, pos in zip(doc, tags, strict=True):
            if pos and pos != token.pos_:
                token.pos_ = pos
                token.set_morph(None)  # pyright: ignore[reportAttributeAccessIssue]
        for name in lemmatisers if needs_lemmas else ():
            nlp.get_pipe(name)(doc)
        rows += [(t.lemma_, t.pos_, t.tag_, str(t.morph), *link) for t, link in zip(doc, links(doc), strict=True)]
    found = pl.DataFrame(rows, {name: TOKENS[name] for name in _FIELDS[1:-1]}, orient="row")
    return found.with_columns(pl.col("lemma", "pos", "xpos", "feats").replace("", None))


def _as_one_sentence(doc: "Doc") -> "Doc":
    for token in doc:
        token.is_sent_start = token.i == 0
    return doc


@cache
@off_the_clock()
def _load(pipeline: str) -> "Language":
    pipeline_fingerprint(pipeline)
    allow_all_imports()
    try:
        import spacy

        nlp = spacy.load(pipeline, exclude=_UNUSED)
    except (ImportError, OSError, ValueError) as error:
        raise LightverbError(f"spaCy cannot load the pipeline {pipeline!r}: {error}") from None
    if not _assigns(nlp, "token.is_sent_start"):
        nlp.add_pipe("sentencizer")
    return nlp


def _assigns(nlp: "Language", attribute: str) -> bool:
    return any(attribute in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names)


def _piped(nlp: "Language", docs: Iterator["Doc"], disable: list[str]) -> Iterator["Doc"]:
    for first in docs:
        group, size = [first], len(first)
        while size < _TOKENS_AT_ONCE and (doc := next(docs, None)) is not None:
            group.append(doc)
            size += len(doc)
        yield from nlp.pipe(group, batch_size=len(group), disable=disable)


def links(sentence: Iterable["Token"]) -> Iterator[tuple[Any, Any]]:
    """Each token's head and relation. Where several have no head among these tokens, the first governs the rest."""
    tokens, root = list(sentence), None
    positions = {token.i: position for position, token in enumerate(tokens, 1)}
    for position, token in enumerate(tokens, 1):
        if not token.dep:
            yield None, None
        elif (head := positions.get(token.head.i, position)) != position:
            yield head, token.dep_
        elif root:
            yield root, "dep"
        else:
            root = position
            yield 0, "ROOT"
