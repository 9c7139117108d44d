"""What can be done about a round: second codings, exclusions and flagged sentences.

Each function returns whether it changed the study.
"""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, choice, column, label, row
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.wording import listed, shortened
from core.coding.codebook.editing import load_codebook, load_question
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import FLAG_NAMES
from core.coding.rounds import team
from core.coding.rounds.protocol import FlaggedSentence, Recoding
from core.coding.rounds.second_coding import count_recodable, recode
from core.study.file import Study


def ask_second_coding(
    session: Session,
    parent: QWidget,
    evaluator: str = "",
    round: int | None = None,
    wanted: int = 0,
) -> bool:
    """Ask which sentences get a second coder. It proposes `wanted` of them, or else all."""
    study, question = session.study, load_question(session.study)
    nouns = f"{question.noun.title()}s"
    people = choice(f"{nouns} of", [("Anyone", ""), *((it, it) for it in team.evaluators(study))])
    people.setCurrentIndex(max(people.findData(evaluator), 0))
    classes = [*question.classes(Level.FINE), *question.groups]
    labelled = "Labelled" if len(load_codebook(study)) == 1 else f"Labelled, for {question.name}"
    labels = choice(labelled, [("Anything", ""), *((question.name_of(it), it) for it in classes)])
    count = QSpinBox()
    count.setAccessibleName("How many, at random")
    available = label(role="muted")
    coders = QLineEdit(placeholderText="The team, or: Ann, Bob")
    coders.setAccessibleName("Second coders")

    def chosen() -> Recoding:
        return Recoding(people.currentData(), labels.currentData())

    def follow() -> None:
        most = session.call(count_recodable, chosen(), round)
        count.setRange(min(most, 1), most)
        count.setValue(wanted or most)
        available.setText(f"of {most:,} without a second coder")

    follow()
    fields = QFormLayout()
    for box in (people, labels):
        box.currentIndexChanged.connect(follow)
        fields.addRow(box.accessibleName(), box)
    fields.addRow(count.accessibleName(), row(count, available, STRETCH))
    fields.addRow(coders.accessibleName(), coders)
    about = (
        f"{nouns} that are already drawn join the blocks of people who have never had them, "
        "and go out in packets as usual. Nobody sees the first label."
    )

    def give_out() -> None:
        recoding = replace(chosen(), share=count.value() / count.maximum() if count.value() else 1)
        to = [name for name in map(str.strip, coders.text().split(",")) if name]
        recoded = session.call(recode, recoding, to, round)
        session.notify(
            f"{recoded.in_words(question.noun)} Send the packets of round {listed(recoded.rounds)}."
        )

    parts = label(about, wrap=True), fields
    return dialogs.form(parent, "Second coding", "Give them out", *parts, act=give_out)


def switch_exclusion(session: Session, parent: QWidget, evaluator: str) -> bool:
    """Exclude an evaluator, asking why, or include one who is excluded."""
    if evaluator in {each.evaluator for each in team.excluded(session.study)}:
        with session.guard():
            session.notify(session.call(team.include, evaluator))
        return True

    def exclude(reason: str) -> None:
        session.notify(session.call(team.exclude, evaluator, reason))

    question = (
        f"Why exclude {evaluator}? The report will state the reason. Their judgments are "
        "kept, and count in nothing until you include them again."
    )
    return dialogs.text(parent, "Exclude an evaluator", question, take=exclude) is not None


class FlaggedDialog(QDialog):
    def __init__(self, session: Session, round: int, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._round = round
        question = load_question(session.study)
        self._table = RecordTable[FlaggedSentence](
            f"Flagged {question.noun}s",
            [
                Field("Text", lambda it: " ".join(it.sentence.text[:400].split()), stretch=True),
                Field(
                    "Flagged by",
                    lambda it: shortened(it.who_and_why, 48),
                    tip=lambda it: it.who_and_why,
                ),
                Field("State", lambda it: "dropped" if it.is_dropped else "kept"),
            ],
        )
        explanation = (
            f"A dropped {question.noun} leaves every figure and standard. Replacing it also gives "
            "its evaluators another on the same topic, for which they need new packets."
        )
        buttons = row(
            button("Drop", lambda: self._apply(team.drop_sentences)),
            button("Replace", lambda: self._apply(team.replace_sentences, is_slow=True)),
            button("Keep", lambda: self._apply(team.restore_sentences)),
            STRETCH,
            button("Close", self.accept),
        )
        self.setLayout(
            column(label(explanation, "muted", wrap=True), self._table, buttons, margin=14)
        )
        self.setWindowTitle(f"Flagged: {FLAG_NAMES[question.unit].lower()}")
        self.resize(760, 400)
        self.finished.connect(self.deleteLater)
        self._list()
        self._table.select(lambda _: True)

    def _list(self) -> None:
        flagged = team.flagged_sentences(self._session.study)
        self._table.show_records([it for it in flagged if it.round == self._round])

    def _apply(self, workflow: Callable[[Study, list[int]], None], is_slow: bool = False) -> None:
        if chosen := self._table.current():
            with self._session.guard():
                self._session.call(workflow, [chosen.sentence.id], is_slow=is_slow)
                self._list()
                self._table.select(lambda it: it.sentence == chosen.sentence)
