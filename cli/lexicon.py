"""The commands for the lexicon and the explanation of its scores."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from lightverb.cli.output import print_answer, print_table, say
from lightverb.cli.requests import Call, request_command
from lightverb.cli.scoring_output import say_how, write_file
from lightverb.warehouse.errors import LightverbError

commands = typer.Typer()


@request_command(commands, "lexicon.entries:LexiconRequest", commas=True)
def lexicon(
    call: Call,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write .csv, .xlsx or .jsonl; else print.")
    ] = None,
) -> None:
    """Write the ranked lexicon: each pair with its scores, preferred pattern, related verb and examples."""
    from lightverb.analysis.lexicon.entries import lexicon
    from lightverb.analysis.lexicon.export import file_format

    rendered = file_format(output) if output else None
    if output and call.form != "table" and not output.suffix.lower().startswith(f".{call.form}"):
        raise LightverbError("The ending of --output chooses the file's format. Leave out --format.")
    answer = call.ask(partial(lexicon, most=None))
    if output and rendered:
        write_file(output, rendered(answer))
        say(f"Wrote {answer.rows.num_rows:,} entries to {output}, ordered by {answer.settings['sort']}.")
    else:
        print_answer(answer, call.form)
    say_how(answer)


@request_command(commands, "lexicon.explanation:ExplanationRequest", commas=True)
def explain(
    call: Call,
    show: Annotated[
        Literal["factors", "patterns", "sentences", "neighbours"] | None,
        typer.Option(help="One part. Else a table shows all, and CSV or JSON the factors."),
    ] = None,
) -> None:
    """Explain a pair's scores: their factors, the counts by pattern, sentences, and LVC_SIM's neighbours."""
    import pyarrow as pa

    from lightverb.analysis.lexicon.explanation import explain

    answer = call.ask(explain)
    parts = {name: pa.Table.from_pylist(answer.settings[name]) for name in ("patterns", "sentences", "neighbours")}
    parts = {"factors": answer.rows} | parts
    if show or call.form != "table":
        rows = parts[show or "factors"]
        if rows or call.form == "json":
            print_table(rows, call.form)
        elif show == "neighbours" and answer.settings["scores"]["frequency"] >= answer.settings["threshold"]:
            say("The pair is seen at least --threshold times, so LVC_SIM borrows nothing.")
        else:
            say(f"The pair has no {show}.")
    else:
        for name, rows in ((name, rows) for name, rows in parts.items() if rows):
            print(f"{name.capitalize()}:", flush=True)
            print_table(rows, call.form)
            print(flush=True)
    if why := answer.settings["scores"]["why_null"]:
        say(why)
    say_how(answer)


@request_command(commands, "lexicon.entries:RelatedVerbsRequest", commas=True)
def related_verbs(call: Call, noun: Annotated[list[str], typer.Argument(help="Nouns' lemmas.")]) -> None:
    """Give the verb that WordNet relates to each noun: decision, decide."""
    from lightverb.analysis.lexicon.entries import related_verbs

    print_answer(call.ask(related_verbs), call.form)


@request_command(commands, "lexicon.entries:ProposalsRequest", commas=True)
def propose_pairs(
    call: Call,
    basic_only: Annotated[bool, typer.Option("--basic-only/--any-verb", help="Whether verbs must be basic.")] = True,
) -> None:
    """Propose pairs of an LVC and its full verb. As CSV they are a pairs file for the duration study."""
    from lightverb.analysis.lexicon.entries import propose_pairs

    answer = call.ask(propose_pairs)
    print_answer(answer, call.form)
    say_how(answer)
