"""Connecting a language model, and having it code a study.

It is a model of each question, under one name. Its runs start empty and grow with each reply.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from heapq import nlargest
from itertools import count, islice
from pathlib import Path
from random import Random
from time import monotonic

from core.base.errors import MissingData, Refusal
from core.base.imports import on_first_use
from core.base.progress import Progress, silent, tracked
from core.base.wording import command_line, counted, listed
from core.coding.codebook.guidelines import TABLE_MARK, guidelines, label_table, with_table
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Codebook, Question
from core.coding.rounds.labelling import screened
from core.coding.rounds.protocol import tidy_name
from core.coding.store.codebook import about_each_question, load_codebook
from core.coding.store.judgments import contexts, current_judgments
from core.coding.store.rounds import main_plans
from core.corpus.store.documents import (
    count_sentences,
    first_sentence_ids,
    sentence_ids,
    sentences_by_id,
)
from core.models.chat.connection import Connection, agree, check_key_source, is_agreed
from core.models.chat.prompt import Prompt
from core.models.chat.replies import NO_LABEL, ChatConfig, Reply
from core.models.own_predictions import check_not_built_in, own_name
from core.models.predictions import Prediction
from core.models.runs import Model, Run, SawLabels, Task
from core.models.store import replies as store
from core.models.store.predictions import add_predictions
from core.models.store.runs import current_run, current_runs, mark_complete, new_runs
from core.study.file import Study

with on_first_use():
    from core.models.chat import client
    from core.tables import decoding, input_files

_READ_AT_ONCE = 2_000
_LONGEST_FIRST = 3
"""The first reply shows whether the server cuts prompts. The others are in case that one fails."""
_SECONDS_BETWEEN_PREDICTIONS = 2


def language_models(study: Study) -> dict[str, Connection]:
    """By name, the oldest first."""
    runs = (run for it in about_each_question(study) for run in current_runs(it, Task.SENTENCES))
    return {run.model.name: ChatConfig.of(run).connection for run in runs if run.model.is_chat}


def connection_named(study: Study, name: str) -> Connection | None:
    with suppress(MissingData):
        return language_model(study, name)[1]
    return None


def language_model(study: Study, typed: str) -> tuple[str, Connection]:
    known = language_models(study)
    for run in runs_of(study, tidy_name(typed)).values():
        if run.model.is_chat:
            return run.model.name, known[run.model.name]
    raise MissingData(
        f"{study.path} has no language model called “{typed}”. It has {listed(known) or 'none'}.",
        hint="Add one with `aisle models connect`.",
    )


def runs_of(study: Study, name: str) -> dict[int, Run]:
    """A model's runs, by the question's id."""
    found = {
        it.question_id: current_run(it, Task.SENTENCES, name) for it in about_each_question(study)
    }
    return {id: run for id, run in found.items() if run}


def prompt_for(study: Study, instructions: str = "") -> Prompt:
    """Every item must be asked about alike, so there is context only if every round showed it."""
    protocols = [it.protocol for it in main_plans(study)]
    shows_context = bool(protocols) and all(each.shows_context for each in protocols)
    codebook = load_codebook(study)
    shown, usual = Codebook(tuple(map(_without_misleading_keys, codebook))), guidelines(study)
    usual = usual if shown == codebook else with_table(usual, shown)
    text = instructions.replace(TABLE_MARK, label_table(shown)) or usual
    return Prompt(text, codebook, shows_context)


def _without_misleading_keys(question: Question) -> Question:
    """On a scale of -1, 0 and 1, the key 1 is for -1."""
    if question.has_typable_keys:
        return question
    return replace(question, labels=tuple(replace(each, key="") for each in question))


def read_instructions(path: Path) -> str:
    with input_files.open_file(path) as member:
        return "".join(decoding.text_lines(member))


def messages_for(study: Study, prompt: Prompt, ids: Sequence[int]) -> dict[int, str]:
    sentences, unit = sentences_by_id(study, ids), prompt.codebook.first.unit
    around = contexts(study, ids if prompt.shows_context else ())
    return {
        id: prompt.message(
            sentences[id].text,
            *(it and screened(it, unit, sentences[id].language) for it in around.get(id, ("", ""))),
        )
        for id in ids
    }


def example_message(study: Study, prompt: Prompt) -> str:
    return "".join(messages_for(study, prompt, first_sentence_ids(study, 1)).values())


def judged_ids(study: Study) -> list[int]:
    """The items with a judgment that counts, in answer to any question."""
    judgments = (it for each in about_each_question(study) for it in current_judgments(each, None))
    return sorted({each.sentence_id for each in judgments})


def config_for(connection: Connection, prompt: Prompt) -> ChatConfig:
    asked = [connection.url, connection.model, connection.seed, prompt.text, prompt.schema]
    return ChatConfig(connection, prompt.instructions, prompt.text, _digest(json.dumps(asked)))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


def checked(study: Study, name: str, connection: Connection) -> tuple[str, Connection]:
    """What a user has typed, tidied."""
    name, connection = own_name(name), connection.checked()
    check_not_built_in(Task.SENTENCES, name)
    check_key_source(connection.key_from)
    if any(not run.model.is_chat for run in runs_of(study, name).values()):
        raise Refusal(f"{name} is the name of an imported model. Choose another name.")
    if connection.instructions.split() in ([], prompt_for(study).instructions.split()):
        connection = replace(connection, instructions="")
    return name, connection


def connect(study: Study, name: str, connection: Connection) -> str:
    """Add a language model or change one, and say what became of any earlier answers.

    Nothing is sent. The user has typed the address or accepted it, so it counts as agreed.
    """
    with study.transaction():
        name, connection = checked(study, name, connection)
        note = _bring_up_to_date(study, name, connection)
        agree(connection)
    return note


def _bring_up_to_date(study: Study, name: str, connection: Connection) -> str:
    """Give a model runs for today's prompt. Answers to an earlier one become another model."""
    prompt, before, note = prompt_for(study, connection.instructions), runs_of(study, name), ""
    config = config_for(connection, prompt)
    earlier = [ChatConfig.of(run) for run in before.values()]
    if before.keys() == prompt.codebook.by_id.keys() and earlier[0].edition == config.edition:
        for run in before.values():
            store.set_config(study, run, config)
            if connection.max_tokens > earlier[0].connection.max_tokens:
                store.forget_cut_short(study, run)
        return ""
    if any(store.usage(study, run).replies for run in before.values()):
        kept = next(it for n in count(1) if not runs_of(study, it := f"{name} v{n}"))
        as_it_was = replace(earlier[0].connection, instructions=earlier[0].instructions)
        for run in before.values():
            store.rename_model(study, run, kept)
            store.set_config(study, run, replace(earlier[0], connection=as_it_was))
        note = f"The prompt or the model has changed. Its earlier answers are kept as “{kept}”."
    store.is_tuned(study, _digest(prompt_for(study).text))  # so that going back to it is no edit
    saw_labels = SawLabels.YES if store.is_tuned(study, _digest(prompt.text)) else SawLabels.NO
    for question in prompt.codebook:
        with new_runs(study.about(question.id)) as runs:
            runs.start(
                Model(Task.SENTENCES, name, saw_labels, is_chat=True),
                config,
                reads=(),
                classes=question.classes(Level.FINE),
                as_main=question.id in before and before[question.id].is_main,
                is_partial=True,
            )
    return note


