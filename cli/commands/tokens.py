"""Commands for the server's bearer tokens."""

from typing import Annotated

import typer

from lightverb.cli.options import FormatOption, WarehouseOption, existing_warehouse, open_warehouse
from lightverb.cli.output import print_rows, say

commands = typer.Typer(no_args_is_help=True, help="Create, list and revoke access tokens.")

TokenName = Annotated[str, typer.Argument(help="Whose token it is. The request log shows this.")]


@commands.command()
def create(
    name: TokenName,
    corpus: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Limit it to this corpus. Repeatable.")
    ] = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Print a new token, once. From then on every request needs one."""
    from lightverb.server.bearer_tokens import create_token

    store = open_warehouse(warehouse)
    absent = [wanted for wanted in corpus or () if wanted not in store.snapshot().corpora]
    print(create_token(store.root, name, corpus))
    say("Only its hash is kept, so it cannot be shown again.")
    if absent:
        say(f"There is no corpus {', '.join(absent)} yet; the token will read one of that name.")


@commands.command("list")
def list_(form: FormatOption = "table", warehouse: WarehouseOption = None) -> None:
    """List the tokens' names and corpora."""
    import pyarrow as pa

    from lightverb.server.bearer_tokens import read_tokens

    schema = pa.schema({"name": pa.string(), "corpora": pa.list_(pa.string()), "created": pa.string()})
    tokens = [token.model_dump() for token in read_tokens(existing_warehouse(warehouse).root)]
    print_rows(schema, [pa.RecordBatch.from_pylist(tokens, schema)], form)


@commands.command()
def revoke(name: TokenName, warehouse: WarehouseOption = None) -> None:
    """End a token at once, also on a running server."""
    from lightverb.server.bearer_tokens import revoke_token

    revoke_token(existing_warehouse(warehouse).root, name)
    say(f"Revoked {name}.")
