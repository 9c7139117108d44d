"""The `aisle` command. Each verb is a module that is imported when it is asked for."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from core.records.errors import Refusal

# In the order of the work, which is the order of --help.
VERBS = (
    *("open", "demo", "fetch", "import", "status"),
    *("blocks", "packets", "merge", "team", "agreement", "gold"),
    *("predict", "evaluate", "cut", "export", "report", "copy"),
)


class Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"annotator.cli.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Verbs, invoke_without_command=True)
@click.help_option("-h", "--help")
@click.version_option(package_name="aisle-annotator", prog_name="Aisle")
@click.pass_context
def aisle(context: click.Context) -> None:
    """Build gold standards for opinion in political text, and review classifiers against them.

    With no command, opens the window on its start page.
    """
    if context.invoked_subcommand is None:
        from annotator.cli.open import show_window

        show_window(None)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every console has κ or emoji
    aisle(prog_name="aisle")
