"""What every benchmark shares: the real data, a clock, and one way to report."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DATA = Path(os.environ.get("AISLE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
CONVOTE = DATA / "debates" / "convote_v1.1.tar.gz"
ARTICLES = DATA / "news" / "articles.jsonl.gz"


@dataclass(frozen=True)
class Measure:
    job: str
    result: str
    """The figures, with those of the rival beside them."""
    target: str = ""
    is_met: bool = True


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def command_cost(*arguments: object) -> Cost:
    """The wall time of an `aisle` command, and the peak memory of all its processes together."""
    entry = "from annotator.cli.main import main; main()"
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-c", entry, *map(str, arguments)]
    with subprocess.Popen(command, stdout=sys.stderr, process_group=0) as process:
        while process.poll() is None:
            listing = subprocess.check_output(["ps", "-A", "-o", "pgid=", "-o", "rss="], text=True)
            sizes = (map(int, line.split()) for line in listing.splitlines())
            peak = max(peak, sum(size for group, size in sizes if group == process.pid))
            time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, peak / 1024)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="aisle-bench-")


def scratch() -> Path:
    """A new folder, removed when the run ends."""
    return Path(tempfile.mkdtemp(dir=_scratch().name))


@cache
def _built_study() -> Path:
    if ready := os.environ.get("AISLE_BENCH_STUDY"):
        return Path(ready)

    from annotator.cli.main import aisle

    path = scratch() / "real.aisle"
    topics = "gun control", "immigration", "social security", "health care"
    for arguments in (
        ["import", path, CONVOTE, ARTICLES],
        ["blocks", path, *(f"--topic={topic}" for topic in topics)],
        ["predict", path],
    ):
        aisle(list(map(str, arguments)), standalone_mode=False)
    return path


def real_study() -> Path:
    """A fresh copy of ConVote and the articles, with blocks and predictions. Built once a run."""
    from core.study.file import Study

    copy = scratch() / "real.aisle"
    with Study(_built_study()) as study:
        study.save_copy(copy)
    return copy
