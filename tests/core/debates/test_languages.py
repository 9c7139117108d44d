from core.debates.own_scores import add_speaker_model
from core.debates.predicting import evaluate_stance, in_main_language, predict_stance
from core.debates.store.debates import add_debate, all_debates
from core.findings.model_results import evaluation_tables
from core.models.scoring.evaluations import Subject
from tests.core.debates.stance.made_up import corpus, noisy_scores


def in_german(study, *keys):
    study.execute_many(
        """UPDATE document_traits SET language = 'de' WHERE document_id IN
           (SELECT document_id FROM speeches JOIN debates ON id = debate_id WHERE key = ?)""",
        [[key] for key in keys],
    )


def test_a_model_reads_only_the_language_that_most_debates_are_in(study):
    for recorded in corpus(4):
        add_debate(study, recorded)
    in_german(study, "Council 3")

    run = predict_stance(study)

    assert (run.debates, run.left_out) == (3, ())
    assert "in another language: Council 3." in run.summary

    in_german(study, "Council 1", "Council 2")
    read = in_main_language(study, all_debates(study))
    assert [it.debate.key for it in read] == ["Council 1", "Council 2", "Council 3"]


def test_an_evaluation_says_so_and_scores_an_imported_model_in_any_language(study):
    debates = corpus(4)
    for recorded in debates:
        add_debate(study, recorded)
    in_german(study, "Council 3")
    scores = {(key, who): it for key, of in noisy_scores(debates).items() for who, it in of.items()}
    add_speaker_model(study, "bert", scores)

    evaluation = evaluate_stance(study)

    speakers = {it.name: it.count("speakers") for it in evaluation.of(Subject.MODEL)}
    assert (speakers["tuned"], speakers["bert"], speakers["bert+links"]) == (30, 40, 40)
    assert "leave out 1 debate in another language" in evaluation_tables(evaluation)[0].note
