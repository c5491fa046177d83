"""Tags a corpus as it is ingested. A file is tagged once for each model, whatever part it moves to."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lightverb.analysis.detector.choice import packed_model
from lightverb.analysis.detector.mentions import MENTIONS, REVISION, TOKEN_COLUMNS, find_mentions
from lightverb.analysis.detector.model_file import parse_model, read_model, shipped_model
from lightverb.ingest.derive.judgements import with_judgements
from lightverb.ingest.parts.files import FileKey, read_frame, write_view
from lightverb.ingest.parts.rows import SENTENCE
from lightverb.ingest.workers.run import Run
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.files.checksums import digest
from lightverb.warehouse.files.integrity import checked_path
from lightverb.warehouse.language.profile import Words
from lightverb.warehouse.manifest import (
    DETECTOR_NAMES,
    LIST_DETECTOR,
    NO_DETECTOR,
    SHIPPED_DETECTOR,
    Corpus,
    Detector,
    Part,
    StoredFile,
)
from lightverb.warehouse.writer import Destination

# Below this, starting processes that each load the model costs more than it saves.
_PROCESS_TOKENS = 3_500_000


@dataclass(frozen=True)
class _Task:
    part: Part
    # The part's sentences that an earlier snapshot has tagged, and their mentions.
    tagged: pl.DataFrame
    mentions: pl.DataFrame
    model: StoredFile
    words: Words
    recipe: str
    destination: Destination


def with_detector(name: str, corpus: Corpus, asked: str | None, run: Run, notes: list[str]) -> Corpus:
    """`corpus` with a copy of the model `asked` for, else of the one that it has, as that file now is."""
    earlier = corpus.detector
    location = asked or (earlier.location if earlier else NO_DETECTOR)
    previous = run.corpora.get(name)
    has_first_judgements = corpus.judgements and not (previous and previous.judgements)
    is_unchosen = asked == SHIPPED_DETECTOR or (not asked and has_first_judgements)
    has_only_list = not earlier or earlier.location == LIST_DETECTOR
    if corpus.judgements and is_unchosen and has_only_list and not shipped_model(corpus.language).is_file():
        location = LIST_DETECTOR
    if location == LIST_DETECTOR and not corpus.judgements:
        if asked:
            raise LightverbError(
                "The detector `list` finds only the pairs that you accept. Name them with --judgements."
            )
        location = NO_DETECTOR
    if location == NO_DETECTOR:
        return corpus.model_copy(update={"detector": None})
    path = None if location == SHIPPED_DETECTOR else Path(location)
    if earlier and not asked and path and location not in DETECTOR_NAMES and not path.exists():
        notes.append(f"The model {path} is gone, so the warehouse's copy of it was used.")
        path = checked_path(run.writer.warehouse.root, earlier.model)
    packed = packed_model(corpus.language, path)
    language = parse_model(packed, str(path)).language if path else corpus.language
    if language != corpus.language:
        raise LightverbError(f"The model {path} is for {language!r}, and the corpus is {corpus.language!r}.")
    if earlier and earlier.model.sha256 == hashlib.sha256(packed).hexdigest():
        model = earlier.model
    else:
        model = run.writer.destination(name).add("detector", lambda copy: copy.write_bytes(packed), suffix="lvc")
    return corpus.model_copy(update={"detector": Detector(location=location, model=model)})


def with_mentions(name: str, corpus: Corpus, unchanged: Collection[FileKey], run: Run, notes: list[str]) -> Corpus:
    """`corpus` with its judgements and mentions up to date. `unchanged` are the files that this run did not read."""
    return with_judgements(name, _detected(name, corpus, unchanged, run, notes), run, notes)


def _detected(name: str, corpus: Corpus, unchanged: Collection[FileKey], run: Run, notes: list[str]) -> Corpus:
    if corpus.detector is None:
        return corpus.model_copy(update={"parts": tuple(part.with_detected(None) for part in corpus.parts)})
    destination, model, words = run.writer.destination(name), corpus.detector.model, corpus.profile.words
    recipe = digest(REVISION, model.sha256, words.model_dump(mode="json"))
    stale = [part for part in corpus.text_parts if not (part.detected and part.detected.recipe == recipe)]
    # Parts that were packed together or lost a file still have their mentions in the previous snapshot.
    previous, staying = run.corpora.get(name), {part.read for part in corpus.parts}
    gone = [
        (part, part.detected)
        for part in (previous.parts if previous and stale else ())
        if part.detected and part.detected.recipe == recipe and part.read not in staying
    ]
    tagged = pl.concat(
        [pl.DataFrame(schema=MENTIONS)[SENTENCE], *(_sentences(part, unchanged, destination.root) for part, _ in gone)]
    )
    mentions = pl.concat([pl.DataFrame(schema=MENTIONS), *(read_frame(destination.root, file) for _, file in gone)])

    def task(part: Part) -> _Task:
        own = read_frame(destination.root, part.file("stored_sentences"), SENTENCE).join(tagged, SENTENCE, "semi")
        return _Task(part, own, mentions.join(own, SENTENCE, "semi"), model, words, recipe, destination)

    files, tokens = {}, 0
    processes = len(stale) > 1 and (run.processes.are_started or sum(p.tokens for p in stale) > _PROCESS_TOKENS)
    for part, (file, count) in zip(stale, run.map(_tag, map(task, stale), processes), strict=True):
        files[part.read], tokens = file, tokens + count
        run.options.progress(f"{name}: detecting", len(files), len(stale))
    if tokens:
        notes.append(f"Looked for LVCs in {tokens:,} tokens. The view lvc_mentions lists them.")
    parts = (part.with_detected(files[part.read]) if part.read in files else part for part in corpus.parts)
    return corpus.model_copy(update={"parts": tuple(parts)})


def _sentences(part: Part, files: Collection[FileKey], root: Path) -> pl.DataFrame:
    documents = read_frame(root, part.file("stored_documents"), ["document", "source", "path"])
    kept = documents.filter(pl.Series([key in files for key in documents["source", "path"].rows()], dtype=pl.Boolean))
    return read_frame(root, part.file("stored_sentences"), SENTENCE).join(kept, "document", "semi")


def _tag(task: _Task) -> tuple[StoredFile, int]:
    """The part's mentions, and how many tokens had to be looked at."""
    root = task.destination.root
    model = parse_model(read_model(checked_path(root, task.model)), task.model.path)
    tokens = _untagged_tokens(task)
    mentions = pl.concat([task.mentions, pl.DataFrame(find_mentions(tokens, model, task.words))])
    file = write_view("stored_mentions", mentions.sort(*SENTENCE, "mention"), task.destination, task.recipe)
    return file, len(tokens)


def _untagged_tokens(task: _Task) -> pa.Table | pl.DataFrame:
    root, file = task.destination.root, task.part.file("stored_tokens")
    if task.tagged.height:
        return read_frame(root, file, TOKEN_COLUMNS).join(task.tagged, SENTENCE, "anti", maintain_order="left")
    # The file holds text as numbers already, which is how the detector wants it.
    with pq.ParquetFile(checked_path(root, file), read_dictionary=TOKEN_COLUMNS) as stored:
        return stored.read(TOKEN_COLUMNS, use_threads=False)
