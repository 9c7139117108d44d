"""Agreement straight on files of judgments, with any labels and no study."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.base.errors import Refusal
from core.base.wording import counted, listed
from core.coding.agreement.figures import DEFAULT_EPSILON, AgreementResults
from core.coding.agreement.measures import measure_levels, question_from
from core.coding.agreement.replacement import Panel
from core.coding.codebook.labels import Level, as_number
from core.coding.codebook.questions import DEFAULT_QUESTION, UNNAMED, Codebook, Kind, Question
from core.coding.judgments import Judgment
from core.coding.merging.attribution import (
    holder_of_account,
    is_local,
    is_nobodys,
    person_key,
    without_version,
)
from core.coding.merging.judgment_files import (
    JudgmentFile,
    Part,
    check_are_independent,
    judgment_paths,
    parts_of,
    passed_over,
    read_judgments,
    version_of,
)
from core.coding.merging.rows import (
    LEAVE_OUT,
    JudgmentRow,
    Naming,
    ReadingOptions,
    is_key,
    label_key,
)
from core.coding.merging.versions import Effect, Known, Slot, Timing, Version, Work, weigh
from core.coding.rounds.protocol import name_key


def file_agreement(
    paths: Sequence[Path],
    labels: Mapping[str, str] | None = None,
    options: ReadingOptions | None = None,
    *,
    questions: Sequence[str] = (),
    scale: Kind | None = None,
    digits_are_keys: bool = False,
    seed: int = 0,
    every_interval: bool = False,
    models: Sequence[str] = (),
    people: Sequence[str] = (),
    epsilon: float = DEFAULT_EPSILON,
    level: Level = Level.FINE,
) -> AgreementResults:
    """`labels` renames the files' labels. If all are then in the codebook, both levels follow.

    `questions` are the columns that hold answers, and the first is measured in full. The
    evaluators named in `models` leave the figures, and take the replacement test at `level`.
    So do those who seem to be models, unless they are among `people`.
    """
    options = _asking(options or ReadingOptions(), questions, scale)
    files = [read_judgments(path, options) for path in judgment_paths(paths)]
    by_question, joining = file_judgments(files, labels or {}, options.codebook, in_order=paths)
    notes = [*(note for file in files for note in file.notes), *passed_over(paths), *joining]
    flags = len({(r.item, name_key(r.evaluator)) for f in files for r in f.rows if r.is_flagged})
    every = [each for judgments in by_question.values() for each in judgments]
    likely = _likely_models(files, every, options, known=[*models, *people])
    asked = [*map(options.codebook.require, questions)] or options.codebook.questions

    results = []
    for question in asked:
        if questions and not by_question[question.id]:
            raise Refusal(f"The files have no answers in a column called “{question.name}”.")
        judgments, known = _spelt_alike(by_question[question.id], question, digits_are_keys, notes)
        said = _answers_of([*models, *likely], judgments, every)
        judged = [judgment for judgment in judgments if judgment.evaluator not in said]
        measured = known or question_from((it.label for it in judged), question.name, question.kind)
        levels = measure_levels(judged, measured, seed=seed, every_interval=every_interval)
        panel = Panel(judged if said else (), known)
        tests = tuple(panel.test(name, answers, epsilon, level) for name, answers in said.items())
        results.append(AgreementResults(levels, flags, question=known, models=tests))
    notes += [f"“{name}” is taken for a model. If not, add --person NAME." for name in likely]
    figures = tuple(each.levels[Level.FINE] for each in results)
    return replace(results[0], notes=tuple(notes), questions=figures)


def _asking(options: ReadingOptions, names: Sequence[str], scale: Kind | None) -> ReadingOptions:
    """The options, with a question for each name. One without a codebook has Aisle's labels."""
    questions = list(options.codebook)
    if names and len(questions) == 1 and questions[0].name == UNNAMED:
        questions = [replace(questions[0], name=name) for name in dict.fromkeys(names)]
    numbered = (replace(it, id=id, kind=scale or it.kind) for id, it in enumerate(questions, 1))
    codebook = Codebook(tuple(numbered))
    return replace(
        options,
        codebook=codebook,
        question=names[0] if len(names) == 1 else "",
        skips_other_questions=bool(names),
    )


def _likely_models(
    files: Sequence[JudgmentFile],
    judgments: Sequence[Judgment],
    options: ReadingOptions,
    known: Iterable[str],
) -> list[str]:
    """None if that is everyone: it is then the models' own agreement that is wanted."""
    parts = (part for file in files for part in parts_of(file))
    likely = {name_key(part.name) for part in parts if part.seems_a_model(options)}
    names = dict.fromkeys(judgment.evaluator for judgment in judgments)
    models = [name for name in names if name_key(name) in likely - set(map(name_key, known))]
    return models if len(models) < len(names) else []


