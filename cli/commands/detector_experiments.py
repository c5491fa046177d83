"""The command that runs the paper's experiments."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from lightverb.cli.commands.detector_options import (
    EvidenceOption,
    FilesArgument,
    LanguageOption,
    MethodOption,
    WithoutOption,
    WordnetOption,
    chosen,
    make_recipe,
    open_labelled,
)
from lightverb.cli.options import (
    ConfigOption,
    EncodingOption,
    ForceOption,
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

_STEPS = ("statistics", "comparison", "cross-domain", "adaptation", "ablation")
_BETWEEN_DOMAINS = {"cross-domain", "adaptation"}

Names = list[str] | None


def experiments(
    files: FilesArgument,
    language: LanguageOption,
    output: Annotated[Path, text("The folder for the tables and the plot.", "DIR")],
    only: Annotated[Names, text(f"Some of {', '.join(_STEPS)}.", "LIST")] = None,
    domain_field: Annotated[str | None, text("Documents' metadata that names their domain.", "FIELD")] = None,
    domain_pattern: Annotated[str | None, text("What in a document's id names its domain.", "REGEX")] = None,
    source: Annotated[Names, text("The source domains; else all.", "LIST")] = None,
    target: Annotated[Names, text("The target domains; else all.", "LIST")] = None,
    folds: Annotated[int, typer.Option(min=2, max=100, help="The folds of each cross-validation.")] = 10,
    sizes: Annotated[str | None, text("Target sentences on the curves; else 500 to 3000 by 500.", "LIST")] = None,
    test: Annotated[Path | None, text("Compare and ablate on this file, in place of folds.", "FILE")] = None,
    method: MethodOption = None,
    compare: Annotated[Names, text("The methods to compare; else all.", "LIST")] = None,
    ablate: Annotated[Names, text("The feature groups to ablate; else all that the method has.", "LIST")] = None,
    without: WithoutOption = None,
    corpus: EvidenceOption = None,
    space: SpaceOption = None,
    wordnet: WordnetOption = None,
    force: ForceOption = False,
    tagset: TagsetOption = None,
    encoding: EncodingOption = None,
    snapshot: SnapshotOption = None,
    warehouse: WarehouseOption = None,
    config: ConfigOption = None,
) -> None:
    """Run the experiments of Vincze et al. (2013) on labelled corpora.

    Each FILE is a domain, unless --domain-field or --domain-pattern divides them.
    """
    import pyarrow as pa

    from lightverb.analysis.cells import csv_chunks
    from lightverb.analysis.detector.evaluation.curves import plot_curves
    from lightverb.analysis.detector.evaluation.experiments import PAPER_SIZES, Experiments
    from lightverb.analysis.detector.evaluation.statistics import corpus_statistics
    from lightverb.analysis.detector.features.sources import GROUPS
    from lightverb.analysis.detector.methods.table import BUILT_IN_METHODS, METHODS

    for path in (*output.glob("*.csv"), output / "adaptation.png"):
        refuse_to_overwrite(path, force)
    steps, methods = (
        chosen("--only", only, _STEPS) or _STEPS,
        chosen("--compare", compare, list(METHODS)) or BUILT_IN_METHODS,
    )
    groups, points = chosen("--ablate", ablate, GROUPS), _numbers(sizes) if sizes else PAPER_SIZES
    evidence = {"corpus": corpus, "space": space, "snapshot": snapshot, "warehouse": warehouse, "config": config}
    needs_text = "comparison" in steps and "crf" in methods
    recipe = make_recipe(language, method, without, wordnet=wordnet, needs_text=needs_text, **evidence)
    # These experiments measure what labelled data teaches, and an inventory may have been drawn from that data.
    recipe = replace(recipe, without=recipe.without | {"inventory"})
    options = reading(tagset=tagset, encoding=encoding)
    domains = open_labelled(files, recipe.words, options, None).domains(domain_field, domain_pattern)
    tested = open_labelled([test], recipe.words, options, None).examples if test else None
    run = Experiments(domains, recipe, folds, tested, say)
    pairs = run.pairs(chosen("--source", source, list(domains)), chosen("--target", target, list(domains)))
    if not pairs and _BETWEEN_DOMAINS & {*steps}:
        lack = "need two domains: give two files, --domain-field or --domain-pattern."
        if only:
            raise LightverbError(f"Cross-domain and adaptation {lack}")
        say(f"Skipping cross-domain and adaptation, which {lack}")
    if (pairs and _BETWEEN_DOMAINS & {*steps}) or (not test and {"comparison", "ablation"} & {*steps}):
        for note in run.notes():
            say(note)

    def tables() -> Iterator[tuple[str, pa.Table]]:
        if "statistics" in steps:
            yield from corpus_statistics(domains).items()
        if "comparison" in steps:
            yield "comparison", run.comparison(methods)
        if pairs and "cross-domain" in steps:
            yield "cross-domain", run.cross_domain(pairs)
        if pairs and "adaptation" in steps:
            curves = run.adaptation(pairs, points)
            plot_curves(curves, output / "adaptation.png")
            yield "adaptation", curves
        if "ablation" in steps:
            yield "ablation", run.ablation(groups or run.groups_in_use())

    try:
        output.mkdir(parents=True, exist_ok=True)
        for name, table in tables():
            (output / f"{name}.csv").write_bytes(b"".join(csv_chunks(table.schema, table.to_batches())))
            print(f"\n{name}", flush=True)
            print_table(table, "table")
    except BrokenPipeError:
        raise
    except OSError as error:
        raise LightverbError(f"Cannot write to {output}: {error.strerror}.") from None
    say(f"The results are in {output}.")


def _numbers(listed: str) -> list[int]:
    parts = [part.strip() for part in listed.split(",")]
    if not all(part.isdecimal() and int(part) > 0 for part in parts):
        raise LightverbError(
            f"--sizes takes numbers of sentences with commas between, such as 500,1000, not {listed!r}."
        )
    return [int(part) for part in parts]
