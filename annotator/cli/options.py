"""Arguments and options that several commands share."""

import glob
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from core.base.errors import Said
from core.base.imports import on_first_use
from core.coding.codebook.labels import Level
from core.study.file import Study

with on_first_use():
    from core.coding.codebook import editing

Decorated = TypeVar("Decorated", bound=Callable[..., Any])


def _expanded(typed: Path) -> list[Path]:
    """What `~`, `*` and `?` stand for, which the shells of Windows leave to the program."""
    if sys.platform != "win32":
        return [typed]
    path = typed.expanduser() if typed.parts[:1] == ("~",) else typed
    matches = glob.glob(str(path).replace("[", "[[]"), recursive=True)  # noqa: PTH207
    return [Path(it) for it in sorted(matches)] or [path]


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        paths = _expanded(Path(value))
        if param and param.nargs == -1:
            return paths
        if len(paths) > 1:
            self.fail(f"{value} fits {len(paths)} files. Name one.", param, ctx)
        return paths[0]


# Click does not check the file: the workflow refuses a missing one with a better message.
PATH = _Path()


def paths_argument(metavar: str) -> Callable[[Decorated], Decorated]:
    def joined(_: click.Context, __: click.Parameter, each: list[list[Path]]) -> tuple[Path, ...]:
        return tuple(path for paths in each for path in paths)

    return click.argument(
        "paths", metavar=metavar, type=PATH, nargs=-1, required=True, callback=joined
    )


study_argument = click.argument("study_path", metavar="STUDY", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
encoding_option = click.option(
    "--encoding", default="", metavar="NAME", help="Read the files in this encoding."
)
sheet_option = click.option(
    "--sheet", default="", metavar="NAME", help="Read only this sheet of a workbook."
)
question_option = click.option(
    "--question",
    "question_name",
    metavar="NAME",
    help="One of several questions; by default, the first.",
)

QUERY_HELP = """An example of a QUERY: `immigra* OR "border wall" -mexico`"""


class OneOf(click.Choice[StrEnum]):
    """An enum's values in any case, which reach the command as its members."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).casefold()


def level_option(help: str) -> Callable[[Decorated], Decorated]:
    return click.option("--level", type=OneOf(Level), default="fine", show_default=True, help=help)


def output_option(help: str, required: bool = True) -> Callable[[Decorated], Decorated]:
    return click.option("-o", "--output", type=PATH, metavar="FILE", required=required, help=help)


def pairs_option(flag: str, name: str, metavar: str, help: str) -> Callable[[Decorated], Decorated]:
    """A repeatable `--flag LEFT=RIGHT`, which reaches the command as a dictionary."""

    def parse(_: click.Context, __: click.Parameter, values: Sequence[str]) -> dict[str, str]:
        pairs: dict[str, str] = {}
        for value in values:
            left, _equals, right = (part.strip() for part in value.rpartition("="))
            if not (left and right):
                raise click.BadParameter(f"{value!r} is not of the form {metavar}.")
            if pairs.setdefault(left, right) != right:
                raise click.BadParameter(f"{left!r} is given as {pairs[left]!r} and as {right!r}.")
        return pairs

    return click.option(flag, name, metavar=metavar, multiple=True, callback=parse, help=help)


column_option = pairs_option(
    "--column", "columns", "OURS=THEIRS", "Name a column, as in text=Inhalt."
)
labels_option = pairs_option(
    "--map", "labels", "THEIRS=OURS", "Rename a label, as in OBJ=fact, or leave it out: OBJ=-."
)


def _pairs(_: click.Context, __: click.Parameter, typed: Sequence[str]) -> list[tuple[str, str]]:
    pairs = [each.partition("=") for each in typed]
    for column, equals, value in pairs:
        if not (column.strip() and equals):
            raise click.BadParameter(
                f"{column + equals + value!r} is not of the form COLUMN=VALUE."
            )
    return [(column.strip(), value.strip()) for column, _equals, value in pairs]


def slice_options(command: Decorated) -> Decorated:
    """Add --where, --from and --to, as the `filters`, `since` and `until` of `typed_slice`."""
    where = click.option(
        "--where",
        "filters",
        metavar="COLUMN=VALUE",
        multiple=True,
        callback=_pairs,
        help="Keep documents with this value, as in type=letter. Repeat it to allow several.",
    )
    since = click.option(
        "--from", "since", metavar="DATE", default="", help="The first year, month or day to keep."
    )
    until = click.option(
        "--to", "until", metavar="DATE", default="", help="The last year, month or day to keep."
    )
    return where(since(until(command)))


@contextmanager
def study_about(path: Path, question_name: str | None) -> Iterator[Study]:
    """Open a study, for the question that --question names."""
    with Study(path) as study:
        yield editing.about(study, question_name) if question_name else study


def _several(flag: str, metavar: str, help: str) -> Callable[[Any], Any]:
    return click.option(flag, metavar=metavar, multiple=True, help=help)


def _together(*options: Callable[[Any], Any]) -> Callable[[Decorated], Decorated]:
    return lambda command: reduce(lambda it, option: option(it), reversed(options), command)


table_options = _together(column_option, encoding_option, sheet_option)
judgment_options = _together(
    column_option,
    _several(
        "--evaluator-column",
        "NAME",
        "In a wide table, read this column as an evaluator, and no column that is not named.",
    ),
    _several("--person", "NAME", "This name is a new person's. * is all the others."),
    pairs_option(
        "--name",
        "names",
        "THEIRS=OURS",
        "Say whose work a name is, as in Lee_A=Ann, or leave it out: gold=-.",
    ),
    labels_option,
    click.option(
        "--blank",
        metavar="LABEL",
        help="Where only one label is ever given, an empty cell means this one, or with -, none.",
    ),
    click.option("--keys", is_flag=True, help="The files' digits are the labels' keys."),
    _several("--counts", "FILE", "Where versions conflict, this one counts."),
    click.option(
        "--repeats",
        type=click.Choice(["first", "last"]),
        help="Which counts, where a table has two answers from one person to one question.",
    ),
    encoding_option,
    sheet_option,
)


def said_by(options: Mapping[str, Any]) -> list[Said]:
    """What these of the running command's options say, as any settings are `told` it."""
    said: list[Said] = []
    for parameter in click.get_current_context().command.params:
        match options.get(parameter.name or ""):
            case None | False | "":
                continue
            case dict(given):
                values = [f"{left}={right}" for left, right in given.items()]
            case tuple(given):
                values = list(given)
            case given:
                values = ["" if given is True else str(given)]
        said += ((parameter.opts[-1].removeprefix("--"), value) for value in values)
    return said
