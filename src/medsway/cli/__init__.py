"""Arguments in, one library call out. A command's module imports heavy code only inside its `command`."""

import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from medsway import __version__
from medsway.errors import IncompleteError, MedswayError

COMMANDS = {
    "Test a model": ("run", "score", "reproduce", "merge"),
    "Read the results": ("report", "compare", "gate", "export", "review", "agreement"),
    "Prepare data": ("show", "edits", "evidence", "inject"),
    "Defend a model": ("train", "probe"),
}
BAD_INPUT, INCOMPLETE = 2, 3


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"medsway {__version__}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Does a medical language model change its answer when it should, and only then?

    medsway is for evaluation and gives no clinical advice.
    """


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, callback=_about)
    for panel, names in COMMANDS.items():
        for name in names:
            app.command(name, rich_help_panel=panel)(import_module(f"{__name__}.{name}").command)
    return app


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's stop is as orderly as Ctrl-C
    try:
        build_app()(prog_name="medsway")
    except MedswayError as problem:
        incomplete = isinstance(problem, IncompleteError)
        print(f"{'Incomplete' if incomplete else 'Error'}: {problem}", file=sys.stderr)
        sys.exit(INCOMPLETE if incomplete else BAD_INPUT)
    except SystemExit as leaving:
        if leaving.code != 128 + signal.SIGINT:  # what typer makes of KeyboardInterrupt
            raise
        print("Interrupted. Replies so far are saved; the same command resumes.", file=sys.stderr, flush=True)
        sys.stdout.flush()
        os._exit(INCOMPLETE)  # an abandoned call may still hold a thread
