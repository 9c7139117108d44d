"""The edits that a button or a menu starts, with the questions that they ask first."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from annotator.window.review.debates.desk import Desk, Focus
from annotator.window.widgets import dialogs
from core.records.debates import Side
from core.records.graph import LinkKind, Scenario, pair
from core.records.scenarios import Corrections, Reading
from core.stance.whatif import edits
from core.workflows.debates.evidence import Citation


class Actions:
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        self._desk = desk
        self._parent = parent

    def pin(self, side: Side | None) -> None:
        desk, speaker = self._desk, self._desk.focus.speaker
        if speaker in desk.outcome.labels:
            description = f"{'pinning' if side else 'unpinning'} {desk.name(speaker)}"
            desk.edit(description, edits.with_pin(desk.scenario, speaker, side))

    def toggle_pin(self, side: Side) -> None:
        self.pin(None if self._desk.scenario.pins.get(self._desk.focus.speaker) is side else side)

    def reset(self) -> None:
        self._desk.edit("the reset", Scenario())

    def switch_link(self) -> None:
        """Off, or, if it was edited, back to what the model made it."""
        desk = self._desk
        if (link := desk.editable_link) is None:
            desk.session.notify("Choose a link first, in the graph or among a speaker's pulls.")
        elif link in desk.scenario.links:
            desk.edit("restoring the link", edits.with_link(desk.scenario, link, None))
        else:
            desk.edit("switching the link off", edits.with_link(desk.scenario, link, 0.0))

    def add_link(self) -> None:
        desk, speaker = self._desk, self._desk.focus.speaker
        if speaker not in desk.outcome.labels:
            return
        question = f"Who agrees with {desk.name(speaker)}?"
        if other := self._ask_who("Add a link", question, desk.outcome.labels.keys() - {speaker}):
            link = LinkKind.REFERENCE, pair(speaker, other)
            scenario = edits.with_kind(desk.scenario, LinkKind.REFERENCE, is_on=True)
            strength = desk.outcome.strength(link) or desk.outcome.usual_strength
            desk.edit("adding a link", edits.with_link(scenario, link, strength))
            desk.inspect(Focus(speaker, LinkKind.REFERENCE, other))

    def read_as(self, citation: Citation, reading: Reading) -> None:
        """To say the same again withdraws it."""
        self._correct(citation, citation.target, None if citation.reading is reading else reading)

    def redirect(self, citation: Citation) -> None:
        speakers = {turn.speaker for turn in self._desk.bench.transcript.turns}
        question = f"Who does {self._desk.name(citation.turn.speaker)} mean here?"
        others = speakers - {citation.turn.speaker, citation.target}
        if target := self._ask_who("Correct the reference", question, others):
            is_void = citation.reading is Reading.NO_REFERENCE
            self._correct(citation, target, None if is_void else citation.reading)

    def correct_party(self) -> None:
        desk, speaker = self._desk, self._desk.focus.speaker
        if speaker not in desk.outcome.labels:
            return
        case, current = desk.outcome.case, desk.outcome.standings[speaker].node.party
        predicted = {node.speaker: node.party for node in case.trained.nodes}
        known = {*predicted.values(), *desk.bench.transcript.answers.parties.values()}
        parties = {desk.party_name(party): party for party in known if party and party != current}
        question = f"What is the party of {desk.name(speaker)}?"
        if not parties:
            desk.session.notify("This debate has no other party to choose.")
        elif name := dialogs.one_of(self._parent, "Correct the party", question, sorted(parties)):
            correction = None if parties[name] == predicted[speaker] else parties[name]
            with desk.using() as bench:
                corrections = edits.with_party(case.corrections, speaker, correction)
                bench.correct("correcting the party", corrections)

    def withdraw_corrections(self) -> None:
        with self._desk.using() as bench:
            bench.correct("withdrawing the corrections", Corrections())

    def new_scenario(self) -> None:
        question = "Name it. It starts from the scenario on view, and is saved as you edit it."
        start = edits.free_name(self._desk.bench.work)
        if (name := dialogs.text(self._parent, "New scenario", question, start)) is not None:
            with self._desk.using() as bench:
                bench.copy_scenario(name)

    def rename_scenario(self) -> None:
        if (current := self._desk.bench.work.current) is None:
            self.new_scenario()
            return
        name = dialogs.text(self._parent, "Rename the scenario", "Name", current)
        if name is not None:
            with self._desk.using() as bench:
                bench.rename_scenario(name)

    def delete_scenario(self) -> None:
        if name := self._desk.bench.work.current:
            with self._desk.using() as bench:
                bench.delete_scenario()
                self._desk.session.notify(f"Deleted “{name}”. Undo brings it back.")

    def _correct(self, citation: Citation, target: str, reading: Reading | None) -> None:
        with self._desk.using() as bench:
            corrections = citation.read_as(bench.outcome.case.corrections, target, reading)
            bench.correct("correcting the reference", corrections)

    def _ask_who(self, title: str, question: str, speakers: Iterable[str]) -> str | None:
        names = {speaker: self._desk.name(speaker) for speaker in speakers}
        namesakes = Counter(names.values())
        options = {
            name if namesakes[name] == 1 else f"{name} ({speaker})": speaker
            for speaker, name in names.items()
        }
        if not options:
            self._desk.session.notify("This debate has no other speaker to choose.")
            return None
        return options.get(dialogs.one_of(self._parent, title, question, sorted(options)) or "")
