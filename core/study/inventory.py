"""How much a study holds. Each count comes from an index, so a large study opens at once."""

from core.records.documents import ArticleType
from core.records.inventory import Inventory
from core.study.corrections import count_corrections
from core.study.documents import last_sentence_id
from core.study.file import Study


def inventory(study: Study) -> Inventory:
    types = study.rows("SELECT type, count(*) FROM documents WHERE kind = 'article' GROUP BY type")
    return Inventory(
        articles_by_type={name and ArticleType(name): count for name, count in types},
        sentences=last_sentence_id(study),
        debates=study.value("SELECT count(*) FROM debates"),
        speeches=study.value("SELECT count(*) FROM speeches"),
        evaluators=study.value("SELECT count(*) FROM evaluators"),
        judgments=study.value("SELECT count(*) FROM current_judgments"),
        corrections=count_corrections(study),
    )
