"""The models that have predictions in a study."""

from dataclasses import dataclass

from core.records.errors import Refusal
from core.records.models import Purpose, Run, Task
from core.records.wording import listed
from core.study import runs
from core.study.file import Study

UNITS = {Task.SENTENCES: "sentences", Task.DOCUMENTS: "articles", Task.STANCE: "speakers"}
"""What each kind of model predicts."""


@dataclass(frozen=True)
class ListedModel:
    run: Run
    predictions: int

    @property
    def name(self) -> str:
        return self.run.model.name

    @property
    def unit(self) -> str:
        return UNITS[self.run.model.task]

    @property
    def origin(self) -> str:
        return "imported" if self.run.model.is_imported else "built in"

    @property
    def remarks(self) -> str:
        """Whether it is the one that is used where none is named, and whether it is current."""
        applies = {"main": self.run.is_main, "out of date": self.run.is_stale}
        return ", ".join(remark for remark, holds in applies.items() if holds)


def list_models(study: Study) -> list[ListedModel]:
    return [
        ListedModel(run, runs.count_predicted(study, run))
        for task in UNITS
        for run in runs.current_runs(study, task)
        if run.purpose is Purpose.PREDICTION
    ]


def remove_model(study: Study, name: str, task: Task | None = None) -> list[ListedModel]:
    """Remove the imported models with this name, and return them."""
    imported = [each for each in list_models(study) if each.run.model.is_imported]
    chosen = [
        each
        for each in imported
        if each.name.casefold() == name.strip().casefold() and task in (None, each.run.model.task)
    ]
    if not chosen:
        known = listed(f"{each.name} ({each.unit})" for each in imported) or "none"
        raise Refusal(f"{study.path} has no imported model called “{name}”. It has {known}.")
    for each in chosen:
        runs.remove_model(study, each.run.model)
    return chosen
