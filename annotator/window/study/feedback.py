"""Actions for training evaluators: editing an answer key, and writing feedback pages."""

from PySide6.QtWidgets import QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from core.records.wording import counted
from core.system.imports import on_first_use

with on_first_use():
    from annotator.window.study import answer_key
    from core.workflows.annotation import feedback

FINAL = (
    "The pages show the agreed labels, and the reasons for your rulings as you typed them. "
    "The judgments on them become final, so later changes will be set aside."
)


def save_feedback(
    session: Session, parent: QWidget, round: int | None = None, evaluator: str | None = None
) -> None:
    """Write the feedback pages of a round, by default the latest that has been judged in."""

    def announce(written: feedback.WrittenFeedback) -> None:
        heading = f"Wrote {counted(len(written.pages), 'page')}. Send each evaluator their own."
        lines = (
            f"{page.evaluator} differed on {page.differing:,} of {page.compared:,}: {page.path}"
            for page in written.pages
        )
        dialogs.report(window, f"Feedback on round {written.round}", heading, "\n".join(lines))

    window = parent.window()
    with session.guard():
        # This refuses before a folder is asked for.
        first, *_ = feedback.round_feedback(session.study, round, evaluator)
        question = f"Give feedback on round {first.round}?"
        if not (first.is_practice or dialogs.confirm(parent, question, FINAL, "Give feedback")):
            return
        if folder := dialogs.folder(parent, "Folder for the feedback"):
            session.run(
                "Writing feedback",
                feedback.write_feedback,
                folder,
                round,
                evaluator,
                on_done=announce,
            )


def edit_answer_key(session: Session, parent: QWidget, round: int) -> None:
    with session.guard():
        dialog = answer_key.AnswerKeyDialog(session, round, parent.window())
        dialog.finished.connect(session.changed)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