def _answers_of(
    models: Sequence[str], judgments: Sequence[Judgment], every: Sequence[Judgment]
) -> dict[str, dict[int, str]]:
    """Each model's labels by item, under its name as the files spell it."""
    names = {name_key(name): name for name in dict.fromkeys(it.evaluator for it in every)}
    if unknown := [name for name in models if name_key(name) not in names]:
        raise Refusal(
            f"No evaluator in the files is called “{unknown[0]}”. "
            f"They have {listed(names.values(), most=20) or 'no judgments'}."
        )
    return {
        name: {
            judgment.sentence_id: judgment.label
            for judgment in judgments
            if judgment.evaluator == name
        }
        for name in (names[name_key(model)] for model in models)
    }


def _spelt_alike(
    judgments: Sequence[Judgment], question: Question, digits_are_keys: bool, notes: list[str]
) -> tuple[list[Judgment], Question | None]:
    """The judgments with one spelling for each label, and the codebook if it has them all."""
    uses = Counter(judgment.label for judgment in judgments)
    ours = _in_question(uses, question)
    # Many schemes number their labels, and most of those are not ours.
    are_digits = bool(uses) and all(label_key(spelling).isdigit() for spelling in uses)
    are_named = not are_digits or not any(is_key(spelling, question) for spelling in uses)
    is_aisles = question.labels == DEFAULT_QUESTION.labels
    if is_aisles and question.kind.is_scale:  # they are on no scale, so the files' are others
        numbers = _usual_spellings(
            uses.elements(), lambda it: str(as_number(it)) if as_number(it) is not None else it
        )
        return _relabelled(judgments, numbers), None
    if len(ours) == len(uses) and (digits_are_keys or are_named):
        return _relabelled(judgments, ours), question

    if len(ours) == len(uses):
        notes.append("The digits are taken as names. If they are Aisle's keys, add --keys.")
    elif question.kind is not Kind.SINGLE:
        unknown = listed(f"“{spelling[:40]}”" for spelling in uses if spelling not in ours)
        raise Refusal(
            f"The codebook's labels for “{question.name}” don't include {unknown}.",
            hint='Say what each means with --map "THEIRS=OURS", or leave it out with "THEIRS=-".',
        )
    elif not is_aisles or (
        not are_digits and 2 * sum(uses[spelling] for spelling in ours) > uses.total()
    ):
        others = listed(f"“{spelling}”" for spelling in uses if spelling not in ours)
        notes.append(
            f"The labels are compared as typed, because the codebook's labels don't include "
            f"{others}. For both levels, rename them with --map THEIRS=OURS."
        )
    return _relabelled(judgments, _usual_spellings(uses.elements(), label_key)), None


def _relabelled(judgments: Iterable[Judgment], labels: Mapping[str, str]) -> list[Judgment]:
    return [
        it if labels[it.label] == it.label else replace(it, label=labels[it.label])
        for it in judgments
    ]


def _in_question(spellings: Iterable[str], question: Question) -> dict[str, str]:
    """A group counts only beside one of its labels: files of fact and opinion have one level."""
    parsed = {spelling: label for spelling in spellings if (label := question.parse(spelling))}
    used = set(parsed.values())
    return {
        spelling: label
        for spelling, label in parsed.items()
        if question.is_multiple or any(member.label in used for member in question.members(label))
    }


def _usual_spellings(words: Iterable[str], key: Callable[[str], str]) -> dict[str, str]:
    """For each spelling, the commonest of those that mean the same."""
    uses = Counter(words)
    usual = {key(word): word for word, _ in reversed(uses.most_common())}
    return {word: usual[key(word)] for word in uses}


@dataclass(frozen=True)
class _Read:
    part: Part
    version: Version
    rows: Mapping[Slot, JudgmentRow]
    """The last that says something, for each."""


def file_judgments(
    files: Sequence[JudgmentFile],
    labels: Mapping[str, str],
    codebook: Codebook,
    in_order: Collection[Path],
) -> tuple[dict[int, list[Judgment]], list[str]]:
    """The judgments by the question's id, and notes. The user chose the order of `in_order`."""
    renamed = {label_key(theirs): ours for theirs, ours in labels.items()}
    typed = {row.label for file in files for row in file.rows if row.label}
    spelt = {label: renamed.get(label_key(label), label) for label in typed}
    kept = {it: ours for it, ours in spelt.items() if renamed.get(label_key(it)) != LEAVE_OUT}
    meant = {
        question.id: {it: question.parse(ours) or label_key(ours) for it, ours in kept.items()}
        for question in codebook
    }
    items: dict[str, int] = defaultdict(lambda: len(items))
    documents: dict[str, int] = defaultdict(lambda: len(documents))
    team = _Team()
    parts = [part for file in files for part in parts_of(file)]
    check_are_independent(parts)
    for part in parts:
        rows = [(items[row.item], row) for row in part.rows]
        given = {(id, row.question.id): row for id, row in rows if row.label in kept}
        team.add(_Read(part, version_of(part, 0, rows, meant, codebook), given))

    notes: list[str] = []
    judgments: dict[int, list[Judgment]] = {question.id: [] for question in codebook}
    has_conditions = any(question.asked_if for question in codebook)
    for name, reads in zip(team.names, team.reads, strict=True):
        counted_rows = list(_counted_rows(name, reads, in_order, notes))
        answers: dict[str, dict[int, str]] = defaultdict(dict)
        for row in counted_rows if has_conditions else ():
            answers[row.item][row.question.id] = meant[row.question.id][row.label]
        for row in counted_rows:
            if not has_conditions or codebook.is_asked(row.question, answers[row.item]):
                item, document = items[row.item], documents[row.document or row.item]
                judgment = Judgment(item, document, name, spelt[row.label], row.seconds)
                judgments[row.question.id].append(judgment)
    return judgments, notes


