import random
import shutil
import sqlite3
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from core.base.errors import Refusal
from core.coding.judgments import Answer, Ruling
from core.coding.merging.merges import MergeSettings
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds import team
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.labelling import open_packet
from core.coding.standards.gold import count_standards
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_question
from core.coding.store.evaluators import find_evaluator
from core.coding.store.judgments import (
    add_answer,
    add_ruling,
    count_judgments,
    current_judgments,
    current_rulings,
    is_open_to_ruling,
)
from core.coding.store.origins import origins
from core.corpus.store.documents import inventory
from core.merging import merge_files, study_figures
from core.models.runs import READ_BY_MODELS, Task
from core.models.store.staleness import current_marks
from core.study.file import Study
from core.study.store.history import history
from core.undoing import undo
from tests.annotator.cli.running import run, run_json
from tests.core.coding.town import (
    ALL_PEOPLE,
    PROTOCOL,
    fill_sheet,
    label_packet,
    labels_of,
    row_count,
    write_sheet,
)


@pytest.fixture
def merge(study, tmp_path):
    def merge(content):
        (tmp_path / "table.csv").write_text(content, encoding="utf-8")
        return merge_files(study, [tmp_path / "table.csv"], ALL_PEOPLE)

    return merge


def test_undoing_deletes_no_judgment_and_the_file_can_be_merged_again(drawn, send):
    packet = label_packet(send()["Ann"])
    merge_files(drawn, [packet])

    assert undo(drawn).judgments == 10
    assert (labels_of(drawn, "Ann"), row_count(drawn)) == ([], 10)
    assert merge_files(drawn, [packet]).new == 10
    with pytest.raises(sqlite3.IntegrityError, match="only ever added"):
        drawn.execute("UPDATE judgments SET sentence_id = NULL WHERE history_id = 2")


def test_what_a_later_merge_repeated_stays_and_the_rest_leaves_with_its_merge(study, merge):
    merge("text,Zoe,Ann,Cy\nOne.,fact,fact,fact\nTwo.,fact,fact,fact\n")
    merge("text,Ann,Zoe\nOne.,fact,fact\n")

    undone = undo(study, 1)

    assert (undone.reinstated, undone.evaluators, undone.documents) == (2, ("Cy",), 1)
    assert [each.evaluator for each in current_judgments(study)] == ["Ann", "Zoe"]
    undo(study)
    assert (inventory(study).sentences, team.evaluators(study)) == (0, [])


def test_a_ruling_is_settled_again_or_lapses_and_returns_with_its_judgments(study, merge):
    merge("text,Ann\nOne.,fact\n")
    merge("text,Bob\nOne.,negative\n")
    add_ruling(study, 1, Ruling("negative"))
    merge("text,Wrong file\nOne.,mixed\n")

    undo(study)
    assert current_rulings(study) == {1: Ruling("negative")}
    undo(study)
    assert (undo(study).rulings, current_rulings(study)) == (1, {})
    merge("text,Bob\nOne.,negative\n")
    assert current_rulings(study) == {1: Ruling("negative", needs_another_look=True)}


def test_an_undo_makes_a_run_stale(study, merge):
    merge("text,Ann\nOne.,fact\n")
    merge("text,Bob\nOne.,fact\n")
    before = current_marks(study, READ_BY_MODELS[Task.SENTENCES])

    undo(study, 1)

    assert current_marks(study, READ_BY_MODELS[Task.SENTENCES]) != before


def test_the_commands_list_preview_and_undo(tmp_path):
    study, table = tmp_path / "new.aisle", tmp_path / "table.csv"
    table.write_text("text,Ann,Bob\nOne.,fact,fact\nTwo.,mixed,mixed\n")

    assert run_json("merge", study, table, "--dry-run")["after"]["alpha"]["fine"] == 1
    assert not study.exists()
    run("merge", study, table)
    assert "would undo merge 1 (table.csv)" in run("undo", study, "--dry-run").stdout
    assert "Judgments withdrawn: 4." in run("undo", study).stdout

    [row] = run_json("history", study)["rows"]
    assert row.items() >= {"number": 1, "kind": "merge", "undone": True}.items()
    assert row["files"] == [str(table.resolve())]
    assert "undone" in run("history", study).stdout
    for number, cause in [([], "no import or merge"), ([1], "already"), ([2], "no number 2")]:
        assert cause in run("undo", study, *number, status=1).stderr


def test_a_format_1_study_has_a_history_and_its_merge_can_be_undone(tmp_path):
    path = shutil.copy(Path(__file__).parents[3] / "whole/format-1/study.aisle", tmp_path)
    with Study(Path(path)) as study:
        assert [(it.kind, it.files, it.can_be_undone) for it in history(study)] == [
            ("import", (), False),
            ("merge", ("judgments.csv",), True),
        ]
        judgments = count_judgments(study)
        assert undo(study).judgments == judgments - count_judgments(study) > 200
        with pytest.raises(Refusal, match="earlier version of Aisle"):
            undo(study)


LABELS = ("fact", "positive", "negative")


