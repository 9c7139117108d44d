"""Takes the manual's picture of each page of the window, on a fresh sample: `make pictures`."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from PySide6.QtWidgets import QPushButton, QTabBar

from annotator.window import launch
from annotator.window.pages import PAGES
from annotator.window.shell import Shell
from core.sample import build_sample

FOLDER = Path(__file__).parent
SIZE = (1280, 720)


def press(shell: Shell, text: str) -> None:
    buttons = shell.findChildren(QPushButton)
    next(it for it in buttons if it.isVisible() and it.text().startswith(text)).click()
    launch.wait_until_idle(shell)


def begin_labelling(shell: Shell) -> None:
    press(shell, "Label this block")
    press(shell, "Start")


def turn_to_models(shell: Shell) -> None:
    tabs = shell.view.page.findChildren(QTabBar)
    next(it for it in tabs if it.accessibleName() == "Results").setCurrentIndex(1)


POSES = {"label": begin_labelling, "results": turn_to_models}


def take(shell: Shell, page: str) -> None:
    shell.view.show_page("results" if page == "findings" else page)
    launch.wait_until_idle(shell)
    if page in POSES:
        POSES[page](shell)
        launch.wait_until_idle(shell)
    path = FOLDER / f"{page}.png"
    shell.grab().save(str(path))
    # A palette makes the file a third of the size.
    with Image.open(path) as picture:
        small = picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
    small.save(path, optimize=True)


def main() -> None:
    with TemporaryDirectory() as home:
        os.environ["AISLE_HOME"] = home  # so that nobody's own layout or theme shows
        sample = Path(home, "sample.aisle")
        build_sample(sample)
        launch.show_fonts_to_offscreen_qt()
        shell = launch.new_shell("-platform", "offscreen")
        try:
            shell.open(sample)
            shell.set_dark(False)
            shell.resize(*SIZE)
            shell.show()
            for page in ("findings", *PAGES):
                take(shell, page)
        finally:
            shell.close()


if __name__ == "__main__":
    main()
