"""Writes the command reference from `--help`. Its longer paragraphs would repeat the guides."""

import inspect
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from annotator.cli.main import aisle

HEADING = """# Commands

This page lists every command and option. `make docs` writes it from `--help`, which says more
about each command. [Scripting](scripting.md) describes the JSON and the exit status.
"""
WIDTH = 100


class OptionHelp(NamedTuple):
    usage: str
    text: str

    @property
    def flag(self) -> str:
        return next(word for word in self.usage.split() if word.startswith("--"))


def reference() -> str:
    commands = list(_commands(click.Context(aisle, info_name="aisle")))
    shared = _shared_options(commands)
    sections = [_section(command, shared) for command in commands]
    return "\n".join([HEADING, *sections, f"## Shared options\n\n{_listed(shared)}"])


def _commands(context: click.Context) -> Iterator[click.Context]:
    """Every command that can be run, which leaves out groups such as `aisle team`."""
    command = context.command
    if not isinstance(command, click.Group) or command.invoke_without_command:
        yield context
    if isinstance(command, click.Group):
        for verb in command.list_commands(context):
            if child := command.get_command(context, verb):
                yield from _commands(click.Context(child, context, verb, **child.context_settings))


def _options(context: click.Context) -> list[OptionHelp]:
    options = (it for it in context.command.params if isinstance(it, click.Option))
    return [OptionHelp(*record) for it in options if (record := it.get_help_record(context))]


def _shared_options(commands: Sequence[click.Context]) -> list[OptionHelp]:
    """The options that several commands describe alike, each flag in its commonest meaning."""
    uses = Counter(option for command in commands for option in _options(command))
    by_flag: dict[str, OptionHelp] = {}
    for option, count in uses.most_common():
        if count > 1:
            by_flag.setdefault(option.flag, option)
    return [by_flag[flag] for flag in sorted(by_flag)]


def _section(context: click.Context, shared: Sequence[OptionHelp]) -> str:
    command, options = context.command, _options(context)
    arguments = [word for it in command.params for word in it.get_usage_pieces(context)]
    parts = [f"## `{' '.join([context.command_path, *arguments])}`\n"]
    parts.append(inspect.cleandoc(command.help or "").partition("\n\n")[0] + "\n")
    if own := [it for it in options if it not in shared]:
        parts.append(_listed(own))
    if flags := [f"`{it.flag}`" for it in options if it in shared]:
        parts.append(f"[Shared](#shared-options): {', '.join(flags)}\n")
    return "\n".join(parts)


def _listed(options: Sequence[OptionHelp]) -> str:
    """The options as `--help` lays them out, indented to make a Markdown code block."""
    formatter = click.HelpFormatter(indent_increment=4, width=WIDTH)
    with formatter.indentation():
        formatter.write_dl(options)
    return formatter.getvalue()


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), encoding="utf-8")
