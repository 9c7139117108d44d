"""Predicting each speaker's side, and keeping the graphs for Review."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.records.debates import Side
from core.records.graph import DebateGraph, StanceModel
from core.records.progress import Progress, silent
from core.records.wording import counted, listed
from core.study.debates import all_debates
from core.study.file import Study
from core.study.graphs import add_graph
from core.study.runs import RunKind, new_run
from core.workflows.stance.settings import bill_words

SEED = 0
"""The folds are those that `evaluate_stance` scores by default, so its errors are the ones seen."""


@dataclass(frozen=True)
class StanceRun:
    model: StanceModel
    true_party: bool
    debates: int
    speakers: int
    not_validated: tuple[str, ...]
    """The corpora with no votes to measure the model on."""
    left_out: tuple[str, ...]
    """The debates that no other could teach."""

    @property
    def summary(self) -> str:
        lines = [
            f"Stance: {counted(self.speakers, 'speaker')} in {counted(self.debates, 'debate')}, "
            f"by the {self.model} model{' with true party' if self.true_party else ''}."
        ]
        if self.not_validated:
            lines.append(f"Not validated, for want of votes to test: {listed(self.not_validated)}.")
        if self.left_out:
            lines.append(
                f"Not predicted, as the other debates lack votes on both sides: "
                f"{listed(self.left_out)}."
            )
        return " ".join(lines)


@dataclass(frozen=True)
class FittedStance:
    run: StanceRun
    settings: Mapping[str, object]
    graphs: tuple[tuple[DebateGraph, Mapping[str, Side]], ...]
    """Each with its cut."""


def predict_stance(
    study: Study,
    model: StanceModel = StanceModel.TUNED,
    true_party: bool = False,
    progress: Progress = silent,
) -> StanceRun:
    return store_stance(study, fit_stance(study, model, true_party, progress))


def fit_stance(
    study: Study,
    model: StanceModel = StanceModel.TUNED,
    true_party: bool = False,
    progress: Progress = silent,
) -> FittedStance:
    """The long part, which writes nothing. A study with too few votes is refused before it."""
    progress("Reading the debates", 0, 0)
    from core.stance.cut import cut_graph
    from core.stance.predicting import predict_graphs

    recorded, words = all_debates(study), bill_words(study)
    graphs = predict_graphs(
        recorded, model, true_party=true_party, bill_words=words, seed=SEED, progress=progress
    )
    corpora = {each.debate.key: each.debate.corpus for each in recorded}
    run = StanceRun(
        model,
        true_party,
        debates=len(graphs),
        speakers=sum(len(graph.nodes) for graph in graphs),
        not_validated=tuple(sorted({corpora[it.debate] for it in graphs if not it.validated})),
        left_out=tuple(sorted(corpora.keys() - {graph.debate for graph in graphs})),
    )
    settings = {"true_party": true_party, "bill_words": words, "seed": SEED}
    return FittedStance(run, settings, tuple((graph, cut_graph(graph).labels) for graph in graphs))


def store_stance(study: Study, fitted: FittedStance) -> StanceRun:
    """Replace the study's graphs, all or nothing."""
    with (
        study.transaction(),
        new_run(study, RunKind.STANCE, fitted.run.model, fitted.settings) as run_id,
    ):
        for graph, labels in fitted.graphs:
            add_graph(study, run_id, graph, labels)
    return fitted.run
