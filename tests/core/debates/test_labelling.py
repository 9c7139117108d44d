"""Labels of speakers: what they fix and teach, and all that they must leave alone."""

import csv
from dataclasses import replace

import networkx as nx
import pytest

from core.base.errors import Refusal
from core.debates.checking import checked_accuracy, next_to_hold_out
from core.debates.debate import Mention, Side, Speech, Stance
from core.debates.editing import describe_debate, edit_debate
from core.debates.exports import speaker_rows
from core.debates.finding import listed_debates, stance_runs
from core.debates.labelling import (
    LabellingOrder,
    label_speaker,
    standing_labels,
    undo_label,
    withdraw_labels,
)
from core.debates.predicting import evaluate_stance, predict_again, predict_stance
from core.debates.scoring import debate_scores
from core.debates.store.debates import add_debate, debate_keys, load_ground_truth, set_votes
from core.debates.store.graphs import load_graph
from core.debates.store.scenarios import load_work
from core.debates.whatif.cutting import solve_debate
from core.importing import import_files
from core.undoing import undo
from tests.annotator.cli.running import pasted, run, run_json
from tests.core.debates.stance.made_up import corpus, debate, without_votes
from tests.stored import all_graphs

TRUTH = {it.debate.key: it.ground_truth.votes for it in corpus(3, speakers=20)}
FIRST, SECOND = ("Council 0", "Member 0"), ("Council 0", "Member 1")


@pytest.fixture
def unvoted(study):
    for recorded in corpus(3, speakers=20):
        add_debate(study, without_votes(recorded))
    predict_stance(study)
    return study


def exported(study):
    columns, rows = speaker_rows(study)
    return {(row[0], row[1]): dict(zip(columns, row, strict=True)) for row in rows}


def sides(study):
    return {key: row["predicted"] for key, row in exported(study).items() if row["predicted"]}


def truly(key):
    return Stance(TRUTH[key[0]][key[1]])


def teach(study, count, debates=TRUTH):
    order, offered = LabellingOrder(study), []
    for _ in range(count):
        offered.append(order.next(debates))
        label_speaker(study, offered[-1], truly(offered[-1]))
    predict_stance(study)
    return offered


def check(study, count, answer=truly):
    offered = []
    while len(offered) < count and (key := next_to_hold_out(study, "Council")):
        label_speaker(study, key, answer(key), is_held_out=True)
        offered.append(key)
    return offered