@dataclass(frozen=True)
class Coded:
    """What one go at coding did or, in a dry run, would do."""

    name: str
    noun: str
    asked: int
    """Items that were sent."""
    reused: int
    """Items whose reply was there already, if only for another with the same text."""
    unanswered: int
    """Of all that it was to code, those that lack an answer to a question that applies."""
    characters: int
    """Of the messages that were sent."""
    note: str = ""

    @property
    def summary(self) -> str:
        return (
            f"{self.name} was asked about {counted(self.asked, self.noun)}."
            + f" A stored reply served for {self.reused:,} more." * bool(self.reused)
            + f" {self.unanswered:,} got no answer." * bool(self.unanswered)
        )


def code(
    study: Study,
    name: str,
    everything: bool = False,
    limit: int | None = None,
    dry_run: bool = False,
    *,
    progress: Progress = silent,
) -> Coded:
    """Code the judged items and then, if told to, the rest. At most `limit` are sent.

    Unlike other workflows it keeps what it has done when it is stopped, since that is paid for.
    """
    name, connection = language_model(study, name)
    connection = connection.checked()
    if not (dry_run or is_agreed(connection)):
        raise _not_agreed(study, name, connection)
    ids = judged_ids(study)
    Random(0).shuffle(ids)  # so that a part of the pilot is not of a few documents
    if everything:
        ids = list(dict.fromkeys([*ids, *sentence_ids(study)]))
    elif not (ids or dry_run):
        raise MissingData(
            f"No {load_codebook(study).noun} has been judged, so there is nothing to try {name} "
            "on. Label a block, or merge judgments.",
            hint="To code without a pilot, add --all.",
        )
    if dry_run:
        with study.rehearsal():
            return _Coder(study, name, connection, progress).code(ids, limit, sends=False)
    return _Coder(study, name, connection, progress).code(ids, limit, sends=True)


def _not_agreed(study: Study, name: str, connection: Connection) -> Refusal:
    words = ["models", "connect", str(study.path), name, "--url", connection.url]
    words += [
        "--model",
        connection.model,
        *["--key-from", connection.key_from] * bool(connection.key_from),
    ]
    return Refusal(
        f"You have not agreed to the address that this study gives for {name}, so nothing was "
        f"sent. {connection.terms(load_codebook(study).noun)}",
        hint=f"To agree, connect it yourself:\n  {command_line(*words)}",
    )


@dataclass
class _Request:
    message: str
    ids: list[int] = field(default_factory=list)


