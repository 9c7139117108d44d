"""A small study whose predictions and gold labels are known by heart."""

from core.coding.codebook.labels import Meaning
from core.coding.judgments import Answer
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol
from core.coding.rounds.team import drop_sentences
from core.coding.store.evaluators import ensure_evaluator
from core.coding.store.judgments import add_answer, awaited_sentences
from core.corpus.documents import Article, ArticleType
from core.corpus.store.documents import add_articles, sentences_by_id
from core.debates.debate import Debate, GroundTruth, RecordedDebate, Speech
from core.debates.store.debates import add_debate
from core.models.predictions import Prediction
from core.models.runs import Model, Purpose, Task
from core.models.store.predictions import add_article_predictions, add_predictions
from core.models.store.runs import current_run, new_runs

FACT, POSITIVE, NEGATIVE, NEUTRAL, MIXED, UNDETERMINED, UNCERTAIN = Meaning
CLASSES = (FACT, POSITIVE, NEGATIVE, NEUTRAL)

# By id, from 1: the text, the prediction, its confidence, and what Ann and Bob said.
SENTENCES = {
    1: ("The harbour board raised the ferry fare on Monday.", FACT, 0.90, (FACT, FACT)),
    2: ("The rise is a dreadful mistake for the island.", FACT, 0.60, (NEGATIVE, NEGATIVE)),
    3: ("Tickets now cost four pounds for each crossing.", NEGATIVE, 0.95, (FACT, NEUTRAL)),
    4: ("The 😀😀 <b>new</b> boats & their crews are wonderful.", POSITIVE, 0.80, ()),
    5: ("The turbines will stand on the northern ridge.", POSITIVE, 0.70, (FACT,)),
    6: ("A wind farm would ruin the finest view we have.", POSITIVE, 0.85, (NEGATIVE,)),
    7: ("Perhaps the council should think about it again.", NEUTRAL, 0.55, (UNDETERMINED,)),
    8: ("Nobody can say what the winter will bring to us.", FACT, 0.99, (UNCERTAIN,)),
    9: ("Every pupil in the county gets a hot lunch at school.", FACT, 0.75, ()),
    10: ("The school kitchens were rebuilt two years ago.", FACT, 0.65, ()),
    11: ("I oppose the turbines, which would scar the ridge.", NEGATIVE, 0.88, ()),
    12: ("Those turbines are far too tall for this place.", NEGATIVE, 0.77, ()),
    13: ("A hot lunch for every pupil is money well spent.", POSITIVE, 0.66, ()),
}
FERRY, WIND, SCHOOL, WIND_SPEECH, SCHOOL_SPEECH = range(1, 6)


def text(*ids):
    return " ".join(SENTENCES[id][0] for id in ids)


def add_text(study):
    extra = {"desk": "coast", "Predicted": "theirs"}
    add_articles(
        study,
        [
            Article("ferry", text(1, 2, 3, 4), "Fares", ArticleType.NEWS, "Herald", extra=extra),
            Article("wind", text(5, 6, 7, 8), "Ridge", ArticleType.EDITORIAL, "Gazette"),
            Article("school", text(9, 10), source="Herald"),
        ],
    )
    speeches = tuple(
        Speech(speaker, speaker, words, tuple(words.lower().split()))
        for speaker, words in (("Moss", text(11, 12)), ("Reed", text(13)))
    )
    add_debate(study, RecordedDebate(Debate("budget", "Council", speeches), GroundTruth({}, {})))


def add_judgments(study):
    for id, (*_, labels) in SENTENCES.items():
        for evaluator, label in zip(("Ann", "Bob"), labels, strict=False):
            add_answer(study, ensure_evaluator(study, evaluator), id, Answer(label))


def predict(study, changes=()):
    said = {id: Prediction(label, sure) for id, (_, label, sure, _) in SENTENCES.items()}
    before = current_run(study, Task.SENTENCES)
    with new_runs(study) as runs:
        run = runs.start(Model(Task.SENTENCES, "tuned"), {}, classes=CLASSES, as_main=True)
        add_predictions(study, run, said | dict(changes), before)


def evaluated(study, task=Task.SENTENCES, **models):
    """Store what each model said, as an evaluation would."""
    add = add_article_predictions if task is Task.DOCUMENTS else add_predictions
    with new_runs(study) as runs:
        for name, said in models.items():
            options = {"classes": CLASSES, "purpose": Purpose.EVALUATION, "is_partial": True}
            add(study, runs.start(Model(task, name), {}, **options), said)


def await_a_school_sentence(study, id=10):
    protocol = Protocol(("school",), documents=1, sentences=2, overlap=None)
    draw_blocks(study, protocol, ["Cy", "Di"])
    drop_sentences(study, {9, 10} - {id})
    (awaited,) = sentences_by_id(study, awaited_sentences(study)).values()
    return awaited
