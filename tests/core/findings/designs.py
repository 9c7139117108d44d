"""Made-up corpora with a known truth, and the things that a team may do with one."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from statistics import fmean, pstdev

from core.base.errors import Refusal
from core.coding.rounds import team
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol
from core.coding.store.evaluators import ensure_evaluator
from core.corpus.documents import Article
from core.corpus.slices import Slice
from core.corpus.store.documents import add_articles
from core.corpus.store.traits import link_copies
from core.findings.estimating import missing_round
from core.findings.group_shares import estimate_shares
from core.findings.shares import ShareRequest
from core.models.review.correcting import Reviewer
from tests.core.corpus.newspapers import add_model
from tests.judged import set_design

SCALE = "question,kind,label\ntone,ordinal,-1\ntone,,0\ntone,,1\n"
TONES = ("-1", "0", "1")
SOURCES = ("Echo", "Post")
TOPICS = ("ferry", "bridge", "school")
NEGATIVE = ShareRequest(label="-1", by="source", versus=SOURCES)
MEAN = ShareRequest(by="source", versus=SOURCES, is_mean=True)


@dataclass
class World:
    """A corpus. Evaluators give each text its tone, but for the part of their answers that slip."""

    random: Random
    slips: float = 0
    seed: int = 0
    tones: dict = field(default_factory=dict)
    documents: list = field(default_factory=list)

    def sentence(self, negative, topic="council", is_short=False):
        words = ["".join(self.random.choices("abcdefghijklmnop", k=7)) for _ in range(3)]
        text = f"The {topic} {words[0]}." if is_short else f"The {topic} of {' '.join(words)}."
        is_negative = self.random.random() < negative
        self.tones[text] = "-1" if is_negative else self.random.choice(TONES[1:])
        return text

    def add(self, study, documents):
        """Each is a source with a list of sentences."""
        if not self.documents:
            set_design(study, SCALE)
        numbered = enumerate(documents, len(self.documents))
        ids = add_articles(
            study, [Article(str(n), " ".join(it), source=source) for n, (source, it) in numbered]
        )
        link_copies(study, ids[0] - 1)
        self.documents = [*self.documents, *documents]

    def truth(self, value):
        """For all documents, for each source, and the first source's less the second's."""
        usual = fmean(map(value, TONES))
        means = defaultdict(list)
        for source, texts in self.documents:
            mean = fmean(value(self.tones[text]) for text in texts)
            means[source].append((1 - self.slips) * mean + self.slips * usual)
        one, other = (fmean(means[source]) for source in SOURCES)
        return [fmean(it for each in means.values() for it in each), one, other, one - other]

    def judge(self, study, part=1.0, label=None):
        """Answer this part of what is left of the latest round, from the top of each block."""
        left = study.rows(
            """SELECT evaluator_id, sentence_id, text FROM assignments a
               JOIN draws USING (sentence_id) JOIN sentences ON id = sentence_id
               WHERE round_id = (SELECT max(id) FROM rounds) ORDER BY a.position"""
        )
        add_judgments(
            study,
            [(*row[:2], label or self._said(row[2])) for row in left[: round(part * len(left))]],
        )

    def round(self, study, names=("Ann", "Bo", "Cy"), part=1.0, label=None, **settings):
        settings = {"overlap": 8, "seed": self.seed} | settings
        drawn = draw_blocks(study, Protocol(**settings), names)
        if drawn.is_new:
            self.judge(study, part, label)
        return drawn.round.number

    def _said(self, text):
        return self.random.choice(TONES) if self.random.random() < self.slips else self.tones[text]


def add_judgments(study, rows):
    study.execute_many(
        "INSERT INTO judgments (evaluator_id, sentence_id, label, made_at) VALUES (?, ?, ?, '')",
        rows,
    )


def two_lengths(world):
    """Half have 4 sentences, of which 70% are negative, and half have 12, of which 15% are."""
    kinds = [(4, 0.7), (12, 0.15)] * 500
    return [
        (world.random.choices(SOURCES, [size, 7])[0], [world.sentence(it) for _ in range(size)])
        for size, it in kinds
    ]


def quoting_posts(world):
    """Of 1,500 posts with two sentences, 30% quote one of ten viral ones."""
    viral = [world.sentence(1) for _ in range(10)]
    return [
        (
            SOURCES[n % 7 % 2],
            [world.sentence(0.2), viral[n // 10 % 10] if n % 10 < 3 else world.sentence(0.2)],
        )
        for n in range(1500)
    ]


def reposts(world):
    """Of 3,000 posts with one sentence, 30% repeat one of ten."""
    viral = [world.sentence(1) for _ in range(10)]
    return [
        (SOURCES[n % 7 % 2], [viral[n // 10 % 10] if n % 10 < 3 else world.sentence(0.2)])
        for n in range(3000)
    ]


def random_documents(world, count):
    """Lengths, topics, sources, short posts, quotes and reprints all go with the tone."""
    random = world.random
    lengths = random.choice([(1,), (1, 2), (1, 3, 12), (4, 12), (2, 6, 20)])
    quoting, reprinting = (random.choice([0, 0.1, 0.3]) for _ in "ab")
    leans = {key: random.uniform(-0.2, 0.2) for key in (*lengths, *SOURCES, *TOPICS, "council")}
    slogans = [world.sentence(0.9) for _ in range(random.choice([3, 10, 40]))]

    def document():
        size, source = random.choice(lengths), random.choice(SOURCES)
        topic = random.choice([*TOPICS, "council"])
        negative = 0.4 + leans[size] + leans[source] + leans[topic] + random.gauss(0, 0.15)
        if size == 1 and random.random() < 0.2:
            return source, [world.sentence(0.1, topic, is_short=True)]
        texts = [world.sentence(negative, topic if at % 3 == 0 else "town") for at in range(size)]
        if random.random() < quoting:
            texts[-1] = random.choice(slogans)
        return source, texts

    wire = [document()[1] for _ in range(random.choice([5, 30]))]
    return [
        (random.choices(SOURCES, [3, 1])[0], random.choice(wire))
        if random.random() < reprinting
        else document()
        for _ in range(count)
    ]


def add_fair_model(world, study):
    """It is right seven times in ten, and otherwise says positive."""
    texts = study.rows("SELECT id, text FROM sentences")
    add_model(
        study, {id: world.tones[it] if Random(it).random() < 0.7 else "1" for id, it in texts}
    )


def random_steps(world):
    """A sequence of things to do, each of which takes the study."""
    random = world.random

    def sized():
        sentences = random.choice([1, 2, 4])
        return {"sentences": sentences, "documents": random.choice([30, 60, 100]) // sentences}

    def rounds(**settings):
        settings = sized() | settings
        return lambda study: world.round(study, **settings)

    later = random_documents(world, 120)
    settings = sized()

    def abandon(study):
        team.close_round(study, world.round(study, ["Dee"], 0.15, **settings))

    def exclude(study):
        world.round(study, ["Ann", "Bo", "Eve"], documents=40, sentences=2)
        team.exclude(study, "Eve")

    def teach(study):
        """The researcher and an outside set label negative sentences, and wrongly."""
        texts = study.rows("SELECT id, text FROM sentences LIMIT 300")
        chosen = [id for id, text in texts if world.tones[text] == "-1"]
        add_judgments(study, [(ensure_evaluator(study, "Outsider"), id, "1") for id in chosen])
        for id in chosen[:3]:
            with suppress(Refusal):  # it awaits a judgment
                Reviewer(study).correct(id, "1")

    steps = {
        "practice": rounds(is_practice=True, label="1", documents=15),
        "round": rounds(),
        "topics": rounds(topics=TOPICS[:2], documents=15),
        "across": rounds(across="source"),
        "search": rounds(pool=Slice("school"), documents=20),
        "matching": rounds(pool=Slice("ferry", only_matching=True), documents=20),
        "unfinished": rounds(part=0.6),
        "import": lambda study: world.add(study, later),
        "abandon": abandon,
        "exclude": exclude,
        "teach": teach,
        "top-up": lambda study: top_up(world, study),
    }
    return {name: steps[name] for name in random.sample(list(steps), random.randint(2, 5))}


def top_up(world, study):
    shares = estimate_shares(study, replace(NEGATIVE, is_merged=False, versus=()))
    if shares.wanted:
        protocol = replace(missing_round(study, shares), seed=world.seed)
        draw_blocks(study, protocol, ["Ann", "Bo"][: shares.wanted])
        world.judge(study)


def simulate(world, study, steps, studies):
    """For each figure, its errors and whether its interval held, in the studies that gave it."""
    errors, held, widths = defaultdict(list), defaultdict(list), defaultdict(list)
    start = world.documents
    for world.seed in range(studies):
        world.documents = start
        with study.rehearsal():
            for step in steps:
                step(study)
            for name, request, value in (("share", NEGATIVE, "-1".__eq__), ("mean", MEAN, int)):
                shares = estimate_shares(study, request)
                figures = [row.estimate for row in shares.rows]
                figures.append(shares.differences.get(shares.label))
                every = zip(("all", *SOURCES, "gap"), figures, world.truth(value), strict=True)
                for group, figure, truth in every:
                    if figure and figure.interval:
                        low, high = figure.interval
                        errors[name, group].append(figure.value - truth)
                        held[name, group].append(low - 1e-9 <= truth <= high + 1e-9)
                        widths[name, group].append((high - low) / 2)
    for key, each in errors.items():
        print(
            f"{' of '.join(key):14}{len(each):5} estimates, bias {fmean(each):+.4f}, "
            f"spread {pstdev(each):.3f}, ± {fmean(widths[key]):.3f}, held {fmean(held[key]):.1%}"
        )
    return errors, held
