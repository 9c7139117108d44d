"""Small studies whose judgments are written as the keys that were pressed."""

from dataclasses import replace

from core.coding.agreement.measures import measure_levels, question_from
from core.coding.codebook.editing import read_codebook
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import FLAG
from core.coding.codebook.revisions import with_renames
from core.coding.judgments import Answer
from core.coding.rounds.labelling import open_block
from core.coding.rounds.protocol import Protocol
from core.coding.standards.gold import gold_labels
from core.coding.standards.settling import judged_sentences
from core.coding.store import blocks, rounds
from core.coding.store.codebook import load_codebook, load_question
from core.coding.store.evaluators import ensure_evaluator
from core.coding.store.judgments import add_answer
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles, sentences_of
from core.studies import set_codebook

ONE_EACH = Protocol(topics=("ferry",), sentences=1, seed=41)


def judged_round(study, keys, protocol=ONE_EACH, guidelines="Be *brief*."):
    """Draw a round from new articles, and return the ids of its sentences.

    `keys` has a string for each evaluator, with a character for each sentence: a label's key,
    0 the flag, `?` still to be judged, and `-` not in their block.
    """
    with study.transaction():
        team = [ensure_evaluator(study, name) for name in keys]
        number = rounds.add_round(study, protocol, guidelines, team)
        articles = [_article(number, index) for index in range(len(next(iter(keys.values()))))]
        ids = [sentences_of(study, document)[1].id for document in add_articles(study, articles)]
        for sentence_id in ids:
            rounds.add_draw(study, number, sentence_id, "ferry")
        for evaluator_id, (name, pressed) in zip(team, keys.items(), strict=True):
            theirs = {id: key for id, key in zip(ids, pressed, strict=True) if key != "-"}
            blocks.assign(study, number, evaluator_id, theirs)
            for sentence_id, key in theirs.items():
                if key != "?":
                    judge(study, name, sentence_id, key)
    return ids


def judge(study, evaluator, sentence_id, key, note="", seconds=None):
    answer = Answer(load_question(study).parse(key), key == "0", note, seconds)
    add_answer(study, ensure_evaluator(study, evaluator), sentence_id, answer)


def sentence_text(index, round=1):
    return f"Ferry {round}{index:03} sails <b>late</b> & full."


def _article(round, index):
    return Article(
        key=f"doc-{round}-{index}",
        text=f"The 🚢 is in. {sentence_text(index, round)}",
        title="A licensed headline",
        source="Harbour Post",
        extra={"summary": "A licensed summary", "label": "a clash"},
    )


def standard_labels(study, standard, level):
    return gold_labels(judged_sentences(study), standard, level)


def set_labels(study, labels, renames=None):
    """Give the study's one question other labels."""
    question = load_question(study)
    return set_codebook(
        study, [replace(question, labels=tuple(labels))], {question.id: renames or {}}
    )


def measure_agreement(judgments, **options):
    question = question_from(each.label for each in judgments)
    return measure_levels(judgments, question, **options)[Level.FINE]


def first_answers(labelling):
    """Each item's answer to the first question."""
    return [each.to(labelling.block.codebook.first) for each in labelling.answers]


DESIGN = """question,kind,wording,asked_if,label,name,off_scale
relevant,single,About the economy?,,yes,About the economy,
relevant,,,,no,Something else,
tone,ordinal,What is its tone?,relevant=yes,-1,Negative,
tone,,,,0,Neutral,
tone,,,,1,Positive,
tone,,,,9,Can't tell,yes
frames,multiple,Which frames does it use?,relevant=yes,jobs,Jobs,
frames,,,,prices,Prices,
frames,,,,tax,Tax,
"""


def answers_of(study, evaluator="Ann"):
    """For each item of their block, the answers that count, or the flag."""
    labelling = open_block(study, evaluator)
    return [
        FLAG if it.is_flagged else [it.label_for(each) for each in labelling.block.codebook]
        for it in labelling.answers
    ]


def judged_articles(study, texts, language="en", protocol=ONE_EACH):
    """Deal these whole articles to Ann, in this order."""
    study.set_setting("unit", "document")
    study.set_setting("language", language)
    with study.transaction():
        ann = ensure_evaluator(study, "Ann")
        number = rounds.add_round(study, protocol, "{{labels}}", [ann])
        articles = [Article(f"a{n}", text) for n, text in enumerate(texts)]
        ids = [sentences_of(study, document)[0].id for document in add_articles(study, articles)]
        for id in ids:
            rounds.add_draw(study, number, id, "ferry")
        blocks.assign(study, number, ann, ids)
    return ids


def set_design(study, table=DESIGN, renames=None):
    """Give the study the codebook in this CSV text."""
    path = study.path.with_name("design.csv")
    path.write_text(table, "utf-8")
    typed = with_renames(load_codebook(study), read_codebook(path)[0], renames or {}, None)
    return set_codebook(study, *typed)