class _Team:
    """The people whose work the files seem to be."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.reads: list[list[_Read]] = []
        self._by_name: dict[str, int] = {}
        self._by_token: dict[str, int] = {}
        self._tokens: dict[tuple[int, str], str] = {}

    def add(self, read: _Read) -> None:
        if not read.version.answers:
            return
        part = read.part
        answered = [row for row in part.rows if row.has_token and row.label]
        if part.naming is Naming.FILE or (part.account and is_nobodys(part.name)):
            person = self._by_file(read, answered)
        elif part.account and is_local(part.name):
            person = self._by_local_account(read)
        else:
            person = self._called(person_key(part.name), part.name)
        self.reads[person].append(replace(read, version=replace(read.version, evaluator_id=person)))
        for row in answered:
            # A sentence has another id in each block, so two ids under one name are two people.
            if self._tokens.setdefault((person, row.item), row.id) != row.id:
                raise Refusal(
                    f"{row.place}, is from a second block that “{part.name}” labelled. "
                    "Merge the files into their study, which knows whose each block is."
                )

    def _by_file(self, read: _Read, answered: Sequence[JudgmentRow]) -> int:
        """Two copies of one block are one person's, whatever they are called."""
        name = read.part.name
        copies = [self._by_token[row.id] for row in answered if row.id in self._by_token]
        person = copies[0] if copies else self._called(without_version(name), name)
        self._by_token.update((row.id, person) for row in answered)
        for other in self.reads[person] if is_nobodys(name) and not answered else ():
            if other.rows.keys() & read.rows.keys():
                raise Refusal(
                    f"{other.version.source} and {read.version.source} judge the same sentences, "
                    "and their names don't say whose they are. Name each file after its "
                    "evaluator, or if they are one person's, give only the later one."
                )
        return person

    def _by_local_account(self, read: _Read) -> int:
        name, source = read.part.name, read.part.source
        earlier = (each.version for reads in self.reads for each in reads)
        holder, others = holder_of_account(read.version, earlier)
        if holder is not None:
            return holder
        if others:
            return self._called(f"{name} ({source.name})", f"{name} ({source.stem})")
        return self._called(name, name)

    def _called(self, key: str, name: str) -> int:
        if key not in self._by_name:
            self._by_name[key] = len(self.names)
            self.names.append(key if name in self.names else name)
            self.reads.append([])
        return self._by_name[key]


def _counted_rows(
    name: str, reads: Sequence[_Read], in_order: Collection[Path], notes: list[str]
) -> Iterator[JudgmentRow]:
    # Of `Ann.csv` and `Ann draft.csv`, it is a shell's wildcard that puts one last.
    paths = (read.part.file.path for read in reads)
    tables = {(path.parent, without_version(path.stem)) for path in paths}
    is_ordered = len(tables) == len(reads) and all(
        read.part.naming is Naming.STATED
        and read.part.file.path in in_order
        and read.version.timing is Timing.NONE
        for read in reads
    )
    counting: dict[Slot, _Read] = {}
    if is_ordered or len(reads) == 1:
        for read in reads:
            changes = 0
            for id, answer in read.version.answers.items():
                if answer.is_given:
                    changes += counting.get(id, read).version.answers[id].verdict != answer.verdict
                    counting[id] = read
            if changes:
                notes.append(
                    f"A later file changed {counted(changes, 'judgment')} of {name}, and it "
                    f"counts: {read.version.source}."
                )
    else:
        decisions = list(weigh(Work(0, [read.version for read in reads]), Known()))
        if open := [each for each in decisions if each.effect is Effect.CONFLICT]:
            extent = counted(len({each.slot[0] for each in open}), "sentence")
            sources = listed(reads[index].version.source for index in open[0].versions)
            raise Refusal(
                f"{sources} would be the work of one evaluator, “{name}”, and they conflict on "
                f"{extent}. Give only the one that counts. If they are "
                "different people's, name each file after its evaluator."
            )
        counting = {each.slot: reads[each.versions[0]] for each in decisions}
    return (read.rows[id] for id, read in counting.items() if read.version.answers[id].label)
