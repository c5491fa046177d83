"""Commands that train, describe and evaluate detectors."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from lightverb.cli.commands import detector_experiments
from lightverb.cli.commands.detector_options import (
    EvidenceOption,
    ExcludeOption,
    FilesArgument,
    LanguageOption,
    MethodOption,
    ModelOption,
    ThresholdOption,
    WithoutOption,
    WordnetOption,
    make_recipe,
    open_labelled,
)
from lightverb.cli.options import (
    ConfigOption,
    EncodingOption,
    ForceOption,
    FormatOption,
    SnapshotOption,
    SpaceOption,
    TagsetOption,
    WarehouseOption,
    reading,
    text,
)
from lightverb.cli.output import print_table, say
from lightverb.warehouse.drafts import refuse_to_overwrite
from lightverb.warehouse.errors import LightverbError

commands = typer.Typer(no_args_is_help=True, help="Train and evaluate detectors of light verb constructions.")


@commands.command()
def train(
    files: FilesArgument,
    language: LanguageOption,
    output: Annotated[Path, text("The model file to write.", "MODEL")],
    base: Annotated[
        Path | None, text("Add the files' examples to this model: a file, or default.", "MODEL", "--from", "--base")
    ] = None,
    method: MethodOption = None,
    without: WithoutOption = None,
    corpus: EvidenceOption = None,
    space: SpaceOption = None,
    wordnet: WordnetOption = None,
    exclude: ExcludeOption = None,
    credit: Annotated[str, text("The sources and licence of the data, kept in the model.", "TEXT")] = "",
    force: ForceOption = False,
    tagset: TagsetOption = None,
    encoding: EncodingOption = None,
    snapshot: SnapshotOption = None,
    warehouse: WarehouseOption = None,
    config: ConfigOption = None,
) -> None:
    """Train a detector on labelled files."""
    from lightverb.analysis.detector.choice import choose_model
    from lightverb.analysis.detector.model import train
    from lightverb.analysis.detector.model_file import save_model
    from lightverb.warehouse.manifest import SHIPPED_DETECTOR

    refuse_to_overwrite(output, force)
    options = reading(tagset=tagset, encoding=encoding)
    if base:
        if method or without or corpus or space or wordnet or snapshot:
            raise LightverbError(
                "--from keeps the method, features and evidence of its model. Leave those options out."
            )
        start = choose_model(language, None if str(base) == SHIPPED_DETECTOR else base).model
        examples = open_labelled(files, start.words, options, exclude).examples
        save_model(start.with_examples(examples, credit), output)
    else:
        evidence = {"corpus": corpus, "space": space, "snapshot": snapshot, "warehouse": warehouse, "config": config}
        recipe = make_recipe(language, method, without, wordnet=wordnet, **evidence)
        examples = open_labelled(files, recipe.words, options, exclude).examples
        save_model(train(examples, replace(recipe, credit=credit)), output)
    lvcs = sum(len(example.gold) for example in examples)
    say(f"Trained on {lvcs:,} LVCs in {len(examples):,} sentences. Wrote {output} ({output.stat().st_size:,} bytes).")


@commands.command()
def evaluate(
    files: FilesArgument,
    model: ModelOption = None,
    predicted: Annotated[Path | None, text("Score this .cupt file, from any system, and run no model.", "FILE")] = None,
    training: Annotated[
        list[Path] | None,
        text("What that system was trained on, to tell seen from unseen. Repeatable.", "FILE", "--train"),
    ] = None,
    language: Annotated[
        str | None, text("Use the model that ships for it; with --predicted, fold lemmas by it.", "CODE")
    ] = None,
    unparsed: Annotated[bool, typer.Option("--unparsed", help="Hide the parse and features from the model.")] = False,
    threshold: ThresholdOption = None,
    exclude: ExcludeOption = None,
    form: FormatOption = "table",
    tagset: TagsetOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Score a model, or a file of predictions, against gold files."""
    import polars as pl

    from lightverb.analysis.detector.choice import choose_model
    from lightverb.analysis.detector.evaluation.scoring import Scorer
    from lightverb.ingest.detection.labelled import read_predictions
    from lightverb.ingest.detection.marking import language_of
    from lightverb.warehouse.language.profile import Words, language_code, load_profile

    if (model or unparsed or exclude or threshold is not None) if predicted else training:
        raise LightverbError(
            "--model, --unparsed, --threshold and --exclude run a model; --predicted and --train score a file."
        )
    options = reading(tagset=tagset, encoding=encoding)
    if predicted:
        words = load_profile(language_code(language)).words if language else Words()
        gold = open_labelled(files, words, options, None).examples
        taught = open_labelled(training, words, options, None).examples if training else None
        seen = {lvc.lemmas(sentence) for sentence, lvcs in taught for lvc in lvcs} if taught else None
        predictions = read_predictions(predicted, gold, words, options)
    else:
        loaded = choose_model(language, model, threshold).model
        gold, seen = open_labelled(files, loaded.words, options, exclude).examples, loaded.seen
        gold = [example._replace(sentence=loaded.lemmatiser.complete(example.sentence)) for example in gold]
        tokens = [word for sentence, _ in gold for word in zip(sentence.written, sentence.pos, strict=True)]
        language_of(loaded, say).check(pl.DataFrame(tokens, ["form", "pos"], orient="row"))
        predictions = loaded.detect([example.sentence.views()[-1 if unparsed else 0] for example in gold])
    scores = Scorer().add(gold, predictions, seen).table()
    print_table(scores, form)


@commands.command()
def describe(
    model: ModelOption = None,
    language: Annotated[str | None, text("Describe the model that ships for it; else English.", "CODE")] = None,
    form: FormatOption = "table",
) -> None:
    """Show a model's language, method, evidence and credit."""
    import pyarrow as pa

    from lightverb.analysis.detector.choice import choose_model

    facts = choose_model(language, model).model.facts()
    table = pa.Table.from_pylist([{"fact": name, "value": str(value)} for name, value in facts.items()])
    print_table(table, form)


commands.command()(detector_experiments.experiments)
