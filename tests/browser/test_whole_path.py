"""From a practice round to a data set with splits, with every label given in the browser.

The evaluators are scripted: Ann and Bob follow the verb, and Cy does not.
"""

from collections import defaultdict

import pytest

from tests.annotator.cli.running import run, run_json
from tests.core.coding.town import add_town, read_sheet, write_sheet

pytestmark = pytest.mark.slow

TRUTH = {"debated": "fact", "praised": "positive", "delayed": "fact", "attacked": "negative"}
KEYS = {"fact": "1", "positive": "2", "negative": "3"}
HABITS = {
    "Ann": TRUTH,
    "Bob": TRUTH | {"delayed": "negative"},
    "Cy": {"debated": "negative", "praised": "fact", "delayed": "positive", "attacked": "positive"},
}
TEAM = [word for name in HABITS for word in ("--evaluator", name)]


def verb_of(sentence):
    return sentence.split()[2]


def test_from_practice_to_splits(study, computer, tmp_path):
    add_town(study)
    path, laptops = study.path, {name: computer() for name in HABITS}

    def send_label_and_merge():
        """Return who had work. Each keeps one browser, and all pages go into one folder."""
        packets = run_json("packets", path, tmp_path / "out", "--format", "html")["packets"]
        returned = []
        for packet in packets:
            name = packet["evaluator"]
            tab = laptops[name].open(tmp_path / packet["path"]).click("Start labelling")
            for _ in range(packet["sentences"]):
                tab.press(KEYS[HABITS[name][verb_of(tab.sentence)]])
            returned.append(tab.save())
        assert "0 not yet judged" in run("merge", path, *returned).output
        return {packet["evaluator"] for packet in packets}

    # A practice round, whose key is written before it goes out.
    run("blocks", path, "--practice", "--documents", 2, "--overlap", "all", *TEAM)
    run("key", path, "-o", key := tmp_path / "key.csv")
    practice = read_sheet(key)
    for row in practice:
        row.update(label=TRUTH[verb_of(row["text"])], reason=f"See “{verb_of(row['text'])}”.")
    run("key", path, "--set", write_sheet(key, practice))
    send_label_and_merge()

    pages = run_json("feedback", path, tmp_path / "feedback")["pages"]
    assert [(page["compared"], page["differing"]) for page in pages] == [(8, 0), (8, 2), (8, 8)]
    feedback = laptops["Bob"].open(tmp_path / pages[1]["path"]).words
    assert ("6 of 8 sentences" in feedback, feedback.count("See “delayed”.")) == (True, 2)
    run("export", path, "judgments", "--round", 1, "-o", tmp_path / "practice.csv")
    assert len(read_sheet(tmp_path / "practice.csv")) == 24

    # The main round shows that Cy is weak. Their sentences are coded again, and they are left out.
    run("blocks", path, "--documents", 9, "--overlap", 6, *TEAM)
    send_label_and_merge()
    with_cy = run_json("agreement", path)["fine"]["alpha"]
    run("team", "recode", path, "--evaluator", "Cy")
    assert send_label_and_merge() == {"Ann", "Bob"}
    run("team", "exclude", path, "Cy", "--reason", "Did not follow the guidelines.")
    assert run_json("agreement", path)["fine"]["alpha"] > with_cy

    disputes = run_json("settle", path)["rows"]
    assert {verb_of(row["text"]) for row in disputes} == {"delayed"}
    for row in disputes:
        run("settle", path, row["number"], "fact", "--reason", "A delay is only reported.")
    [bob] = run_json("feedback", path, tmp_path / "feedback", "--evaluator", "Bob")["pages"]
    assert bob["differing"] == len(disputes)
    assert "A delay is only reported." in laptops["Bob"].open(tmp_path / bob["path"]).words

    gold = tmp_path / "gold.csv"
    run("gold", path, "--standard", "adjudicated", "--splits", "60/20/20", "-o", gold)
    rows = read_sheet(gold)
    splits = defaultdict(set)
    for row in rows:
        splits[row["document"]].add(row["split"])
    assert len(rows) == 36
    assert not {row["text"] for row in rows} & {row["text"] for row in practice}
    assert {tuple(each) for each in splits.values()} == {("train",), ("dev",), ("test",)}
    assert "Cy" not in gold.read_text(encoding="utf-8-sig")
    # Only where Bob alone judged a delay can a label be wrong.
    wrong = [row for row in rows if row["label"] != TRUTH[verb_of(row["text"])]]
    assert all(verb_of(it["text"]) == "delayed" and "Ann" not in it["judgments"] for it in wrong)