class Story:
    """Random things that happen to a study, kept so that they can be told again."""

    def __init__(self, study, folder, seed):
        self.study, self.folder, self.chance = study, folder, random.Random(seed)
        self.events = {}
        self.has_open_question = False
        self._drawn = study.column("SELECT sentence_id FROM draws")
        self._texts = [it.sentence.text for it in origins(study, self._drawn).values()]
        self._sheets = [it.path for it in write_packets(study, folder, PacketFormat.CSV).packets]
        self._copies = [[it.path] for it in write_packets(study, folder).packets]
        self._returned, self._seen = [], {}
        team.close_round(study, 1)
        study.save_copy(folder / "start.aisle")

    def merge(self):
        chance = self.chance
        makers = [self._sheet, self._packet, self._table, self._again]
        paths = {chance.choice(makers)() for _ in range(chance.choice([1, 1, 2]))}
        paths, settings = sorted(paths), MergeSettings(replaces=chance.random() < 0.25)
        self._returned += paths
        try:
            number = merge_files(self.study, paths, settings).number
        except Refusal:
            return
        self.events[number] = lambda study: merge_files(study, paths, settings)

    def label(self):
        name, id = self.chance.choice(["Ann", "Bob"]), self.chance.choice(self._drawn)
        answer = Answer(self.chance.choice([*LABELS, None]))
        self._happen(lambda study: add_answer(study, find_evaluator(study, name), id, answer))

    def rule(self):
        if ids := [id for id in self._drawn if is_open_to_ruling(self.study, id)]:
            id, ruling = self.chance.choice(ids), Ruling(self.chance.choice(LABELS))
            self._happen(lambda study: add_ruling(study, id, ruling))
            self._seen[id] = Counter(it.label for it in current_judgments(self.study, None, id))

    def check_rulings(self):
        """An adjudicator saw what they saw, so the marks are not as if a merge had never been."""
        for each in (it for it in judged_sentences(self.study) if it.ruling):
            seen, now = self._seen[each.id], Counter(it.label for it in each.judgments)
            ruled = {each.ruling.label}
            if seen == now:
                assert not each.ruling.needs_another_look
            elif set(now - seen) - ruled or (set(seen - now) & ruled and set(now) - ruled):
                assert each.ruling.needs_another_look

    def undo(self):
        if merges := [key for key in self.events if isinstance(key, int)]:
            number = self.chance.choice(merges)
            undone = undo(self.study, number)
            del self.events[number]
            with Study(shutil.copy(self.folder / "start.aisle", self._new(".aisle"))) as retold:
                try:
                    for event in self.events.values():
                        event(retold)
                except Refusal:  # it would have asked a question that nobody has answered
                    self.has_open_question |= bool(undone.conflicts)
                    assert self.has_open_question
                else:
                    assert all_that_counts(self.study) == all_that_counts(retold)

    def _happen(self, event):
        event(self.study)
        self.events[object()] = event

    def _sheet(self):
        labels = self.chance.choices([*LABELS[:2], ""], k=3)
        return fill_sheet(self.chance.choice(self._sheets), labels, self._new(".csv"))

    def _packet(self):
        copies = self.chance.choice(self._copies)
        copies.append(shutil.copy(self.chance.choice(copies[-2:]), self._new(".aisle-packet")))
        with open_packet(copies[-1]) as block:
            for position in self.chance.choices(range(3), k=2):
                block.move_to(position)
                block.label(self.chance.choice(LABELS))
        return copies[-1]

    def _table(self):
        names = self.chance.sample(["Ann", "Dee", "Eve", "Flo"], 2)
        texts = self.chance.sample([*self._texts, "Loose one.", "Loose two."], 3)
        rows = [{"text": it} | {name: self.chance.choice(LABELS) for name in names} for it in texts]
        return write_sheet(self._new(".csv"), rows)

    def _again(self):
        return self.chance.choice(self._returned) if self._returned else self._sheet()

    def _new(self, suffix):
        return self.folder / f"file {len(list(self.folder.iterdir()))}{suffix}"


def all_that_counts(study):
    sentences = [
        replace(it, ruling=it.ruling and Ruling(it.ruling.label)) for it in judged_sentences(study)
    ]
    found = origins(study, (sentence.id for sentence in sentences))
    judged = {
        found[it.id].sentence.text: ([(j.evaluator, j.label) for j in it.judgments], it.ruling)
        for it in sentences
    }
    return (
        judged,
        study_figures(study).alpha,
        count_standards(sentences, load_question(study)),
        team.evaluators(study),
        inventory(study),
        count_judgments(study),
    )


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 25))]
)
def test_after_any_undo_the_study_is_as_if_that_merge_had_never_happened(town, tmp_path, seed):
    draw_blocks(town, replace(PROTOCOL, documents=2, sentences=1, overlap=None), ["Ann", "Bob"])
    story = Story(town, tmp_path / "story", seed)
    acts = [story.merge, story.label, story.rule, story.undo]

    for act in [*story.chance.choices(acts, [6, 2, 3, 2], k=24), story.undo]:
        act()
        story.check_rulings()
