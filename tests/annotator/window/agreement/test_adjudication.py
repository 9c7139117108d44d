import pytest

from core.coding.codebook.editing import load_codebook
from core.coding.codebook.labels import Label
from core.coding.store.judgments import current_rulings
from tests.annotator.window.user import cells, click, named, press, wait_until_idle, words_on
from tests.judged import judge, judged_round, set_design, set_labels

FRAMES = """question,kind,wording,label
frames,multiple,Which frames does it use?,jobs
,,,prices
,,,tax
"""


@pytest.fixture
def settle(open_window, study):
    def settle(**given):
        ids = judged_round(study, {name: "?" * len(answers) for name, answers in given.items()})
        for name, answers in given.items():
            for id, answer in zip(ids, answers, strict=True):
                judge(study, name, id, answer)
        shell = open_window(study.path, "agreement")
        wait_until_idle(shell)
        named(shell, "Sentences").setFocus()
        press(shell, "1", "Return")  # no key rules until the list has been opened
        return shell

    return settle


def rulings(study):
    return [each.label for _, each in sorted(current_rulings(study).items())]


def test_a_set_is_ruled_on_from_what_everyone_gave_and_ticks_outlast_a_look_away(study, settle):
    set_design(study, FRAMES)
    shell = settle(Ann=["jobs;tax", "none"], Bo=["jobs;prices", "tax"])
    states = [named(shell, it).accessibleDescription() for it in ("Jobs, key 1", "Tax, key 3")]
    assert states == ["chosen", "disputed"]
    assert "Which frames does it use?" in words_on(shell)
    assert "Prices (1 of 2)" in named(shell, "The sentence and its judgments").toPlainText()

    tallies = [row[1] for row in cells(named(shell, "Sentences"))]
    assert tallies == ["2 labels disputed", "1 label disputed"]

    press(shell, "3", "Down")
    assert cells(named(shell, "Sentences"))[0][2] == "Not saved"
    press(shell, "Return", "Return")

    assert rulings(study) == ["jobs;tax", "none"]


def test_the_next_step_leads_straight_to_the_first_set_to_settle(study, open_window):
    set_design(study, FRAMES)
    for id in judged_round(study, {"Ann": "??", "Bo": "??"}):
        judge(study, "Ann", id, "jobs;tax")
        judge(study, "Bo", id, "jobs")
    shell = open_window(study.path)

    click(shell, "Settle them")
    wait_until_idle(shell)
    press(shell, "3", "Return")

    assert rulings(study) == ["jobs;tax"]


def test_settling_goes_on_at_the_next_question(study, open_window):
    set_design(study, FRAMES + "actors,multiple,Who is named?,mayor\n,,,union\n")
    ids = judged_round(study, {"Ann": "??", "Bo": "??"})
    frames, actors = (study.about(each.id) for each in load_codebook(study))
    for id in ids:
        judge(frames, "Ann", id, "jobs;tax")
        judge(frames, "Bo", id, "jobs")
        judge(actors, "Ann", id, "mayor;union")
        judge(actors, "Bo", id, "mayor")
    shell = open_window(study.path)

    click(shell, "Settle them")
    wait_until_idle(shell)
    press(shell, "3", "Return", "F12")
    wait_until_idle(shell)
    press(shell, "2", "Return")

    assert (rulings(frames), rulings(actors)) == (["jobs;tax"], ["mayor;union"])


def test_the_key_for_the_guidelines_shows_them_and_rules_nothing(study, settle):
    shell = settle(Ann=["fact", "fact"], Bo=["negative", "negative"])
    before = rulings(study)

    press(shell, "G")

    assert named(shell, "Guidelines").toPlainText().startswith("How to label")
    assert rulings(study) == before


def test_one_of_many_labels_is_typed_as_the_ruling(study, settle):
    set_labels(study, [Label(f"topic {n}", "", "") for n in range(210)])
    shell = settle(Ann=["topic 1", "topic 2"], Bo=["topic 3", "topic 4"])

    press(shell, "F", "1", "0", "7", "Return", "F", "4", "Return")

    assert rulings(study) == ["topic 107", "topic 4"]
    assert (shell.width(), shell.height()) == (1280, 720)
    press(shell, "Esc")
    assert "Nominal α is" in words_on(shell)
