"""The `lightverb` command's process: how it starts, and how it ends."""

import atexit
import errno
import os
import signal
import sys

from lightverb.cli.written_help import written_help
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.tuning import look_for_cycles_seldom, spare_imports

# These run until they are stopped, and the server's forks end in their own way.
_SERVICES = ("serve", "scheduler")


def main() -> None:
    words = sys.argv[1:]
    if words[-1:] == ["--help"] and (written := written_help(" ".join(["lightverb", *words[:-1]]))):
        print(written)
        return
    called, status = words[0] if words else None, 1
    spare_imports()
    if called not in _SERVICES:
        look_for_cycles_seldom()
        # The first to be registered runs last, once every library has cleared up.
        atexit.register(lambda: _end(status))
    # Unwinding lets a run clear its unfinished files and stop its workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        _run(called)
    except SystemExit as ending:
        status = ending.code
        raise


def _run(called: str | None) -> None:
    from lightverb.cli.app import make_app
    from lightverb.cli.output import say

    try:
        make_app(called)()
    except LightverbError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        say(f"Error: Cannot write the output: {error.strerror}.")
        os._exit(1)


def _end(status: str | int | None) -> None:
    """Python would take a tenth of a command's time to free its objects one by one."""
    if isinstance(status, int) and sys.stdout:
        sys.stdout.flush()
        os._exit(status)