class _Coder:
    def __init__(self, study: Study, name: str, connection: Connection, progress: Progress) -> None:
        self._study, self._name, self._connection = study, name, connection
        self._progress = progress
        with study.transaction():
            self._note = _bring_up_to_date(study, name, connection)
            self._prompt = prompt_for(study, connection.instructions)
            self._runs = runs_of(study, name)
        self._first = self._runs[self._prompt.codebook.first.id]
        self._replied, self._failed = store.asked_ids(study, self._first)
        self._requests: dict[str, _Request] = {}
        self._fresh: dict[str, Reply] = {}
        """Replies that are stored, but are not yet predictions."""
        self._predicted_at = monotonic()
        self._done = self._kept = 0

    def code(self, ids: Sequence[int], limit: int | None, sends: bool) -> Coded:
        study, codebook = self._study, self._prompt.codebook
        left = sorted((id for id in ids if id not in self._replied), key=self._failed.__contains__)
        unreplied = self._reuse_replies(left)
        self._requests = requests = dict(islice(unreplied.items(), limit))
        if sends and requests:
            self._send()
        if len(store.asked_ids(study, self._first)[0]) == count_sentences(study):
            for run in self._runs.values():
                mark_complete(study, run.id)
        beyond = sum(len(it.ids) for key, it in unreplied.items() if key not in requests)
        unanswered = {id for run in self._runs.values() for id in store.unanswered(study, run)}
        return Coded(
            self._name,
            codebook.noun,
            asked=len(requests),
            reused=len(ids) - beyond - len(requests),
            unanswered=len(unanswered.intersection(ids)),
            characters=sum(len(each.message) for each in requests.values()),
            note=self._note,
        )

    def _reuse_replies(self, ids: Sequence[int]) -> dict[str, _Request]:
        """Predict the items whose replies the study has, and return the requests for the others."""
        edition = ChatConfig.of(self._first).edition
        unreplied: dict[str, _Request] = {}
        starts = range(0, len(ids), _READ_AT_ONCE)
        for start in tracked(starts, "Looking for stored replies", self._progress):
            messages = messages_for(self._study, self._prompt, ids[start : start + _READ_AT_ONCE])
            keys = {id: _digest(edition + message) for id, message in messages.items()}
            stored = store.stored_replies(self._study, keys.values())
            self._predict({id: (key, stored[key]) for id, key in keys.items() if key in stored})
            for id, key in keys.items():
                if key not in stored:
                    unreplied.setdefault(key, _Request(messages[id])).ids.append(id)
        return unreplied

    def _send(self) -> None:
        messages = {key: request.message for key, request in self._requests.items()}
        longest = nlargest(_LONGEST_FIRST, messages, key=lambda key: len(messages[key].encode()))
        in_order = {key: messages[key] for key in longest} | messages
        # Once the server has replied to anything, such items fail through a fault of their own.
        faulty = self._failed if self._replied else set()
        failed_before = {key for key, it in self._requests.items() if it.ids[0] in faulty}
        try:
            client.ask(self._connection, self._prompt, in_order, failed_before, self._keep)
        except Refusal as refusal:
            kept = " The replies so far are kept." * bool(self._kept)
            raise Refusal(refusal.message + kept, refusal.hint) from None
        finally:
            self._predict_fresh()
        if not store.asked_ids(self._study, self._first)[0]:
            [why, *_] = store.unanswered(self._study, self._first).values()
            raise Refusal(f"{self._name} gave no reply. {why}")

    def _keep(self, replies: Mapping[str, Reply]) -> None:
        received = {key: reply for key, reply in replies.items() if reply.is_received}
        store.add_replies(self._study, received, {it: self._requests[it].ids[0] for it in received})
        self._fresh |= replies
        self._done += len(replies)
        self._kept += len(received)
        if monotonic() - self._predicted_at > _SECONDS_BETWEEN_PREDICTIONS:
            self._predict_fresh()
        self._progress(f"Asking {self._name}", self._done, len(self._requests))

    def _predict_fresh(self) -> None:
        fresh, self._fresh, self._predicted_at = self._fresh, {}, monotonic()
        self._predict(
            {id: (key, it) for key, it in fresh.items() for id in self._requests[key].ids}
        )

    def _predict(self, replies: Mapping[int, tuple[str, Reply]]) -> None:
        """Store each item's predictions, or why it has none."""
        study, codebook = self._study, self._prompt.codebook
        if not replies:
            return
        said = {
            id: self._prompt.read("" if it.failure else it.content)
            for id, (_, it) in replies.items()
        }
        with study.transaction():
            for question in codebook:
                run = self._runs[question.id]
                predicted, asked = {}, []
                for id in store.still_to_code(study, run, replies):
                    (key, reply), answers, failure = replies[id], said[id], None
                    if label := answers.labels.get(question.id):
                        predicted[id] = Prediction(label, rationale=answers.reason)
                    elif codebook.is_asked(question, answers.labels):
                        failure = reply.failure or NO_LABEL
                    asked.append((id, key if reply.is_received else None, failure))
                store.add_asked(study, run, asked)
                add_predictions(study.about(question.id), run.id, predicted)
