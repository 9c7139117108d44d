"""How much a study holds."""

from core.records.documents import ArticleType
from core.records.inventory import Inventory
from core.study.corrections import count_corrections
from core.study.documents import count_sentences
from core.study.file import Study


def inventory(study: Study) -> Inventory:
    """Each count comes from an index, so a large study opens at once."""
    types = study.rows("SELECT type, count(*) FROM documents WHERE kind = 'article' GROUP BY type")
    return Inventory(
        articles_by_type={name and ArticleType(name): count for name, count in types},
        sentences=count_sentences(study),
        debates=study.value("SELECT count(*) FROM debates"),
        speeches=study.value("SELECT count(*) FROM speeches"),
        evaluators=study.value("SELECT count(*) FROM evaluators"),
        corrections=count_corrections(study),
    )


def count_judgments(study: Study) -> int:
    """One that was replaced or undone is not counted, so this reads them all."""
    return int(study.value("SELECT count(*) FROM current_judgments"))


def count_judgments_ever_made(study: Study) -> int:
    """At once, since judgments are only ever added."""
    return int(study.value("SELECT coalesce(max(id), 0) FROM judgments"))


def has_gold(study: Study) -> bool:
    return bool(study.value("SELECT 1 FROM current_judgments WHERE NOT is_practice LIMIT 1"))
