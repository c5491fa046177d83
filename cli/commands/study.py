"""`lightverb study`."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Literal

import typer
from typer import Option

from lightverb.api.operations import OPERATIONS
from lightverb.cli.operations.calls import Call
from lightverb.cli.operations.making import add_command
from lightverb.cli.output import say, shown_progress
from lightverb.warehouse.errors import LightverbError

commands = typer.Typer(no_args_is_help=True, help="Run a study, and write its report.")


def duration(
    call: Call,
    output: Annotated[Path, Option(metavar="DIR", help="A folder for the report and its tables.")],
    pairs: Annotated[
        Path | None, Option(help="A table of light_verb, noun and full_verb; else the paper's 158.")
    ] = None,
    by: Annotated[
        list[str] | None, Option(help="A category column of --pairs; else those with few values. Repeatable.")
    ] = None,
    unknown_words: Annotated[
        Literal["drop-sentence", "skip-word"] | None, Option(help="For a word with no vector; else drop-sentence.")
    ] = None,
) -> None:
    from lightverb.analysis.study.duration import StudySettings, run_study
    from lightverb.analysis.study.output import check_folder, write_study
    from lightverb.analysis.study.pairs import paper_pairs, read_pairs
    from lightverb.analysis.study.verdict import verdicts
    from lightverb.warehouse.validation import validated

    if by and not pairs:
        raise LightverbError("--by names a column of your own --pairs.")
    settings = validated(StudySettings, call.parameters())
    listed = read_pairs(pairs, by or ()) if pairs else paper_pairs()
    opened = call.snapshot
    check_folder(output, call.force)
    with shown_progress(None) as run:
        study = run_study(opened, call.options["corpus"], listed, settings, run.progress)
        run.progress("writing the report", 0, 1)
        report = write_study(study, output, call.force)
    say(f"Scored {len(study.isolation.scored):,} of {len(listed.pairs):,} pairs in the space {settings.space}.")
    say("\n".join(f"{verdict.part}: {verdict.headline}" for verdict in verdicts(study)))
    say(f"Wrote {report} and its tables.")


add_command(
    commands,
    "duration",
    "Test whether light verb constructions are shorter than their full verbs.",
    OPERATIONS["duration_study"],
    duration,
    lambda: resolve_name("lightverb.analysis.study.duration:StudySettings"),
)
