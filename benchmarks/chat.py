"""How many sentences a second a language model's run gets through, when the server is no limit."""

import time

from benchmarks.harness import Measure, scratch, seconds
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.models.chat.coding import code, connect
from core.models.chat.connection import Connection
from core.studies import create_study
from tests.core.models.chat.servers import StandIn

SENTENCES, AT_ONCE, WAIT, FEWEST = 1_600, 8, 0.1, 70


def run() -> list[Measure]:
    with create_study(scratch() / "chat.aisle") as study, StandIn() as server:
        server.answer = lambda text: time.sleep(WAIT) or {"reason": "A date.", "label": "fact"}
        add_articles(study, [Article(str(n), f"Ferry {n} sails.") for n in range(SENTENCES)])
        connect(study, "stand-in", Connection(server.url, "m", at_once=AT_ONCE))
        rate = SENTENCES / seconds(lambda: code(study, "stand-in", everything=True))
        assert len(server.texts) == SENTENCES
    return [
        Measure(
            f"Code with a stand-in that answers in {WAIT * 1000:.0f} ms, {AT_ONCE} at a time",
            f"{rate:.1f} sentences a second, of the {AT_ONCE / WAIT:.0f} that the waits allow",
            f"at least {FEWEST}",
            rate >= FEWEST,
        )
    ]
