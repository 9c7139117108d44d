"""The commands about a whole study, which the menu bar offers on every page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from annotator.window.commands import EDIT, FILE, STUDY, Command
from annotator.window.session import Session
from core.base.imports import on_first_use

with on_first_use():
    from annotator.window import language_models, own_models
    from annotator.window.importing import commands as importing
    from annotator.window.study import codebook_editor, guidelines, history, packets, running

CurrentSession = Callable[[], Session]
"""Gives the session of the page on view, which is about its question."""


def study_commands(session: CurrentSession, parent: QWidget) -> list[Command]:
    command = partial(_command, session, parent)
    return [
        *import_commands(session, parent),
        command(EDIT, "Undo the &Last Import or Merge…", lambda: history.offer_undo, first=True),
        command(STUDY, "&Codebook…", lambda: codebook_editor.edit_codebook, "Ctrl+K"),
        command(STUDY, "&Guidelines…", lambda: guidelines.edit_guidelines),
        command(STUDY, "&Unit and Language…", lambda: importing.change_unit_and_language),
        command(STUDY, "Re&prints and Repeats…", lambda: importing.show_copies),
        command(
            STUDY, "&Merge Judgments…", lambda: packets.merge_chosen_files, "Ctrl+M", first=True
        ),
        command(STUDY, "Merge a &Folder…", lambda: packets.merge_chosen_folder),
        *model_commands(session, parent),
    ]


def import_commands(session: CurrentSession, parent: QWidget) -> list[Command]:
    command = partial(_command, session, parent, FILE)
    return [
        command("&Import Files…", lambda: importing.import_files, "Ctrl+I", first=True),
        command("Import a &Folder…", lambda: importing.import_folder),
        command("Download and Import ConVote", lambda: importing.import_convote),
        command("Download and Import Congress's Roster", lambda: importing.import_legislators),
    ]


def model_commands(session: CurrentSession, parent: QWidget) -> list[Command]:
    command = partial(_command, session, parent, STUDY)
    return [
        command("&Run the Models", lambda: running.run_the_best, first=True),
        command("C&hoose Models and Run…", lambda: running.choose_and_run),
        command("&Add Your Own Model…", lambda: own_models.add_own_model),
        command("Code with a &Language Model…", lambda: language_models.show_language_models),
        command("Li&st the Models…", lambda: own_models.show_models),
    ]


def _command(
    session: CurrentSession,
    parent: QWidget,
    menu: str,
    text: str,
    opener: Callable[[], Callable[[Session, QWidget], object]],
    key: str = "",
    first: bool = False,
) -> Command:
    """The opener is named only once the command is run, since naming it imports its module."""
    return Command(menu, text, lambda: opener()(session(), parent), key, starts_group=first)
