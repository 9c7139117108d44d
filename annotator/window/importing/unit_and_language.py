"""The two questions about a whole study: what evaluators judge, and what language it is in."""

from PySide6.QtWidgets import QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, choice, label, row
from core.corpus.units import Unit, study_language, unit_of
from core.importing import set_unit_and_language, why_unit_is_fixed
from core.text.languages import common_languages, language_name

_UNITS = [
    ("sentences", Unit.SENTENCE),
    ("paragraphs", Unit.PARAGRAPH),
    ("whole articles or headlines", Unit.DOCUMENT),
]
_CONSEQUENCES = (
    "A change splits the text again, and the models must then be run again. Documents with a "
    "language column keep their own language."
)


class UnitAndLanguage(QWidget):
    def __init__(self, unit: Unit) -> None:
        super().__init__()
        self.units = choice("Unit", _UNITS)
        self.units.setCurrentIndex(self.units.findData(unit))
        self._languages = choice(
            "Language", ((it, code) for code, it in common_languages().items())
        )
        self._languages.setPlaceholderText("as detected")
        self._languages.setCurrentIndex(-1)
        self._is_chosen = False
        self._languages.activated.connect(self._keep_choice)
        parts = label("Evaluators judge"), self.units, label("written in"), self._languages
        self.setLayout(row(*parts, STRETCH))

    @property
    def answers(self) -> tuple[Unit, str | None]:
        return Unit(self.units.currentData()), self._languages.currentData()

    def propose(self, language: str | None) -> None:
        """Show a language, unless the user has chosen one."""
        if language and not self._is_chosen:
            if self._languages.findData(language) < 0:
                self._languages.addItem(language_name(language), language)
            self._languages.setCurrentIndex(self._languages.findData(language))

    def _keep_choice(self) -> None:
        self._is_chosen = True


def change_unit_and_language(session: Session, parent: QWidget) -> None:
    study = session.study
    fixed, before = why_unit_is_fixed(study), study_language(study)
    questions = UnitAndLanguage(unit_of(study))
    questions.propose(before)
    questions.units.setEnabled(not fixed)
    advice = f"{fixed} The language can still change." if fixed else _CONSEQUENCES

    def tell(changes: list[str]) -> None:
        session.notify(" ".join(changes) or "No document was changed.")

    if dialogs.form(
        parent, "Unit and language", "Change", questions, label(advice, "muted", wrap=True)
    ):
        unit, language = questions.answers
        language = None if language == before else language
        session.run("Changing the study", set_unit_and_language, unit, language, on_done=tell)
