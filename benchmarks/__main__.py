"""`python -m benchmarks [NAME]...` runs the named benchmarks, or all but the long ones."""

import os
import pkgutil
import sys
from contextlib import redirect_stdout
from importlib import import_module

import benchmarks
from benchmarks.harness import DATA, scratch

NOT_BY_DEFAULT = {"__main__", "harness", "scale"}


def main(names: list[str]) -> int:
    if not DATA.is_dir():
        sys.exit(f"The real corpora are not in {DATA}. Set AISLE_TEST_DATA.")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["AISLE_HOME"] = str(scratch())
    every = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    all_met = True
    for name in names or [name for name in every if name not in NOT_BY_DEFAULT]:
        with redirect_stdout(sys.stderr):
            measures = import_module(f"benchmarks.{name}").run()
        for measure in measures:
            verdict = f" [{measure.target}: {'met' if measure.is_met else 'MISSED'}]"
            print(f"{measure.job}: {measure.result}{verdict if measure.target else ''}", flush=True)
            all_met &= measure.is_met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
