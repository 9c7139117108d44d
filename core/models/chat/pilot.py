"""How a language model did on the judged items, what the rest would take, and how it was asked."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from core.base.imports import on_first_use
from core.base.progress import silent
from core.base.wording import SAMPLE_NOTICE, counted, listed
from core.coding.agreement.wording import level_names, verdicts
from core.coding.codebook.guidelines import stock_guidelines, with_table
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import PRESETS, Question
from core.coding.judgments import Judgment
from core.coding.standards.gold import standard_to_score_against
from core.coding.standards.pseudonyms import pseudonyms_of, without_names
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_codebook, load_question
from core.coding.store.judgments import current_judgments
from core.models.chat import coding
from core.models.chat.prompt import Prompt
from core.models.chat.replies import Account, ChatConfig
from core.models.listing import predicting_models
from core.models.runs import ErrorsLink, Run, SawLabels, Task
from core.models.scoring.comparisons import compare, conclusion, training_notes, who_is_right
from core.models.scoring.evaluation_tables import ACCURACY, MACRO_F1, count_column, remark_in_words
from core.models.scoring.evaluations import Remark
from core.models.scoring.scorer import scorable_labels, sentence_gold, unseen_by
from core.models.store import replies as store
from core.statistics.estimates import Estimate, Unit
from core.study.file import Study
from core.tables.results import Column, Row, Table

with on_first_use():
    from core.coding.agreement import in_study, measures
    from core.models.scoring import replacement, sentences

_CHARACTERS_IN_A_TOKEN = 4
"""A rule of thumb for English, which serves until the server has counted some."""
_MOST_FAILURES_NAMED = 3
_OUTDATED = (
    "The codebook, the guidelines or the context shown has changed since. The next run starts "
    "again with a new prompt, and keeps these answers under another name."
)


@dataclass(frozen=True)
class Cost:
    """An estimate of what it takes to code some items."""

    items: int
    prompt_tokens: int
    completion_tokens: int | None
    """None until a server has counted tokens, and then those of the prompt are a guess too."""
    seconds: float | None

    def __str__(self) -> str:
        sent = f"{_rounded(self.prompt_tokens):,} tokens in"
        if self.completion_tokens is None:
            tokens = f"very roughly {sent}"
        else:
            tokens = f"about {sent} and {_rounded(self.completion_tokens):,} out"
        return tokens if self.seconds is None else f"{tokens}, and {_duration(self.seconds)}"


def _rounded(number: float) -> int:
    return int(float(f"{number:.2g}"))


def _duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return f"about {counted(_rounded(round(seconds / length)), unit)}"
    return "a minute or two" if seconds > 45 else "under a minute"


def cost_of(study: Study, name: str, items: int, characters: int) -> Cost:
    """Going by the model's replies so far, and by how much longer or shorter these items are."""
    run = next(iter(coding.runs_of(study, coding.language_model(study, name)[0]).values()))
    used, config = store.usage(study, run), ChatConfig.of(run)
    to_send = (
        items * len(coding.prompt_for(study, config.connection.instructions).text) + characters
    )
    seconds = used.seconds_each and items * used.seconds_each
    if not used.prompt_tokens:
        return Cost(items, to_send // _CHARACTERS_IN_A_TOKEN, None, seconds)
    per_character = used.prompt_tokens / (used.replies * len(config.prompt) + used.characters)
    received = round(items * used.completion_tokens / used.replies)
    return Cost(items, round(to_send * per_character), received, seconds)


@dataclass(frozen=True)
class Scored:
    """What lies behind a row of the pilot."""

    question_id: int
    errors: ErrorsLink
    rivals: Sequence[str]
    """The other models that have predictions for the question."""


@dataclass(frozen=True)
class Pilot:
    name: str
    noun: str
    judged: int
    tried: int
    """The judged items that it has been asked about under today's prompt."""
    table: Table
    """A row for each question and level. Its link is a `Scored`."""
    notes: Sequence[str]
    of_judged: Cost
    """For the judged items that have no reply."""
    of_rest: Cost
    """For all that have none."""

    @property
    def has_team(self) -> bool:
        """Whether people have judged the same items, so that they have an α of their own."""
        alphas = (row.cells["people_alpha"] for row in self.table.rows)
        return any(isinstance(it, Estimate) and it.value is not None for it in alphas)

    @property
    def outlook(self) -> str:
        if not (left := self.of_rest.items):
            return f"It has been through every {self.noun}."
        rest = f"Coding all {counted(left, self.noun)} still to do would take {self.of_rest}."
        if self.tried == self.judged or left == self.of_judged.items:
            return rest
        return f"The {'rest of the ' * bool(self.tried)}pilot would take {self.of_judged}. {rest}"


def pilot(study: Study, name: str) -> Pilot:
    name, connection = coding.language_model(study, name)
    runs, judged = coding.runs_of(study, name), set(coding.judged_ids(study))
    prompt, first = coding.prompt_for(study, connection.instructions), next(iter(runs.values()))
    noun = prompt.codebook.noun
    replied, failed = store.asked_ids(study, first)
    rows: list[Row] = []
    for id, run in runs.items() if judged & replied else ():
        rows += _rows(study.about(id), run, len(prompt.codebook) > 1, judged <= replied | failed)
    notes = [
        *_cautions(study, runs, judged, noun),
        *[SAMPLE_NOTICE] * (study.is_sample and bool(rows)),
    ]
    title = f"{name} on {len(judged & replied):,} of {counted(len(judged), f'judged {noun}')}"
    if coding.config_for(connection, prompt).edition != ChatConfig.of(first).edition and replied:
        notes.insert(0, _OUTDATED)
        replied = failed = set()
    (items, characters), (done, done_characters) = (
        store.size_of(study),
        store.size_of(study, replied),
    )
    return Pilot(
        name,
        noun,
        len(judged),
        len(judged & (replied | failed)),
        Table("pilot", title, _columns(noun), tuple(rows), _ABOUT_ALPHA * bool(rows)),
        notes,
        cost_of(study, name, *store.size_of(study, judged - replied)),
        cost_of(study, name, items - done, characters - done_characters),
    )


_ABOUT_ALPHA = (
    "“α with people” pairs the model with each person's judgment, so it can be set beside "
    "“α among people”. Intervals are 95%, over documents."
)


def _columns(noun: str) -> tuple[Column, ...]:
    return (
        count_column(f"{noun}s"),
        MACRO_F1,
        ACCURACY,
        Column("alpha", "α with people"),
        Column("people_alpha", "α among people"),
        Column("passed", "replacement test", Unit.TEXT),
    )


def _rows(study: Study, run: Run, is_named: bool, is_finished: bool) -> Iterator[Row]:
    question, judged, name = load_question(study), judged_sentences(study), run.model.name
    if not judged:
        return
    standard = standard_to_score_against(judged)
    said = scorable_labels(study, run, [each.id for each in judged])
    given = [
        it
        for it in in_study.in_documents(study, current_judgments(study, None))
        if it.sentence_id in said
    ]
    rivals = [each for each in predicting_models(study) if each != name]
    for level in reversed(question.levels):
        scores = sentence_gold(study, judged, standard, level).score(said)
        [test] = replacement.replacement_tests(study, [name], level=level)
        cells: dict[str, Estimate | str] = {
            "count": Estimate(scores.count if scores else 0),
            "macro_f1": scores.macro_f1 if scores else Estimate(None),
            "accuracy": scores.accuracy if scores else Estimate(None),
            "alpha": _alpha_with_people(question, level, given, said),
            "people_alpha": measures.measure_question(given, question, level).alpha,
            "passed": {None: "untested", True: "passed", False: "not passed"}[test.passed],
        }
        at = [level_names(question)[level]] * (len(question.levels) > 1 or not is_named)
        link = Scored(question.id, ErrorsLink(Task.SENTENCES, name, standard, level), rivals)
        note = f"Scored against {standard.full_name}."
        if is_finished or test.contests:  # or it would advise more second codings
            note += f" Replacement test: {verdicts([replace(test, model='it')])[0]}"
        yield Row(", ".join([*[question.name] * is_named, *at]), cells, note, link)


def compared(study: Study, scored: Scored, rival: str) -> str:
    """The paired test against another model, on what a row was scored on, in words."""
    study, errors = study.about(scored.question_id), scored.errors
    assert errors.standard
    assert errors.level
    gold = sentence_gold(study, judged_sentences(study), errors.standard, errors.level)
    first, second = (sentences.sentence_labels(study, it, silent) for it in (errors.model, rival))
    if not (comparison := compare(gold, first, second)):
        return f"No judged {gold.question.noun} has an answer from both at this level."
    of_rival = training_notes(comparison)[1:]  # the pilot has said its own
    return " ".join([conclusion(comparison), who_is_right(comparison), *of_rival])


def _alpha_with_people(
    question: Question, level: Level, given: Sequence[Judgment], said: Mapping[int, str]
) -> Estimate:
    """α over the pairs of one person's judgment and the model's answer.

    With the model as one more evaluator, the people's agreement with each other would hide its own.
    """
    pairs = [
        Judgment(pair, each.document_id, coder, label)
        for pair, each in enumerate(given)
        for coder, label in (("person", each.label), ("model", said[each.sentence_id]))
    ]
    return measures.measure_question(pairs, question, level).alpha


def _cautions(study: Study, runs: Mapping[int, Run], judged: set[int], noun: str) -> Iterator[str]:
    first, unit = next(iter(runs.values())), load_question(study).unit
    if first.model.saw_labels is SawLabels.YES:
        tuned = remark_in_words(Remark.PROMPT_EDITED, unit)
        yield f"{tuned} Shares treat it as a model that was trained on these labels."
    failures = {
        id: why for run in runs.values() for id, why in store.unanswered(study, run).items()
    }
    for why, items in Counter(failures.values()).most_common(_MOST_FAILURES_NAMED):
        yield f"No answer to {counted(items, noun)}, which no figure counts. {why}"
    if quoted := len(judged) - len(unseen_by(study.about(next(iter(runs))), first.model, judged)):
        yield remark_in_words(Remark.WITHOUT_QUOTED, unit).format(fitted=counted(quoted, noun))
    used = store.usage(study, first)
    if used.replies and not used.prompt_tokens:
        yield "The server counts no tokens, so Aisle can't tell whether it cuts long prompts."


def accounts(study: Study, pseudonyms: bool = False) -> Iterator[Account]:
    codebook, names = load_codebook(study), pseudonyms_of(study) if pseudonyms else {}
    # Aisle's own lines name nobody, and a pseudonym in one of them would give its name away.
    stock = (
        Prompt(with_table(stock_guidelines(it), it), it, False).text for it in PRESETS.values()
    )
    own = {line for text in (stock_guidelines(codebook), *stock) for line in text.split("\n")}
    for name in coding.language_models(study):
        runs = list(coding.runs_of(study, name).values())
        if store.usage(study, runs[0]).replies:
            lines = ChatConfig.of(runs[0]).prompt.split("\n")
            prompt = "\n".join(it if it in own else without_names(it, names) for it in lines)
            yield Account(name, without_names(_methods(study, runs), names), prompt)


def _methods(study: Study, runs: Sequence[Run]) -> str:
    run, unit = runs[0], load_question(study).unit
    connection, used = ChatConfig.of(run).connection, store.usage(study, run)
    asked = store.how_asked(study, run)
    # A local server may give the path of its file, with the user's name in it.
    served = {it.replace("\\", "/").rpartition("/")[2] for it, _ in asked} - {"", connection.model}
    settings = (
        listed(f"{name} {value}" for name, value in json.loads(sent).items())
        for sent in dict.fromkeys(sent for _, sent in asked)
    )
    first, last = used.first_at[:10], used.last_at[:10]
    items = sum(map(len, store.asked_ids(study, run)))
    unanswered = {id for each in runs for id in store.unanswered(study, each)}
    return (
        f"The language model {connection.model}"
        + f", which the server called {listed(sorted(served))}," * bool(served)
        + f" coded {counted(items, unit.noun)} as “{run.model.name}”, one in each request, "
        + ("on our own computer " if connection.is_local else f"at {connection.host} ")
        + (f"on {first}" if first == last else f"from {first} to {last}")
        + f". Its settings were {'; or '.join(settings)}."
        + f" It gave no answer to {len(unanswered):,} of them." * bool(unanswered)
        + f" {remark_in_words(Remark.PROMPT_EDITED, unit)}"
        * (run.model.saw_labels is SawLabels.YES)
    )
