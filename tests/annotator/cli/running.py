import json
import re
import shlex
import sys

from click.testing import CliRunner

from annotator.cli.main import aisle


def run(*arguments, status=0):
    result = CliRunner().invoke(aisle, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def as_typed(command):
    """The arguments that a shell makes of what follows `aisle`."""
    return shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)


def pasted(*arguments):
    """Ask a command's question, and give the arguments of each printed answer, by its words."""
    asked = run(*arguments, status=1)
    answers = re.findall(r"^(.+):\n  aisle (.+)$", asked.output, re.MULTILINE)
    assert answers, asked.output
    return {words: as_typed(command) for words, command in answers}
