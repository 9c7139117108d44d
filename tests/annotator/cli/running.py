import json
import re
import shlex

from click.testing import CliRunner

from annotator.cli.main import aisle


def run(*arguments, status=0):
    result = CliRunner().invoke(aisle, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def pasted(*arguments):
    """Ask a command's question, and give the arguments of each printed answer, by its words."""
    asked = run(*arguments, status=1)
    answers = re.findall(r"^(.+):\n  aisle (.+)$", asked.output, re.MULTILINE)
    assert answers, asked.output
    return {words: shlex.split(command) for words, command in answers}
