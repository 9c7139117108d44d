"""A made-up corpus whose shares are known, and evaluators who never err."""

from itertools import zip_longest
from random import Random
from statistics import fmean

from core.coding.judgments import Answer
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol
from core.coding.store.judgments import add_answer
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.importing import import_files
from core.models.own_predictions import store_imported
from core.models.predictions import Prediction
from core.models.runs import Model, SawLabels, Task
from core.tables.writing import write_table

TEAM = ("Ann", "Bo")


def add_newspapers(study, prefix=""):
    """The Echo's 30 articles are three quarters opinion, and the Post's 30 one quarter."""
    articles = []
    for number in range(60):
        source, opinions = ("Echo", 3) if number % 2 else ("Post", 1)
        topic = "ferry" if number < 30 else "bridge"
        text = " ".join(
            f"The {topic if not place else 'council'} of {prefix}ward{number}x{place} is "
            f"{'awful' if place < opinions else 'open'} today."
            for place in range(4)
        )
        date = f"{2019 + number // 30}-01-01"
        articles.append(Article(f"{prefix}{number}", text, source=source, date=date))
    add_articles(study, articles)


def true_label(text):
    return "negative" if "awful" in text else "fact"


def judge_what_is_left(study, label_of=true_label, most=-1):
    items = study.rows(
        """SELECT evaluator_id, sentence_id, text FROM block_items
           JOIN sentences ON id = sentence_id WHERE NOT is_done
           ORDER BY block_items.position LIMIT ?""",
        [most],
    )
    with study.transaction():
        for evaluator, sentence, text in items:
            add_answer(study, evaluator, sentence, Answer(label_of(text)))


def judged_draw(study, **settings):
    draw_blocks(study, Protocol(**{"overlap": 0} | settings), TEAM)
    judge_what_is_left(study)


def texts(study):
    return dict(study.rows("SELECT id, text FROM sentences"))


def add_model(study, labels, name="mine", saw_labels=SawLabels.NO):
    said = {id: Prediction(label) for id, label in labels.items()}
    store_imported(study, Model(Task.SENTENCES, name, saw_labels), said)


def add_reprinted_stories(study, stories, copies):
    """Stories of 24 sentences. The first ones are printed `copies` times, in different papers.

    Returns the true share of opinion.
    """
    random, rows, shares = Random(0), [], []
    for story, printed in zip_longest(range(stories), copies, fillvalue=1):
        opinions = random.randrange(2, 23)
        words = ["".join(random.choices("abcdefghijklmnop", k=7)) for _ in range(24 * 3)]
        text = " ".join(
            f"The {' of the '.join(words[place::24])} is {'awful' if place < opinions else 'open'}."
            for place in range(24)
        )
        rows += [[f"{story}-{copy}", text, f"Paper {copy}"] for copy in range(printed)]
        shares += [opinions / 24] * printed
    path = study.path.with_name("stories.csv")
    write_table(path, ["id", "text", "source"], rows)
    import_files(study, [path])
    return fmean(shares)
