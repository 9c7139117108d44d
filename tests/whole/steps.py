"""The steps that write to a study, each run in a process that a test can kill or starve."""

import multiprocessing
import signal
import sys
from contextlib import suppress
from importlib import import_module
from importlib.resources import files

from core.base.errors import Refusal
from core.coding.codebook.labels import Meaning
from core.coding.merging.merges import MergeSettings
from core.coding.rounds.labelling import open_block
from core.exporting import Contents, export
from core.importing import import_files
from core.merging import merge_files
from core.predicting import predict
from core.status import status
from core.study.file import Study
from core.study.store.history import history
from core.tables.writing import write_table
from core.undoing import undo

# Loaded once, so that a kill lands in the work and not in the imports.
PRELOADED = [
    __name__,
    "core.study.migrations",
    "core.debates.stance.graphs",
    "core.models.fitting",
]


def importing(study, report):
    paths = [study.path.with_name("more.csv"), study.path.with_name("more-debates.csv")]
    import_files(study, paths)


def merging(study, report):
    paths = [study.path.with_name(f"{name}.csv") for name in ("Ann", "Bo")]
    merge_files(study, paths, MergeSettings(people=("Ann", "Bo")))


def undoing_a_merge(study, report):
    _undo_last(study)


def undoing_an_import(study, report):
    _undo_last(study)


def _undo_last(study):
    if not history(study)[-1].is_undone:  # a step is taken again after a kill
        undo(study)


BEFORE = {undoing_a_merge: [merging], undoing_an_import: [importing]}
"""What must have happened for a step to have work to do."""


def predicting(study, report):
    predict(study, "tuned", "bayes-1", true_party=True)


def upgrading(study, report):
    Study(older_beside(study.path)).close()


def older_beside(path):
    return path.with_name(f"old-{path.name}")


def labelling(study, report):
    block = open_block(study, "You")
    for _ in block.items:
        block.label(Meaning.MIXED)
        report(block.done)


def write_inputs(folder):
    def text(number):
        return f"Ferry {number} sailed at noon with {number + 7} people on board."

    write_table(folder / "more.csv", ["text"], ([f"{text(n)} It was late."] for n in range(4000)))
    debates = (files("resources") / "sample" / "debates.csv").read_text(encoding="utf-8")
    header, first_row = debates.splitlines()[:2]
    (folder / "more-debates.csv").write_text(f"{header}\nAnother {first_row}\n", encoding="utf-8")
    for name in ("Ann", "Bo"):
        rows = ([text(n), name, list(Meaning)[n % 7]] for n in range(300))
        write_table(folder / f"{name}.csv", ["text", "evaluator", "label"], rows)


def as_a_user_sees(path):
    with Study(path) as study:
        assert study.column("PRAGMA integrity_check") == ["ok"]
        assert study.rows("PRAGMA foreign_key_check") == []
        found = status(study)
        tables = []
        if found.contents.sentences < 5000:  # the counts tell a large import apart
            for contents in (Contents.SENTENCES, Contents.SPEECHES, Contents.LEXICON):
                export(study, contents, path.with_suffix(".jsonl"))
                tables.append(hash(path.with_suffix(".jsonl").read_bytes()))
        undone = [entry.number for entry in history(study) if entry.is_undone]
        return found.contents, found.predictions, tables, undone


def start(step, path, most_bytes=None):
    """Return the process, once it is about to take the step, and the pipe that it reports on."""
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload(PRELOADED)
    near, far = context.Pipe(duplex=False)
    process = context.Process(target=_take, args=(step, path, far, most_bytes))
    process.start()
    far.close()
    assert near.recv() == "ready"
    return process, near


def reports(process, pipe):
    received = []
    with pipe, suppress(EOFError, BrokenPipeError):
        while True:
            received.append(pipe.recv())
    process.join()
    return received


def _take(step, path, pipe, most_bytes):
    for module in PRELOADED:  # where there is no fork
        import_module(module)
    try:
        with Study(path) as study:
            if most_bytes:
                import resource

                signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
                resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
            pipe.send("ready")
            step(study, pipe.send)
    except Refusal as refusal:
        pipe.send(refusal)
