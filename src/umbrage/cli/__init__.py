"""The `umbrage` command. Each subcommand is the function `command` in the module of its name."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from umbrage.errors import InputError, UmbrageError
from umbrage.printing import say

COMMANDS = (
    "check",
    "scan",
    "evaluate",
    "train",
    "serve",
    "recipes",
    "tune",
    "reproduce",
    "explore",
    "data",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"umbrage {version('umbrage')}")
        raise typer.Exit


def _umbrage(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find offensive language: is a text offensive, is it aimed at someone, and at whom?"""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit with its status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal or pipe takes emoji
    # Rich's tracebacks can quote local variables, and those hold users' text.
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_umbrage)
    # Importing only the command that was asked for keeps start-up short.
    for name in [name for name in COMMANDS if arguments[:1] == [name]] or COMMANDS:
        app.command(name)(import_module(f"umbrage.cli.{name}").command)
    try:
        if sys.stdin is None and "-" in arguments:
            raise InputError("Standard input is closed, so there is nothing to read from it.")
        app(arguments, prog_name="umbrage")
    except UmbrageError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        say(f"Error: {error.strerror or error}{place}")
        sys.exit(1)
