"""Commands that add, update and drop corpora."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from lightverb.cli.options import (
    ClusterOption,
    ColumnsOption,
    ConfigOption,
    EncodingOption,
    JobsOption,
    MemoryOption,
    TagsetOption,
    WarehouseOption,
    existing_warehouse,
    open_warehouse,
    text,
)
from lightverb.cli.output import say, shown_progress
from lightverb.warehouse.errors import LightverbError

commands = typer.Typer()

AllowShrinkOption = Annotated[
    bool, typer.Option("--allow-shrink", help="Go on though files with over a fifth of a corpus have vanished.")
]
JudgementsOption = Annotated[
    list[str] | None, text("A table of your accepted and refused pairs or mentions, or none. Repeatable.", "FILE")
]


@commands.command()
def ingest(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files, folders or archives; else those in lightverb.toml.")
    ] = None,
    corpus: Annotated[
        str | None, typer.Option("--corpus", metavar="NAME", help="The corpus. A preview needs none.")
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show how the first sentences would be read, and store nothing.")
    ] = False,
    language: Annotated[str | None, text("en, hu, fa or another code. Needed unless it is English.", "CODE")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Remove the corpus's other sources.")] = False,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="Set a faulty file aside and go on.")] = False,
    allow_shrink: AllowShrinkOption = False,
    duplicates: Annotated[
        Literal["keep", "drop-documents", "drop-sentences"] | None,
        typer.Option(help="Keep repeated text, or drop-documents or drop-sentences. A new corpus keeps it."),
    ] = None,
    detector: Annotated[
        str | None, text("Find LVCs with this model: a file, default, encoder, list or none.", "MODEL")
    ] = None,
    judgements: JudgementsOption = None,
    input_format: Annotated[
        str | None,
        text(
            "conllu, token-table, bnc, bnc2014, tei, vertical, bijankhan, tagged, coca-text, leipzig, text or counts.",
            "NAME",
        ),
    ] = None,
    encoding: EncodingOption = None,
    columns: ColumnsOption = None,
    tagset: TagsetOption = None,
    pipeline: Annotated[str | None, text("A spaCy pipeline, to tag raw text or parse tagged text.", "NAME")] = None,
    lexicon: Annotated[str | None, text("A tagged corpus of the warehouse to train the tagger on.", "CORPUS")] = None,
    text_column: Annotated[str | None, text("The column of a table that holds raw text.", "NAME")] = None,
    where: Annotated[list[str] | None, text("Keep only what has this metadata. Repeatable.", "FIELD=VALUE")] = None,
    metadata: Annotated[list[str] | None, text("Join a side table on this field. Repeatable.", "FIELD=FILE")] = None,
    metadata_key: Annotated[
        list[str] | None, text("The column of that side table with the ids.", "FIELD=COLUMN")
    ] = None,
    metadata_columns: Annotated[
        list[str] | None, text("The columns of that side table, if it has no header.", "FIELD=A,B,…")
    ] = None,
    path_fields: Annotated[
        str | None, text("Take metadata from paths, as with '{year}-{author}.txt'.", "PATTERN")
    ] = None,
    jobs: JobsOption = None,
    memory_limit_mb: MemoryOption = None,
    cluster: ClusterOption = None,
    warehouse: WarehouseOption = None,
    config: ConfigOption = None,
) -> None:
    """Add or update a corpus's sources.

    A source that is ingested again with no reading options keeps those it has.
    """
    from lightverb.ingest.head_start import started_for
    from lightverb.ingest.workers.pool import tune_for_ingest

    tune_for_ingest()
    if corpus is None and not preview:
        raise typer.BadParameter("name the corpus, or ask for a --preview", param_hint="--corpus")
    with (
        started_for([] if preview or cluster else paths or [], jobs) as processes,
        shown_progress(jobs, memory_limit_mb=memory_limit_mb, cluster=cluster, processes=processes) as options,
    ):
        from lightverb.ingest.commands import ingest_corpus

        report = ingest_corpus(
            open_warehouse(warehouse),
            corpus or "preview",
            paths or (),
            preview=preview,
            language=language,
            replace=replace,
            skip_bad=skip_bad,
            allow_shrink=allow_shrink,
            duplicates=duplicates,
            detector=detector,
            judgements=judgements,
            input_format=input_format,
            encoding=encoding,
            columns=columns,
            tagset=tagset,
            pipeline=pipeline,
            lexicon=lexicon,
            text_column=text_column,
            where=_assignments("--where", where),
            metadata=_one_each("--metadata", metadata),
            metadata_key=_one_each("--metadata-key", metadata_key),
            metadata_columns=_one_each("--metadata-columns", metadata_columns),
            path_fields=path_fields,
            config=config,
            options=options,
        )
    (typer.echo if preview else say)(str(report))


@commands.command()
def sync(
    corpus: Annotated[list[str] | None, text("Only this corpus. Repeatable.", "NAME")] = None,
    judgements: JudgementsOption = None,
    settle_seconds: Annotated[
        float, typer.Option(min=0, help="Leave for the next run the files changed within this many seconds.")
    ] = 0,
    allow_shrink: AllowShrinkOption = False,
    jobs: JobsOption = None,
    memory_limit_mb: MemoryOption = None,
    cluster: ClusterOption = None,
    warehouse: WarehouseOption = None,
    config: ConfigOption = None,
) -> None:
    """Bring every corpus in line with its sources and settings."""
    from lightverb.ingest.workers.pool import tune_for_ingest

    tune_for_ingest()
    from lightverb.ingest.commands import SyncFailed, sync_corpora

    with shown_progress(jobs, memory_limit_mb=memory_limit_mb, cluster=cluster) as options:
        try:
            sync_corpora(
                open_warehouse(warehouse),
                corpus or (),
                judgements=judgements,
                allow_shrink=allow_shrink,
                settle_seconds=settle_seconds,
                config=config,
                options=options,
                on_outcome=lambda outcome: say(str(outcome)),
            )
        except SyncFailed:
            # Each failure was printed as it came.
            raise typer.Exit(1) from None


@commands.command()
def drop(corpus: Annotated[str, typer.Argument(help="The corpus.")], warehouse: WarehouseOption = None) -> None:
    """Remove a corpus. Earlier snapshots keep it until they are collected."""
    from lightverb.ingest.jobs import drop

    with shown_progress(None) as options:
        snapshot = drop(existing_warehouse(warehouse), corpus, options)
    say(f"Dropped {corpus} in snapshot {snapshot.id}. `lightverb snapshots rollback` brings it back.")


def _one_each(option: str, given: list[str] | None) -> dict[str, str]:
    values = _assignments(option, given)
    if repeated := [field for field, own in values.items() if len(own) > 1]:
        raise LightverbError(f"{option} takes one table for the field {repeated[0]!r}. Put their columns in one.")
    return {field: own for field, (own,) in values.items()}


def _assignments(option: str, given: list[str] | None) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for typed in given or ():
        field, _, value = (part.strip() for part in typed.partition("="))
        if not (field and value):
            raise LightverbError(f"{option} takes a field, = and a value, not {typed!r}.")
        values.setdefault(field, []).append(value)
    return values
