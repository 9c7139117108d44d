"""A scenario over all of a corpus's debates, kept up to date a few debates at a time."""

from collections.abc import Sequence

from core.workflows.debates.analysis import Findings, Question, overall
from core.workflows.debates.workbench import Workbench

SPEAKERS_AT_A_TIME = 150  # a fraction of a second, so that a newer question never waits long


class Survey:
    """Good for one run of the models. An edit outdates only the debates that it bears on."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._answered: dict[str, tuple[Question, Findings]] = {}

    @property
    def size(self) -> int:
        return len(self._questions())

    def next_questions(self) -> list[Question]:
        """The debate on view comes first, and alone. Nothing, once all are answered."""
        sizes = {entry.key: entry.speakers for entry in self._bench.debates}
        batch: list[Question] = []
        for question in self._questions():
            if self._findings(question) is None:
                batch.append(question)
                is_full = sum(sizes[each.debate] for each in batch) >= SPEAKERS_AT_A_TIME
                if is_full or question.debate == self._bench.debate:
                    break
        return batch

    def record(self, questions: Sequence[Question], findings: Sequence[Findings]) -> None:
        for question, found in zip(questions, findings, strict=True):
            self._answered[question.debate] = question, found

    def here(self) -> Findings | None:
        return self._findings(Question.behind(self._bench.outcome))

    def everywhere(self) -> Findings | None:
        found = [self._findings(question) for question in self._questions()]
        return overall([each for each in found if each]) if all(found) else None

    def _findings(self, question: Question) -> Findings | None:
        asked, findings = self._answered.get(question.debate, (None, None))
        return findings if asked == question else None

    def _questions(self) -> list[Question]:
        """Corpora are scored apart, so "all" means those of the same corpus."""
        bench, on_view = self._bench, self._bench.outcome
        model, corpus = bench.model, bench.entry.corpus
        scenario = bench.work.scenario.with_part(bench.debate, model, on_view.scenario)
        others = [
            Question(it.key, scenario.part(it.key, model), bench.work.corrections_of(it.key))
            for it in bench.debates
            if it.speakers and it.corpus == corpus and it.key != bench.debate
        ]
        return [Question.behind(on_view), *others]
