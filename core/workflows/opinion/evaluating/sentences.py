"""Scoring the sentence classifiers on the study's standards: fact or opinion, then polarity."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from core.opinion.bayes import Pruning
from core.opinion.classifiers import CLASSIFIERS, CUE_MODELS, POLARITY_CLASSIFIERS
from core.opinion.regression import OPINION, POLARITY, Question
from core.opinion.settings import DEFAULTS, FEATURE_SETS, Settings
from core.opinion.starter import starter
from core.records.judgments import Standard
from core.records.labels import Coarse, Label, Level
from core.records.opinions import Verdict
from core.records.progress import Progress, silent, tracked
from core.records.results import Column, Errors, Evaluation, Figure, Row, Table, Task, Unit
from core.records.wording import counted
from core.study.file import Study
from core.study.predictions import set_verdicts
from core.workflows.opinion.comparison import compare, method_notes
from core.workflows.opinion.evaluating import tables
from core.workflows.opinion.evaluating.tables import Scored
from core.workflows.opinion.materials import StudyMaterials
from core.workflows.opinion.standards import Gold, coarse, golds

_STANDARD = Column("standard", "standard", Unit.TEXT)
_INTERVALS = "Whatever learns from labels is scored out-of-fold. Intervals are 95%, over documents."


@dataclass(frozen=True)
class _Method:
    name: str
    labels: Mapping[int, Label | Coarse] = field(default_factory=dict)
    note: str = ""
    stored_as: str = ""
    """Its name among the study's verdicts."""


def evaluate_sentences(
    study: Study, settings: Settings = DEFAULTS, *, progress: Progress = silent
) -> Evaluation:
    """Also stores every classifier's verdict on the judged sentences."""
    materials = StudyMaterials(study, settings, progress)
    standards = golds(materials, Level.COARSE, OPINION.classes)
    prunings: Mapping[str, Pruning] = {}
    if any(gold.labels for gold in standards):
        comparison = compare(materials)
        prunings = comparison.prunings
        methods = [
            _Method(name, note=comparison.lacks[name])
            if name in comparison.lacks
            else _Method(
                name,
                {id: coarse(verdict.label) for id, verdict in comparison.verdicts[name].items()},
                " ".join(method_notes(materials, name)),
                stored_as=name,
            )
            for name in CLASSIFIERS
        ]
    else:
        lack = "It needs sentences judged as fact or opinion. Label a block, or merge judgments."
        methods = [_Method(name, note=lack) for name in CLASSIFIERS]

    methods = list(_with_starter_held_out(methods, materials, OPINION))
    found = _tables(Task.SENTENCES, "Fact or opinion", methods, standards, "as uncertain")
    return Evaluation(Task.SENTENCES, (*found, *_pruning_tables(prunings)))


def evaluate_polarity(
    study: Study, settings: Settings = DEFAULTS, *, progress: Progress = silent
) -> Evaluation:
    materials = StudyMaterials(study, settings, progress)
    standards = golds(materials, Level.FINE, POLARITY.classes)
    ids = {id for gold in standards for id in gold.labels}
    cases = [case for case in materials.cases() if case.id in ids]
    methods = []
    for name in tracked(POLARITY_CLASSIFIERS, "Scoring polarity", progress):
        labels, lack = {}, ""
        if not cases:
            lack = "It needs opinions judged as positive, negative or neutral."
        elif name not in CUE_MODELS and not materials.lexicon().entries:
            lack = "It needs more text, so that words meet both positive and negative seeds."
        else:
            found = POLARITY_CLASSIFIERS[name](materials).polarity(cases)
            labels = {case.id: label for case, label in zip(cases, found, strict=True)}
        methods.append(_Method(name, labels, lack, stored_as=f"polarity-{name}"))
    set_verdicts(
        study,
        {m.stored_as: {id: Verdict(label) for id, label in m.labels.items()} for m in methods},
    )

    methods = list(_with_starter_held_out(methods, materials, POLARITY))
    found_tables = _tables(Task.POLARITY, "Polarity", methods, standards, "with other labels")
    return Evaluation(Task.POLARITY, tuple(found_tables))


def _with_starter_held_out(
    methods: Sequence[_Method], materials: StudyMaterials, question: Question
) -> Iterator[_Method]:
    """Take the sentences that `starter` was fitted on out of its row, and give them their own."""
    fitted = {c.id for c in materials.cases() if starter(question).was_fitted_on(c.tagged.text)}
    for method in methods:
        seen = fitted & method.labels.keys()
        if method.name != "starter" or not seen:
            yield method
            continue
        unseen = {id: label for id, label in method.labels.items() if id not in seen}
        note = f"It is not scored on the {counted(len(seen), 'sentence')} that it was fitted on."
        yield _Method(method.name, unseen, note, method.stored_as)
        note = "Each sentence that starter was fitted on is predicted by a fit without its fold."
        yield _Method("starter-cross-validated", method.labels, note, method.stored_as)


def _tables(
    task: Task, title: str, methods: Sequence[_Method], standards: Sequence[Gold], why_left_out: str
) -> list[Table]:
    results: list[Scored] = []
    notes = []
    for gold in standards:
        name = gold.standard.full_name
        same = next(other for other in standards if other.labels == gold.labels)
        if not gold.labels and gold.standard is not Standard.A:
            notes.append(f"{name} has none to score" if standards[0].labels else "")
        elif same is not gold and gold.standard is not Standard.B:
            notes.append(f"{name} is the same as {same.standard.full_name}")
        else:
            results += _scored(task, methods, gold)
            if gold.left_out:
                notes.append(
                    f"{name} leaves out {counted(gold.left_out, 'sentence')} {why_left_out}"
                )

    note = "; ".join(filter(None, notes))
    figures = [tables.MACRO_F1, tables.ACCURACY]
    summary = tables.summary_table(
        task,
        title,
        results,
        context=[_STANDARD],
        items="sentences",
        figures=figures if task is Task.SENTENCES else figures[::-1],
        note=f"{_INTERVALS} Here, {note}." if note else _INTERVALS,
    )
    return [summary, *tables.class_tables(f"{title}, by class", results, [_STANDARD])]


def _scored(task: Task, methods: Sequence[_Method], gold: Gold) -> Iterator[Scored]:
    context = {_STANDARD.key: gold.standard.value}
    if gold.labels:
        always = dict.fromkeys(gold.labels, tables.commonest(gold.labels.values()))
        yield Scored(tables.MAJORITY, gold.score(always), context=context)
    for method in methods:
        errors = Errors(task, method.stored_as, gold.standard)
        yield Scored(method.name, gold.score(method.labels), method.note, errors, context)


def _pruning_tables(prunings: Mapping[str, Pruning]) -> list[Table]:
    columns = [Column(f"set_{size}", f"by set {size}", Unit.COUNT) for size in FEATURE_SETS]
    rows = []
    for name, pruning in prunings.items():
        left = len(pruning.kept)
        note = (
            "It stopped before a class fell below half its size." if pruning.stopped_early else ""
        )
        for number, dropped in enumerate(pruning.dropped, 1):
            left -= sum(dropped)
            steps = {c.key: Figure(count) for c, count in zip(columns, dropped, strict=False)}
            rows.append(Row(name, {"round": Figure(number), **steps, "left": Figure(left)}, note))
    if not rows:
        return []
    every = (Column("round", "round", Unit.COUNT), *columns, Column("left", "left", Unit.COUNT))
    return [
        Table("dropped", "Training sentences that multiple naive Bayes dropped", every, tuple(rows))
    ]
