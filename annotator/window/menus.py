"""The commands about a whole study, which the menu bar offers on every page."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from annotator.window.commands import EDIT, FILE, STUDY, Command
from annotator.window.session import Session
from core.base.imports import on_first_use

with on_first_use():
    from annotator.window import language_models, own_models
    from annotator.window.importing import commands as importing
    from annotator.window.study import codebook_editor, guidelines, history, packets, running

Opener = Callable[[Session, QWidget], object]


def study_commands(session: Callable[[], Session], parent: QWidget) -> list[Command]:
    """`session` is that of the page on view. Each module is imported once its command is run."""

    def command(
        menu: str, text: str, opener: Callable[[], Opener], key: str = "", first: bool = False
    ) -> Command:
        return Command(menu, text, lambda: opener()(session(), parent), key, starts_group=first)

    return [
        command(FILE, "&Import Files…", lambda: importing.import_files, "Ctrl+I", first=True),
        command(FILE, "Import a &Folder…", lambda: importing.import_folder),
        command(FILE, "Download and Import ConVote", lambda: importing.import_convote),
        command(
            FILE, "Download and Import Congress's Roster", lambda: importing.import_legislators
        ),
        command(EDIT, "Undo the &Last Import or Merge…", lambda: history.offer_undo, first=True),
        command(STUDY, "&Codebook…", lambda: codebook_editor.edit_codebook, "Ctrl+K"),
        command(STUDY, "&Guidelines…", lambda: guidelines.edit_guidelines),
        command(STUDY, "&Unit and Language…", lambda: importing.change_unit_and_language),
        command(STUDY, "Re&prints and Repeats…", lambda: importing.show_copies),
        command(
            STUDY, "&Merge Judgments…", lambda: packets.merge_chosen_files, "Ctrl+M", first=True
        ),
        command(STUDY, "Merge a &Folder…", lambda: packets.merge_chosen_folder),
        command(STUDY, "&Run the Models", lambda: running.run_the_best, first=True),
        command(STUDY, "C&hoose Models and Run…", lambda: running.choose_and_run),
        command(STUDY, "&Add Your Own Model…", lambda: own_models.add_own_model),
        command(
            STUDY, "Code with a &Language Model…", lambda: language_models.show_language_models
        ),
        command(STUDY, "Li&st the Models…", lambda: own_models.show_models),
    ]
