"""The Study page's left side: its corpus, its codebook and its models."""

from PySide6.QtWidgets import QWidget

from annotator.window.commands import menu_button
from annotator.window.menus import import_commands, model_commands
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, Part, button, card, column, label, row
from core.base.imports import on_first_use
from core.base.wording import counted, listed, shortened
from core.coding.codebook.questions import Codebook
from core.corpus.documents import Inventory
from core.corpus.units import Unit
from core.status import Summary
from core.text.languages import language_name

with on_first_use():
    from annotator.window.study import codebook_editor, guidelines

WIDTH = 300


class Overview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._contents, self._types = label(wrap=True), label(role="small", wrap=True)
        self._codebook, self._predictions = label(wrap=True), label(wrap=True)
        imports = menu_button("Import ▾", lambda: import_commands(lambda: session, self), "Import")
        models = menu_button(
            "Run or add ▾", lambda: model_commands(lambda: session, self), "Run or add a model"
        )
        editors = (
            button("Edit…", lambda: codebook_editor.edit_codebook(session, self)),
            button("Guidelines…", lambda: guidelines.edit_guidelines(session, self)),
        )
        self.setLayout(
            column(
                card(_heading("Corpus", imports), self._contents, self._types),
                card(_heading("Codebook", *editors), self._codebook),
                card(_heading("Models", models), self._predictions),
                spacing=12,
            )
        )
        self.setFixedWidth(max(WIDTH, self.minimumSizeHint().width()))

    def show_summary(self, summary: Summary) -> None:
        self._contents.setText(_contents_in_words(summary.contents))
        self._types.setText(f"Articles: {summary.contents.types_in_words}")
        self._types.setVisible(any(summary.contents.articles_by_type))
        self._codebook.setText(_codebook_in_words(summary.codebook))
        self._predictions.setText("\n".join(summary.predictions))


def _heading(title: str, *buttons: QWidget) -> Part:
    return row(label(title, "heading"), STRETCH, *buttons, spacing=6)


def _contents_in_words(contents: Inventory) -> str:
    debates = counted(contents.debates, "debate")
    speeches = counted(contents.speeches, "speech", "speeches")
    is_whole = contents.unit is Unit.DOCUMENT
    units = "Each judged whole" if is_whole else counted(contents.sentences, contents.unit.noun)
    lines = [
        *[counted(contents.articles, "article")] * bool(contents.articles),
        *[f"{debates}, with {speeches}"] * bool(contents.debates),
        f"{units}, in {language_name(contents.language)}",
    ]
    return "\n".join(lines)


def _codebook_in_words(codebook: Codebook) -> str:
    if len(codebook) > 1:
        count, names = counted(len(codebook), "question"), [it.name for it in codebook]
    else:
        names = [it.name for it in codebook.first.labels]
        count = counted(len(names), "label")
    return f"{count}: {listed((shortened(it, 24) for it in names), most=3)}"
