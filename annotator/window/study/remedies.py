"""What can be done about low agreement: a second coding, or an exclusion.

Each function returns whether it changed the study.
"""

from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox, QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, choice, label, row
from core.records.labels import Level
from core.records.rounds import Recoding
from core.records.wording import listed
from core.workflows.annotation import team
from core.workflows.annotation.codebook import study_codebook
from core.workflows.annotation.second_coding import count_recodable, recode


def ask_second_coding(
    session: Session,
    parent: QWidget,
    evaluator: str = "",
    round: int | None = None,
    wanted: int = 0,
) -> bool:
    """Ask which sentences get a second coder. It proposes `wanted` of them, or else all."""
    study, codebook = session.study, study_codebook(session.study)
    people = choice("Sentences of", [("Anyone", ""), *((it, it) for it in team.evaluators(study))])
    people.setCurrentIndex(max(people.findData(evaluator), 0))
    classes = [*codebook.classes(Level.FINE), *codebook.groups]
    labels = choice("Labelled", [("Anything", ""), *((codebook.name(it), it) for it in classes)])
    count = QSpinBox()
    count.setAccessibleName("How many, at random")
    available = label(role="muted")
    coders = QLineEdit(placeholderText="The team, or: Ann, Bob")
    coders.setAccessibleName("Second coders")

    def chosen() -> Recoding:
        return Recoding(people.currentData(), labels.currentData())

    def follow() -> None:
        most = count_recodable(study, chosen(), round)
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
        "Sentences that are already drawn join the blocks of people who have never had them, "
        "and go out in packets as usual. Nobody sees the first label."
    )
    if not dialogs.form(parent, "Second coding", "Give them out", label(about, wrap=True), fields):
        return False
    recoding = replace(chosen(), share=count.value() / count.maximum() if count.value() else 1)
    to = [name for name in map(str.strip, coders.text().split(",")) if name]
    with session.guard():
        recoded = recode(study, recoding, to, round)
        session.notify(f"{recoded.in_words} Send the packets of round {listed(recoded.rounds)}.")
        return True
    return False


def switch_exclusion(session: Session, parent: QWidget, evaluator: str) -> bool:
    """Exclude an evaluator, asking why, or include one who is excluded."""
    reason = None
    if evaluator not in {each.evaluator for each in team.excluded(session.study)}:
        question = (
            f"Why exclude {evaluator}? The report will state the reason. Their judgments are "
            "kept, and count in nothing until you include them again."
        )
        if (reason := dialogs.text(parent, "Exclude an evaluator", question)) is None:
            return False
    with session.guard():
        if reason is None:
            session.notify(team.include(session.study, evaluator))
        else:
            session.notify(team.exclude(session.study, evaluator, reason))
        return True
    return False
