"""The `aisle` command. Each verb is a module that is imported when it is asked for."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

import click

from core.base.errors import Ambiguity, Refusal, Said
from core.base.wording import command_line

# In the order of the work. The summaries are here so that --help need not import the verbs.
VERBS = {
    "open": "Open a study, or an evaluator's packet, in the window.",
    "demo": "Build the sample study, print its figures and open it.",
    "fetch": "Download something once, and print where it is.",
    "import": "Add articles and debates to a study, creating it if need be.",
    "debate": "Show or correct one debate's title, date, motion, mover and division.",
    "person": "Show or correct a person's name, seat and party, and list their debates.",
    "status": "Say what is in a study, who has done how much, and what to do next.",
    "search": "Find articles and speeches, and list those with most matches first.",
    "copies": "List reprinted articles and near-identical sentences.",
    "codebook": "Print the questions and labels that evaluators choose from, or change them.",
    "blocks": "Draw a round of sentences, and deal them into overlapping blocks.",
    "packets": "Write a file for each evaluator, with what they have yet to judge.",
    "merge": "Take in packets, other tools' exports, tables of judgments, or folders of them.",
    "history": "List every import and merge, with the number by which `aisle undo` takes it back.",
    "undo": "Take back the last import or merge, or number N in `aisle history`.",
    "key": "Print or set the answer key of a practice round.",
    "feedback": "Write each evaluator a web page that shows where they differed.",
    "team": "Look after evaluators, rounds, guidelines and flagged sentences.",
    "agreement": "Measure agreement in a study, or in files of judgments with any labels.",
    "settle": "List the sentences that are still to settle, or give one its final LABEL.",
    "gold": "Count the gold standards, or export one with its sources and judgments.",
    "predict": "Label every sentence, article and speaker.",
    "models": "List the models, add your own, or have a language model code.",
    "evaluate": "Score the classifiers, and keep the tables for the Results page and the report.",
    "compare": "Test whether one model is better than another, on the items that both predicted.",
    "shares": "Estimate shares, means and differences, with their 95% intervals.",
    "debates": "List the debates, with the stance model's accuracy in each and what went wrong.",
    "cut": "Solve one debate under given strengths and pins.",
    "export": "Write a part of a study to a file.",
    "report": "Write the protocol, agreement, standards and results as one HTML file.",
    "copy": "Save a whole copy of a study, even while it is open.",
}


class Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"annotator.cli.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(VERBS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Ambiguity as question:
            answers = (
                f"{each.words}:\n  {_command(ctx.meta['typed'], each.said)}"
                for each in question.readings
            )
            raise click.ClickException("\n\n".join([str(question), *answers])) from question
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            is_invalid = error.errno == errno.EINVAL and not error.filename
            if sys.platform == "win32" and is_invalid and not sys.stdout.isatty():
                # That is how Windows reports a closed pipe. What is left to print goes nowhere.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(1)
            raise click.ClickException(str(error)) from error


def _command(typed: Sequence[str], said: Iterable[Said]) -> str:
    """The command as it was typed, with more options, ready to be pasted."""
    options = [word for option, value in said for word in (f"--{option}", value) if word]
    end = typed.index("--") if "--" in typed else len(typed)
    return command_line(*typed[:end], *options, *typed[end:])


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
    is_encoding_chosen = "PYTHONIOENCODING" in os.environ and not sys.flags.ignore_environment
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe its old code page, which has no α.
            encoding = None if stream.isatty() or is_encoding_chosen else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # Click would take a query such as `ferr*` for a pattern of files. `options.PATH` expands paths.
    aisle(prog_name="aisle", windows_expand_args=False)
