"""Running the models from the Study page, as they were last chosen or after choosing anew."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from annotator.window.session import Session
from annotator.window.study.encoder import with_encoder
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import choice, label
from core.opinion.models.registry import Need, find_spec
from core.records.models import Task
from core.stance.registry import STANCE_MODELS
from core.workflows.opinion.choosing import sentence_models
from core.workflows.predicting import Predicted, predict
from core.workflows.stance.settings import bill_words, set_bill_words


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
        *(label("For sentences"), sentences),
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
    def announce(predicted: Predicted) -> None:
        session.notify(" ".join(["The predictions are in Review.", *predicted.notes]))

    session.run("Running the models", predict, on_done=announce, **choices)
