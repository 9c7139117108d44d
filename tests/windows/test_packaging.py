"""The parts of the installer's build that need neither Wine nor a network."""

import pytest

from licence_texts import Package, licences_text
from tests.conftest import PROJECT
from user_path import edited

TEXTS = [PROJECT / "LICENSE"]


@pytest.mark.parametrize("path", ["", r"%HOME%\bin", r"C:\a;;C:\Aisle\bin2;"])
def test_the_path_gains_one_entry_and_is_afterwards_as_it_was(path):
    added = edited(path, "add", r"C:\Aisle\bin")

    assert added.split(";").count(r"C:\Aisle\bin") == 1
    assert edited(added, "add", r"c:\aisle\BIN") == added
    assert edited(added, "remove", r"C:\Aisle\bin") == path


@pytest.mark.parametrize(
    "terms", ["GPL-3.0-only", "MIT AND AGPL-3.0", "GNU General Public License v2 (GPLv2)"]
)
def test_a_package_that_is_gpl_stops_the_build(terms):
    with pytest.raises(SystemExit, match="GPL may be bundled"):
        licences_text([Package("alpha", "1", terms, TEXTS)])


def test_a_package_needs_the_text_of_its_licence_and_may_offer_gpl_as_a_choice():
    package = Package("alpha", "1", "LGPL-3.0-only OR GPL-2.0-only", TEXTS)

    assert "Permission is hereby granted" in licences_text([package])
    with pytest.raises(SystemExit, match="without its licence"):
        licences_text([package._replace(texts=[])])
