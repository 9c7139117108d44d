"""Keeping a shipped model's training sentences out of its scores. Light to import."""

from collections.abc import Iterable
from pkgutil import resolve_name

from core.opinion.models.registry import find_spec
from core.records.models import Model, Run
from core.study.file import Study
from core.study.predictions import predicted_labels
from core.study.training import texts_by_id


def unseen_by(study: Study, model: Model, ids: Iterable[int]) -> list[int]:
    """Those of the sentences on which the model's stored predictions may be scored."""
    spec = None if model.is_imported else find_spec(model.task, model.name)
    if not spec or not spec.seen_test:
        return list(ids)
    has_seen = resolve_name(spec.seen_test)
    return [id for id, text in texts_by_id(study, ids).items() if not has_seen(text)]


def scorable_labels(study: Study, run: Run, ids: Iterable[int]) -> dict[int, str]:
    """The run's labels for those of the sentences on which it may be scored."""
    return predicted_labels(study, run, unseen_by(study, run.model, ids))
