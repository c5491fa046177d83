"""The command that marks the LVCs of a file."""

import sys
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import typer

from lightverb.cli.commands.detector_options import ModelOption, ThresholdOption
from lightverb.cli.options import ColumnsOption, EncodingOption, TagsetOption, reading, text
from lightverb.cli.output import print_table, say
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.tuning import hide_torch_from_spacy

commands = typer.Typer()


@commands.command()
def detect(
    file: Annotated[
        Path, typer.Argument(help="CoNLL-U, raw text or any format that ingest reads; - is standard input.")
    ],
    language: Annotated[str | None, text("Use the model that ships for it; else English.", "CODE")] = None,
    model: ModelOption = None,
    judgements: Annotated[
        list[Path] | None,
        text("A table of your accepted and refused pairs, which overrule the model. Repeatable.", "FILE"),
    ] = None,
    threshold: ThresholdOption = None,
    form: Annotated[
        Literal["cupt", "table", "csv", "json"],
        typer.Option("--format", case_sensitive=False, help="All but cupt list the LVCs, with type and confidence."),
    ] = "cupt",
    pipeline: Annotated[str | None, text("A spaCy pipeline to tag or parse with, or built-in.", "NAME")] = None,
    input_format: Annotated[str | None, text("As for ingest; by default the content decides.", "NAME")] = None,
    text_column: Annotated[str | None, text("A table's column of raw text; else text.", "NAME")] = None,
    columns: ColumnsOption = None,
    tagset: TagsetOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Mark the light verb constructions of a file, and print it as .cupt."""
    if pipeline is None:
        hide_torch_from_spacy()
    from lightverb.analysis.detector.choice import choose_model, model_beside_list
    from lightverb.analysis.tables.given_table import TableFile
    from lightverb.api.detection import pasted_piece
    from lightverb.ingest.detection import cupt
    from lightverb.ingest.detection.files import pieces_of
    from lightverb.ingest.detection.marking import BUILT_IN_TAGGER, choose_tagger, listing, mark
    from lightverb.ingest.judgements.for_text import text_judgements

    loaded = choose_model(language, model_beside_list(language, model, bool(judgements)), threshold).model
    judged = text_judgements([*map(TableFile, judgements)], loaded, say) if judgements else None
    options = reading(
        tagset=tagset,
        encoding=encoding,
        pipeline=pipeline,
        input_format=input_format,
        text_column=text_column,
        columns=columns,
    )
    tagger = choose_tagger(loaded, pipeline)
    with tempfile.TemporaryDirectory(prefix="lightverb-") as scratch:
        piped = str(file) == "-"
        path = pasted_piece(sys.stdin.buffer.read(), Path(scratch), "").location if piped else file
        label, readable = "standard input" if piped else None, options.model_copy(update={"pipeline": tagger})
        (kind, piece), *others = pieces_of(path, readable, Path(scratch), label)
        if others:
            raise LightverbError(f"{file} holds several files. Name one, or use `lightverb ingest --detector`.")
        if kind == "text":
            say(f"Raw text is tagged by {'the built-in tagger' if tagger == BUILT_IN_TAGGER else tagger}.")
        marked = mark(kind, piece, loaded, options, say, judged)
        if form == "table":
            rows, shown = listing(marked), ["sentence", "text", "category", "type", "confidence", "sentence_text"]
            print_table(rows.select(["id", *shown] if rows["id"].null_count < rows.num_rows else shown), form)
        elif form != "cupt":
            print_table(listing(marked), form)
        else:
            lines = cupt.relabelled(piece, options.encoding, marked) if kind == "conllu" else cupt.written_anew(marked)
            sys.stdout.buffer.writelines(line.encode() for line in lines)
            sys.stdout.buffer.flush()
