import json

from click.testing import CliRunner

from annotator.cli.main import aisle


def run(*arguments, status=0):
    result = CliRunner().invoke(aisle, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)
