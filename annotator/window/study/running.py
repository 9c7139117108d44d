"""Running the models from the Study page, and getting the encoder ready the first time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QWidget

from annotator.window.job_messages import Request
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import choice, label
from core.base.imports import on_first_use
from core.corpus.units import unit_of
from core.debates.predicting import bill_words, set_bill_words
from core.debates.stance.registry import STANCE_MODELS
from core.models.choosing import sentence_models
from core.models.encoder.base import MEGABYTES, NAME, NEEDS_EXTRA, has_base, has_extra
from core.models.registry import Need, find_spec
from core.models.runs import Task
from core.predicting import predict_every_question

with on_first_use():
    from core import downloading


def choose_and_run(session: Session, parent: QWidget) -> None:
    names, default = sentence_models(session.study)
    sentences = choice("Sentence model", ((name, name) for name in names))
    sentences.setCurrentText(default)
    debates = choice("Stance model", ((model, model) for model in STANCE_MODELS))
    true_party = QCheckBox("Tell the model each speaker's true party")
    words_before = ", ".join(bill_words(session.study))
    words = QLineEdit(words_before)
    words.setAccessibleName("What speakers call the bill")
    parts = (
        *(label(f"For {unit_of(session.study).noun}s"), sentences),
        *(label("For debates"), debates, true_party),
        *(label(words.accessibleName()), words),
    )
    if not dialogs.form(parent, "Choose models", "Run", *parts):
        return
    with session.guard():
        if words.text() != words_before:
            set_bill_words(session.study, words.text().split(","))
        run = partial(
            run_models,
            session,
            sentence_model=sentences.currentText(),
            stance_model=debates.currentText(),
            true_party=true_party.isChecked(),
        )
        spec = find_spec(Task.SENTENCES, sentences.currentText())
        if spec and Need.ENCODER in spec.needs:
            with_encoder(session, parent, run)
        else:
            run()


def run_models(session: Session, **choices: object) -> None:
    def announce(notes: tuple[str, ...]) -> None:
        session.notify(" ".join(["The predictions are in Review.", *notes]))

    session.run("Running the models", predict_every_question, on_done=announce, **choices)


def with_encoder(session: Session, parent: QWidget, then: Callable[[], object]) -> None:
    """Call `then` once the encoder is there. If it is missing, ask before fetching it."""
    if not has_extra():
        session.runner.refused.emit(NEEDS_EXTRA)
        return
    if has_base():
        then()
        return

    about = label(
        f"The encoder is built on {NAME}. Aisle needs it once, for all studies.", wrap=True
    )
    download = QRadioButton(f"&Download it from Hugging Face ({MEGABYTES} MB)")
    download.setChecked(True)
    copy = QRadioButton("Copy it from a &folder that already holds it")
    if not dialogs.form(parent, "Get the encoder", "Continue", about, download, copy):
        return
    folder = dialogs.folder(parent, f"The folder of {NAME}") if copy.isChecked() else None
    if folder or download.isChecked():
        source = {"source": str(folder)} if folder else {}
        request = Request(downloading.fetch_encoder, None, keywords=source, with_progress=True)
        session.runner.start("Getting the encoder", request, lambda _: then())
