"""Arguments in, one library call out. A command's module imports heavy code only inside its `command`."""

import os
import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from medsway import __version__
from medsway.cli.streams import make_printing_safe
from medsway.errors import IncompleteError, MedswayError

COMMANDS = {
    "Test a model": ("run", "score", "reproduce", "merge"),
    "Read the results": ("report", "compare", "gate", "export", "review", "agreement"),
    "Prepare data": ("show", "edits", "evidence", "inject"),
    "Defend a model": ("train", "probe"),
}
RESUMABLE = {"run", "score", "reproduce", "evidence", "inject", "train"}
BAD_INPUT, INCOMPLETE = 2, 3


def _without_types(parameters: list[Any]) -> list[Any]:
    """Typer's help would show `<bool>` after a switch, which takes no value, and `<list[str]>` after an argument."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False) or parameter.param_type_name == "argument":
            parameter.display_type_rich = lambda ctx: None
    return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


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
    app = typer.Typer(cls=_Group, no_args_is_help=True, pretty_exceptions_enable=False, callback=_about)
    for panel, names in COMMANDS.items():
        for name in names:
            app.command(name, cls=_Command, rich_help_panel=panel)(import_module(f"{__name__}.{name}").command)
    return app


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's stop is as orderly as Ctrl-C
    make_printing_safe()
    try:
        build_app()(prog_name="medsway")
    except MedswayError as problem:
        incomplete = isinstance(problem, IncompleteError)
        print(f"{'Incomplete' if incomplete else 'Error'}: {problem}", file=sys.stderr)
        sys.exit(INCOMPLETE if incomplete else BAD_INPUT)
    except SystemExit as leaving:
        if leaving.code != 128 + signal.SIGINT:  # what typer makes of KeyboardInterrupt
            raise
        saved = " Replies so far are saved; the same command resumes." if RESUMABLE & set(sys.argv[1:2]) else ""
        print(f"Interrupted.{saved}", file=sys.stderr, flush=True)
        sys.stdout.flush()
        os._exit(INCOMPLETE)  # an abandoned call may still hold a thread
