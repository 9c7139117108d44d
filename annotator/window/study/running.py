"""Running the models from the Study page, and asking before an encoder is downloaded."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QWidget

from annotator.window.job_messages import Request
from annotator.window.memory import settings
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import choice, label
from core.base.imports import on_first_use
from core.base.wording import listed
from core.corpus.units import unit_of
from core.debates.predicting import bill_words, set_bill_words
from core.debates.stance.registry import STANCE_MODELS
from core.models.choosing import BEST, sentence_models, worth_fetching
from core.models.encoder.base import ENCODER, MULTILINGUAL, PRETRAINED, Pretrained
from core.models.registry import ModelSpec
from core.predicting import predict_every_question
from core.status import summary

with on_first_use():
    from core import downloading

_MERITS = {
    ENCODER: "is the most accurate on opinion and tone in English",
    MULTILINGUAL: "learns topics and other questions in some 50 languages, from few labels",
}


def choose_and_run(session: Session, parent: QWidget) -> None:
    named = ((_with_size(spec), spec.name) for spec in sentence_models(session.study))
    sentences = choice(
        "Sentence model", [("The best on this computer, by its score", BEST), *named]
    )
    debates = choice("Stance model", ((model, model) for model in STANCE_MODELS))
    true_party = QCheckBox("Tell the model each speaker's true party")
    words_before = ", ".join(bill_words(session.study))
    words = QLineEdit(words_before)
    words.setAccessibleName("What speakers call the bill")
    parts: list[QWidget] = [label(f"For {unit_of(session.study).noun}s"), sentences]
    if summary(session.study).contents.debates:
        parts += [label("For debates"), debates, true_party, label(words.accessibleName()), words]
    if not dialogs.form(parent, "Choose models", "Run", *parts):
        return
    with session.guard():
        if words.text() != words_before:
            set_bill_words(session.study, words.text().split(","))
        run = partial(
            _run,
            session,
            sentence_model=sentences.currentData(),
            stance_model=debates.currentText(),
            true_party=true_party.isChecked(),
        )
        model = PRETRAINED.get(sentences.currentData())
        if not model or model.is_fetched:
            run()
        elif sources := _ask_for(parent, [model], f"Get {model.name}"):
            _fetch(session, model, sources[model], run)


def _with_size(spec: ModelSpec) -> str:
    if spec.is_here or not spec.pretrained:
        return spec.name
    return f"{spec.name} (a download of {spec.pretrained.megabytes} MB)"


def run_the_best(session: Session, parent: QWidget) -> None:
    """Propose any encoder that may do better, once, and run the best model that is then here."""
    with session.guard():
        if new := [it for it in worth_fetching(session.study) if not settings().contains(_key(it))]:
            sources = _ask_for(parent, new, "Get a better model", is_optional=True)
            if sources is None:
                return
            for model in new:
                settings().setValue(_key(model), True)
            for model, source in sources.items():
                _fetch(session, model, source)
        _run(session, sentence_model=BEST)  # it waits its turn, and runs even if a download fails


def _key(model: Pretrained) -> str:
    return f"proposed/{model.name}"


def _run(session: Session, **choices: object) -> None:
    def announce(notes: tuple[str, ...]) -> None:
        session.notify(" ".join(["The predictions are in Review.", *notes]))

    session.run("Running the models", predict_every_question, on_done=announce, **choices)


def _ask_for(
    parent: QWidget, models: Sequence[Pretrained], title: str, is_optional: bool = False
) -> dict[Pretrained, str | None] | None:
    """The folder of each model to get, or None for the hub. None at all if the user cancels."""
    about = [label(f"“{it.name}” {_MERITS[it]}.", wrap=True) for it in models]
    heading = label(title, "heading")
    them = "them" if len(models) > 1 else "it"
    terms = f"Aisle needs {them} once, for all studies, and your text stays on this computer."
    megabytes = sum(each.megabytes for each in models)
    download = QRadioButton(f"&Download {them} from Hugging Face ({megabytes} MB)")
    download.setChecked(True)
    copy = QRadioButton(f"Copy {them} from a &folder")
    without = QRadioButton(f"Go on &without {them}, and don't ask again")
    ways = [download, copy, *[without] * is_optional]
    if is_optional:
        terms += (
            " Encoders are slower, so they read in the background. Where you have judgments, "
            "the model that predicts them best is used."
        )
    origin = label(f"Built on {listed(it.repository for it in models)}.", "small", wrap=True)
    if not dialogs.form(
        parent, title, "Continue", heading, *about, label(terms, wrap=True), *ways, origin
    ):
        return None
    if not copy.isChecked():
        return {} if without.isChecked() else dict.fromkeys(models)
    sources: dict[Pretrained, str | None] = {}
    for model in models:
        if not (folder := dialogs.folder(parent, f"The folder of {model.repository}")):
            return None
        sources[model] = str(folder)
    return sources


def _fetch(
    session: Session,
    model: Pretrained,
    source: str | None,
    then: Callable[[], object] = lambda: None,
) -> None:
    request = Request(
        downloading.fetch_encoder, None, (model,), {"source": source}, with_progress=True
    )
    session.runner.start(f"Getting {model.name}", request, lambda _: then())