def table(tmp_path, *lines, name="labels.csv"):
    (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    return tmp_path / name


def test_a_corpus_with_nothing_to_learn_from_gets_graphs_and_no_sides(unvoted, tmp_path):
    for recorded in corpus(2, "Senate"):
        add_debate(unvoted, recorded)
    predict_stance(unvoted)

    graph = load_graph(unvoted, "Council 0")
    assert graph.references
    assert {node.party for node in graph.nodes} == {"Blue", "Red"}
    assert {debate for debate, _ in sides(unvoted)} == {"Senate 0", "Senate 1"}
    speakers = run_json("cut", unvoted.path, "Council 0")["speakers"]
    assert {(it["label"], it["predicted"]) for it in speakers} == {(None, None)}
    assert "support" not in run("cut", unvoted.path, "Council 0").stdout
    run("export", unvoted.path, "graph", "--debate", "Council 0", "-o", tmp_path / "graph.svg")
    assert "no side" in (tmp_path / "graph.svg").read_text(encoding="utf-8")


def test_every_view_and_export_of_borrowed_sides_names_the_corpus(unvoted, tmp_path):
    for recorded in corpus(2, "Senate"):
        add_debate(unvoted, recorded)
    path = unvoted.path
    assert "It has Council and Senate" in run("predict", path, "--learn-from", "x", status=1).output
    assert "lacks votes" in run("predict", path, "--learn-from", "Council", status=1).output

    assert "votes of Senate: Council" in run("predict", path, "--learn-from", "senate").output

    assert len(sides(unvoted)) == 80
    for command in ["cut", path, "Council 0"], ["debates", path], ["status", path]:
        assert "votes of Senate" in run(*command).output
    for contents in "speakers", "speeches":
        run("export", path, contents, "-o", tmp_path / "out.csv")
        rows = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
        named = {(row["debate"].split()[0], row["learned_from"]) for row in rows}
        assert named == {("Council", "Senate"), ("Senate", "")}
    run("export", path, "graph", "-o", tmp_path / "out.graphml")
    nodes = nx.read_graphml(tmp_path / "out.graphml").nodes
    assert nodes["Council 0/Member 0"]["learned_from"] == "Senate"
    assert predict_again(unvoted, "tuned").borrowers == ("Council",)
    assert "votes of Senate: Council" in run("predict", path).output
    run("predict", path, "--stop-borrowing")
    assert (predict_stance(unvoted).borrowers, len(sides(unvoted))) == ((), 20)


def test_a_label_fixes_its_speaker_at_once_and_is_no_vote_and_no_pin(unvoted):
    id = label_speaker(unvoted, FIRST, Stance.OPPOSE)

    assert sides(unvoted)[FIRST] == sides(unvoted)["Council 0", "Member 2"] == "oppose"
    assert {debate for debate, _ in sides(unvoted)} == {"Council 0"}
    assert (exported(unvoted)[FIRST]["labelled"], exported(unvoted)[FIRST]["vote"]) == (
        "oppose",
        None,
    )
    assert not load_work(unvoted).scenarios
    assert stance_runs(unvoted)[0].is_stale

    predict_stance(unvoted)
    undo_label(unvoted, label_speaker(unvoted, FIRST, Stance.SUPPORT), FIRST)
    assert sides(unvoted)[FIRST] == "oppose"
    predict_stance(unvoted)
    undo_label(unvoted, id, FIRST)
    assert not sides(unvoted)
    assert stance_runs(unvoted)[0].is_stale


def test_cant_tell_fixes_nobody_and_is_not_asked_again(unvoted):
    key = LabellingOrder(unvoted).next(TRUTH)
    label_speaker(unvoted, key, Stance.UNCLEAR)

    assert not sides(unvoted)
    assert LabellingOrder(unvoted).next(TRUTH) != key


def test_the_order_reaches_each_party_first_and_labels_train_the_other_debates(unvoted):
    offered = teach(unvoted, 14, ["Council 0"])

    parties = load_ground_truth(unvoted, "Council 0").parties
    assert {parties[speaker] for _, speaker in offered[:2]} == {"Blue", "Red"}
    others = [(key, side) for key, side in sides(unvoted).items() if key[0] != "Council 0"]
    assert len(others) == 40
    assert sum(side == truly(key) for key, side in others) > 25  # chance gives 20


def test_a_label_given_during_a_run_is_in_its_stored_sides(unvoted):
    def meanwhile(stage, done, total):
        if done == 1 and not standing_labels(unvoted):
            label_speaker(unvoted, FIRST, Stance.SUPPORT)

    predict_stance(unvoted, progress=meanwhile)

    assert sides(unvoted)[FIRST] == "support"
    assert stance_runs(unvoted)[0].is_stale


@pytest.mark.parametrize("others", [0, 3])
def test_a_debates_votes_change_neither_its_sides_nor_the_order_of_its_speakers(study, others):
    for recorded in corpus(1 + others, speakers=20):
        add_debate(study, recorded)
    seen = []
    for votes in {}, TRUTH["Council 0"], {who: it.other for who, it in TRUTH["Council 0"].items()}:
        set_votes(study, "Council 0", votes, "")
        withdraw_labels(study, "Council 0")
        predict_stance(study)
        seen.append((teach(study, 4, ["Council 0"]), load_graph(study, "Council 0")))

    assert seen[0] == seen[1] == seen[2]


def test_labelled_speakers_stay_in_the_score_and_evaluations_read_no_label(study):
    for recorded in corpus(3, speakers=20):
        add_debate(study, recorded)
    predict_stance(study)
    before, pulls = evaluate_stance(study), load_graph(study, "Council 1").nodes

    teach(study, 5, ["Council 0"])

    assert debate_scores(study)[0].labels.total == listed_debates(study)[0].scored == 20
    assert solve_debate(study, "Council 0").outcome.tally.scored == 20
    assert evaluate_stance(study) == before
    assert load_graph(study, "Council 1").nodes == pulls  # a vote outranks a label


def test_labels_teach_the_other_debates_where_there_are_votes_too(study):
    first, *others = corpus(3, speakers=20)
    for recorded in without_votes(first), *others:
        add_debate(study, recorded)
    predict_stance(study)
    before = all_graphs(study)

    teach(study, 5, ["Council 0"])

    assert [a.nodes == b.nodes for a, b in zip(before, all_graphs(study), strict=True)] == [
        graph.debate == "Council 0" for graph in before
    ]


def test_held_out_labels_fix_train_and_order_nothing(unvoted):
    teach(unvoted, 6)
    before, seen = (all_graphs(unvoted), sides(unvoted)), []
    for answer in truly, lambda key: Stance(truly(key).side.other):
        offered = check(unvoted, 12, answer)
        assert not stance_runs(unvoted)[0].is_stale
        predict_stance(unvoted)
        assert (all_graphs(unvoted), sides(unvoted)) == before
        seen.append((offered, LabellingOrder(unvoted).next(TRUTH)))
        unvoted.execute("DELETE FROM speaker_labels WHERE is_held_out")

    assert seen[0] == seen[1]
    [key] = check(unvoted, 1)
    with pytest.raises(Refusal, match="held out"):
        label_speaker(unvoted, key, Stance.SUPPORT)


def test_a_check_is_final_until_its_question_is_reworded(unvoted):
    teach(unvoted, 6)
    [key] = check(unvoted, 1)
    with pytest.raises(Refusal, match="is final"):
        withdraw_labels(unvoted, *key)
    assert "Kept 1 check" in withdraw_labels(unvoted, key[0])
    assert [it for it in standing_labels(unvoted) if it[0] == key[0]] == [key]

    other = next(it for it in [FIRST[1], SECOND[1]] if it != key[1])
    label_speaker(unvoted, (key[0], other), Stance.SUPPORT)
    command = "debate", unvoted.path, key[0]
    assert "earlier wording" not in run(*command, "--title", "Rents").output
    assert "2 labels here under the earlier" in run(*command, "--motion", "That it fail").output
    assert "2 labels. That includes 1 check" in run(*command, "--withdraw-labels").output
    assert key[0] not in {debate for debate, _ in standing_labels(unvoted)}


def test_nobody_is_checked_under_a_model_that_learned_from_a_withdrawn_label(unvoted):
    withdraw_labels(unvoted, *teach(unvoted, 6)[0])

    with pytest.raises(Refusal, match="out of date"):
        next_to_hold_out(unvoted, "Council")


def test_the_checked_accuracy_is_of_the_exported_sides_and_ends_exact(unvoted):
    taught = teach(unvoted, 6)
    assert checked_accuracy(unvoted, "Council") is None
    right = {key: it == truly(key) for key, it in sides(unvoted).items() if key not in taught}

    offered = check(unvoted, 10)
    some = checked_accuracy(unvoted, "Council")
    assert (some.hits.right, some.population) == (sum(right[key] for key in offered), 54)
    assert f"About {some.more} more" in some.summary
    row = exported(unvoted)[offered[0]]
    assert (row["held_out"], row["accuracy_low"], row["accuracy_high"]) == (True, *some.interval)
    assert exported(unvoted)[taught[0]]["accuracy"] is None

    check(unvoted, 100)
    every = checked_accuracy(unvoted, "Council")
    assert (every.interval, every.more) == ((sum(right.values()) / 54,) * 2, 0)


def test_checks_stop_counting_until_debates_that_got_sides_later_are_sampled_too(unvoted):
    label_speaker(unvoted, FIRST, Stance.SUPPORT)
    predict_stance(unvoted)
    assert len(check(unvoted, 18)) == 18

    label_speaker(unvoted, LabellingOrder(unvoted).next(["Council 1"]), Stance.OPPOSE)
    predict_stance(unvoted)

    later = checked_accuracy(unvoted, "Council")
    assert later is None or later.hits.total < 18
    assert "Council 0" not in {debate for debate, _ in check(unvoted, 5)[:1]}


def test_the_interval_covers_the_truth_though_more_is_taught_after_the_check(unvoted, monkeypatch):
    """The lots are drawn again each time, as they would be in another study."""
    teach(unvoted, 6)
    covered, first = [], set()
    for seed in range(20):
        monkeypatch.setattr(type(unvoted), "uid", property(lambda _, seed=seed: str(seed)))
        with unvoted.rehearsal():
            first.add(check(unvoted, 8)[0])
            key = LabellingOrder(unvoted).next(TRUTH)
            label_speaker(unvoted, key, truly(key))
            rows = exported(unvoted).items()
            right = [
                it["predicted"] == truly(key) for key, it in rows if it["accuracy"] is not None
            ]
            low, high = checked_accuracy(unvoted, "Council").interval
            covered.append(low <= sum(right) / len(right) <= high)

    assert sum(covered) >= 18
    assert len(first) > 12


def test_business_with_no_motion_gets_no_sides_until_its_question_is_stated(study):
    for recorded in corpus(2, "Hansard"):
        add_debate(study, recorded)
    add_debate(study, without_votes(debate("Questions", "Hansard")))

    assert predict_stance(study).without_question == ("Questions",)
    assert "Questions" not in {key for key, _ in sides(study)}
    assert LabellingOrder(study).next(["Questions"]) is None
    with pytest.raises(Refusal, match="State its question"):
        label_speaker(study, ("Questions", "Member 0"), Stance.SUPPORT)

    details = describe_debate(study, "Questions").details
    edit_debate(study, "Questions", replace(details, motion="That it is right"))
    assert stance_runs(study)[0].is_stale
    predict_stance(study)
    assert "Questions" in {key for key, _ in sides(study)}


def test_a_question_stated_for_one_bill_takes_no_sides_from_the_others(unvoted):
    details = describe_debate(unvoted, "Council 0").details
    edit_debate(unvoted, "Council 0", replace(details, motion="That it pass"))

    assert predict_stance(unvoted).without_question == ()


@pytest.mark.parametrize(
    ("said", "is_linked"),
    [("my right hon. Friend the Member for", True), ("the hon. Member for", False), ("", True)],
)
def test_the_hon_member_is_no_ally_until_something_says_so(study, said, is_linked):
    text = f"As {said} Leeds said."
    mention = Mention("B", text.index("Leeds"), text.index(" said"), 1)
    speeches = Speech("a", "A", text, ("as",), (mention,)), Speech("b", "B", "No.", ("no",))
    recorded = without_votes(debate("One"))
    add_debate(study, replace(recorded, debate=replace(recorded.debate, speeches=speeches)))
    predict_stance(study)

    label_speaker(study, ("One", "B"), Stance.OPPOSE)

    assert sides(study).get(("One", "A")) == (Side.OPPOSE if is_linked else None)


def test_a_table_of_labels_is_imported_once_and_can_be_undone(unvoted, tmp_path):
    rows = ["council 0,Member 0,Support", "Council 0,Member 1,oppose", "Council 0,Nobody,oppose"]
    rows += ["Council 0,Member 2,can't tell", "Council 0,Member 3,"]
    path = table(tmp_path, "debate,speaker,stance", *rows)

    imported = import_files(unvoted, [path])

    assert imported.heading == "Imported your labels of 3 speakers."
    assert "Nobody" in imported.details
    assert (sides(unvoted)[FIRST], sides(unvoted)[SECOND]) == ("support", "oppose")
    assert not any(row["vote"] for row in exported(unvoted).values())
    assert import_files(unvoted, [path]).unchanged == 3

    label_speaker(unvoted, SECOND, Stance.SUPPORT)
    undo(unvoted, 1)
    assert standing_labels(unvoted).keys() == {SECOND}
    assert set(sides(unvoted).values()) == {"support"}


def test_a_doubtful_table_of_labels_is_asked_about_or_refused(unvoted, tmp_path):
    path = table(tmp_path, "debate,speaker,stance", "Council 0,Member 0,2")
    for words, command in pasted("import", unvoted.path, path).items():
        run(*command)
        assert exported(unvoted)[FIRST]["labelled"] == words.lower() or words == "No label"

    twice = ["Council 0,Member 1,support", "Council 0,Member 1,oppose"]
    with pytest.raises(Refusal, match="second stance"):
        import_files(unvoted, [table(tmp_path, "debate,speaker,stance", *twice)])
    assert SECOND not in standing_labels(unvoted)


def test_labels_block_the_undoing_of_their_debate_unless_they_came_with_it(study, tmp_path):
    said = table(tmp_path, "debate,speaker,text", "A,Ann Lee,Aye.", "A,Bo Ek,No.", name="said.csv")
    labels = table(tmp_path, "debate,speaker,stance", "A,Ms Lee,support")
    assert import_files(study, [said, labels]).labels == 1
    label_speaker(study, ("A", "Bo Ek"), Stance.OPPOSE)

    with pytest.raises(Refusal, match="1 labelled speaker"):
        undo(study)
    withdraw_labels(study, "A", "Bo Ek")
    undo(study)

    assert (debate_keys(study), study.value("SELECT count(*) FROM speaker_labels")) == ([], 0)


@pytest.mark.parametrize("others", [0, 2])
def test_no_wrong_label_raises_any_score_against_votes(study, others):
    for recorded in corpus(1 + others, speakers=20):
        add_debate(study, recorded)
    predict_stance(study)
    if not others:  # only labels can teach a lone debate
        teach(study, 2, ["Council 0"])
    # Some votes turn against the stored sides, so that the model has errors to hide.
    free = [
        key for key in sides(study) if key[0] == "Council 0" and key not in standing_labels(study)
    ]
    votes = {**TRUTH["Council 0"], **{key[1]: sides(study)[key].other for key in free[:4]}}
    set_votes(study, "Council 0", votes, "")

    def score():
        hits, entry = debate_scores(study)[0].labels, listed_debates(study)[0]
        outcome = solve_debate(study, "Council 0").outcome
        tally = outcome.tally
        assert (hits.right, hits.total) == (entry.scored - entry.wrong, entry.scored)
        assert (hits.right, hits.total, 0) == (tally.right, tally.scored, tally.gain)
        return hits.right, hits.total

    right, total = score()
    assert right <= total - 4
    for key in free[:10]:
        label_speaker(study, key, Stance(votes[key[1]].other))
        now, scored = score()
        assert (now <= right, scored) == (True, total)
        right = now if others else right
    assert f"The score is of {total} with a vote" in " ".join(
        run("debates", study.path).output.split()
    )


def test_a_debate_is_named_by_its_title_if_no_other_has_that(unvoted, tmp_path):
    path = unvoted.path
    for key, title in zip(TRUTH, ["The Army", "Engagements", "Engagements"], strict=True):
        run("debate", path, key, "--title", title)

    assert run_json("debate", path, "the army")["id"] == "Council 0"
    assert run_json("cut", path, "Council 1 · Engagements")["debate"] == "Council 1"
    assert "Council 1 and Council 2" in run("cut", path, "Engagements", status=1).output
    assert "Council 0 · The Army" in run("cut", path, "Navy", status=1).output
    import_files(unvoted, [table(tmp_path, "debate,speaker,stance", "The Army,Member 0,support")])
    with pytest.raises(Refusal, match="title of Council 1 and Council 2"):
        import_files(unvoted, [table(tmp_path, "debate,speaker,stance", "Engagements,Member 0,no")])
    assert standing_labels(unvoted).keys() == {FIRST}


@pytest.mark.parametrize(
    ("header", "cells"),
    [("name,party,vote,predicted,labelled", "Member 0,Blue,,,oppose"), ("label", "oppose")],
)
def test_labels_in_an_export_or_under_another_name_are_offered(unvoted, tmp_path, header, cells):
    label_speaker(unvoted, FIRST, Stance.SUPPORT)
    path = table(tmp_path, f"debate,speaker,{header}", f"Council 0,Member 0,{cells}")
    labels, *others = pasted("import", unvoted.path, path).values()

    for command in others:
        run(*command)
    assert sides(unvoted)[FIRST] == "support"
    assert "Member 0 in Council 0, support to oppose" in run(*labels).output
    assert sides(unvoted)[FIRST] == "oppose"


def test_a_table_with_text_and_stance_is_asked_about(unvoted, tmp_path):
    path = table(tmp_path, "debate,speaker,stance,text", "Council 0,Member 0,oppose," + "No. " * 99)
    labels, speeches, voted = pasted("import", unvoted.path, path).values()

    run(*labels)
    assert (sides(unvoted)[FIRST], len(debate_keys(unvoted))) == ("oppose", 3)
    for command, votes in (speeches, {}), (voted, {"Member 0": "oppose"}):
        run(*command)
        assert load_ground_truth(unvoted, "Council 0 (labels)").votes == votes


def test_exports_name_collapsed_debates_and_mark_the_sides_that_are_labels(unvoted, tmp_path):
    speakers = run_json("cut", unvoted.path, "Council 0")["speakers"]
    assert not any(it["would_flip_too"] for it in speakers)
    for key in FIRST, SECOND:
        label_speaker(unvoted, key, Stance.SUPPORT)

    for contents in "speakers", "speeches":
        said = run("export", unvoted.path, contents, "-o", tmp_path / "out.csv").output
        assert "nearly everyone on one side: Council 0." in said
        rows = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
        assert {(it["debate"], it["speaker"]) for it in rows if it["labelled"]} == {FIRST, SECOND}
