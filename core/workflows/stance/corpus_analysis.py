"""A scenario over all of a corpus's debates, kept up to date a few debates at a time."""

from collections.abc import Sequence

from core.workflows.stance.analysis import AnalysisRequest, DebateAnalysis, overall
from core.workflows.stance.scenario_editor import ScenarioEditor

SPEAKERS_AT_A_TIME = 150  # a fraction of a second, so that a newer question never waits long


class CorpusAnalysis:
    """The analyses of one run's debates. An edit outdates only the debates that it affects."""

    def __init__(self, editor: ScenarioEditor) -> None:
        self._editor = editor
        self._answered: dict[str, tuple[AnalysisRequest, DebateAnalysis]] = {}

    @property
    def size(self) -> int:
        return len(self._requests())

    def next_requests(self) -> list[AnalysisRequest]:
        """The next batch to analyse, if any is left. The debate on view comes first, and alone."""
        sizes = {entry.key: entry.speakers for entry in self._editor.debates}
        batch: list[AnalysisRequest] = []
        for request in self._requests():
            if self._analysis(request) is None:
                batch.append(request)
                is_full = sum(sizes[each.debate] for each in batch) >= SPEAKERS_AT_A_TIME
                if is_full or request.debate == self._editor.debate:
                    break
        return batch

    def record(
        self, requests: Sequence[AnalysisRequest], analyses: Sequence[DebateAnalysis]
    ) -> None:
        for request, found in zip(requests, analyses, strict=True):
            self._answered[request.debate] = request, found

    def here(self) -> DebateAnalysis | None:
        return self._analysis(AnalysisRequest.behind(self._editor.outcome))

    def everywhere(self) -> DebateAnalysis | None:
        found = [self._analysis(request) for request in self._requests()]
        return overall([each for each in found if each]) if all(found) else None

    def _analysis(self, request: AnalysisRequest) -> DebateAnalysis | None:
        asked, analyses = self._answered.get(request.debate, (None, None))
        return analyses if asked == request else None

    def _requests(self) -> list[AnalysisRequest]:
        """A request for each debate of the corpus on view, since corpora are scored apart."""
        editor, on_view = self._editor, self._editor.outcome
        model, corpus = editor.model, editor.entry.corpus
        scenario = editor.work.scenario.with_part(editor.debate, model, on_view.scenario)
        others = [
            AnalysisRequest(
                it.key, scenario.part(it.key, model), editor.work.corrections_of(it.key), model
            )
            for it in editor.debates
            if it.speakers and it.corpus == corpus and it.key != editor.debate
        ]
        return [AnalysisRequest.behind(on_view), *others]
