"""What lies behind the chosen pull: a speaker's words, the mover, their party, or a link."""

import math
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from annotator.window import theme
from annotator.window.review.debates import prose
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.graph.marks import glow, similarity_colour
from annotator.window.review.debates.sliders import NumberBox, Scale
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import (
    STRETCH,
    bold,
    button,
    chip,
    coloured,
    column,
    explained,
    holder,
    muted,
    plain,
    row,
    toggle,
    wide,
)
from core.base import palette
from core.base.wording import counted
from core.coding.codebook.labels import Meaning
from core.debates.debate import Side
from core.debates.graph import LinkKind, Teacher
from core.debates.stance.network import mover_party
from core.debates.whatif.evidence import Citation, citations
from core.debates.whatif.margins import TippingPoint
from core.debates.whatif.outcome import SpeakerResult
from core.debates.whatif.scenarios import LinkKey, Reading, with_link

MOST_CUES = 3


class EvidencePanel(QScrollArea):
    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Evidence")
        self._view_model, self._actions = view_model, actions
        self._shown = view_model.selection
        self._link = LinkEditor(view_model)
        self._prose = prose.Prose(view_model)
        parts = self._link, self._prose, Citations(view_model, actions)
        self.setWidget(holder(column(*parts, STRETCH, spacing=4, margin=6)))
        view_model.changed.connect(self._follow)

    def _follow(self) -> None:
        selection = self._view_model.selection
        result = self._view_model.outcome.results.get(selection.speaker)
        is_party = selection.kind is LinkKind.PARTY
        if selection.link:
            paragraphs = self._about_similarity() if selection.kind is LinkKind.SIMILARITY else []
        elif result is None:
            paragraphs = [muted(f"{prose.left_out(self._view_model)}, so they have no label.")]
        elif selection.kind is LinkKind.MOVER:
            paragraphs = self._about_mover(result)
        else:
            paragraphs = self._about_party(result) if is_party else self._about_text(result)
        if (
            result
            and self._view_model.outcome.inputs.is_swapped
            and not (is_party or selection.link)
        ):
            paragraphs.append(muted("You swapped the sides, so this is the model's pull reversed."))
        self._prose.say(*paragraphs)
        self._prose.setVisible(bool(paragraphs))
        if selection != self._shown:
            self._shown = selection
            self.verticalScrollBar().setValue(0)

    def _about_text(self, result: SpeakerResult) -> list[str]:
        node, model = result.node, self._view_model.editor.run.model
        if not (node.pull or self._view_model.outcome.inputs.graph.teacher is Teacher.VOTES):
            return [muted("Their text pulls neither way, as no labels have taught it yet.")]
        source = f"The text of {counted(node.speeches, 'speech', 'speeches')}"
        words = [self._cues(result, side) for side in (result.by_text, result.by_text.other)]
        if model.is_imported:
            source = plain(f"Their score from “{model.name}”")
            words = [muted("This model was imported as scores, so it has no words to show.")]
        summary = f"{source} pulls <b>{prose.amount(abs(node.pull))}</b> towards {result.by_text}"
        summary += f", but other pulls move them to {result.label}." if result.is_moved else "."
        return [f"{summary} {self._about_margin(result)}", *words]

    def _cues(self, result: SpeakerResult, side: Side) -> str:
        """The speaker's weightiest words for one side, each leading to where they say it."""
        ink, tint = QColor(theme.colours().text), theme.colour_of(side, 0.16)
        chips = [
            self._prose.link(
                coloured(chip(prose.cue(cue), tint), ink),
                partial(self._view_model.cue_wanted.emit, cue),
            )
            for cue, weight in result.node.cues
            if (weight > 0) == (side is Side.SUPPORT)
        ]
        symbol = coloured(palette.SYMBOLS[side], theme.colour_of(side))
        return " ".join([symbol, muted(f"For {side}"), *chips]) if chips else ""

    def _about_margin(self, result: SpeakerResult) -> str:
        if result.is_labelled and not result.is_pinned:
            credit = " They count as right only if both the label and the model are."
            fixed = f"You labelled them {result.label}, which fixes them there."
            return fixed + credit * bool(result.vote)
        if result.is_pinned:
            credit = " They count as right only if both the pin and the model are."
            return f"They are pinned to {result.label}." + credit * bool(result.vote)
        margin = (self._view_model.margins or {}).get(result.speaker)
        if margin is None or not result.side:
            return ""
        followers = self._prose.speaker_links(margin.followers) or "nobody else"
        return (
            f"Putting them on the other side would cost <b>{prose.amount(margin.cost)}</b> more, "
            f"and {followers} would flip with them."
        )

    def _about_party(self, result: SpeakerResult) -> list[str]:
        editor, party = self._view_model.editor, result.node.party
        fellows = [
            each.side
            for each in editor.outcome.results.values()
            if party and each.node.party == party and each is not result
        ]
        source = "Given as" if editor.knows_parties else "Predicted from their words to be"
        if result.speaker in editor.outcome.inputs.corrections.parties:
            source = "Corrected to"
        recorded = editor.transcript.ground_truth.parties.get(result.speaker)
        name = self._view_model.party_name
        lines = [f"{source} {bold(name(party))}." if party else "The model gives them no party."]
        if recorded not in (None, party):
            lines.append(plain(f"The record says {name(recorded)}."))
        if self._actions.other_parties():
            lines[-1] += " " + self._prose.link("Correct the party…", self._actions.correct_party)
        if fellows:
            lines.append(
                f"Of the {counted(len(fellows), 'other')} of this party in the model, "
                f"{fellows.count(Side.SUPPORT)} support and {fellows.count(Side.OPPOSE)} oppose, "
                "and each pulls a little towards their own side."
            )
        return lines

    def _about_mover(self, result: SpeakerResult) -> list[str]:
        view_model, graph = self._view_model, self._view_model.outcome.inputs.graph
        if (mover := graph.mover) is None:
            return [muted("The model knows no mover in this debate.")]
        if result.speaker == mover.speaker:
            expected = f"The model expects {_chance(mover.odds.mover)} of movers to support theirs."
            return [f"They moved the motion. {expected}"]

        party, theirs = result.node.party, mover_party(graph)[0]
        lines = [plain(f"{view_model.name(mover.speaker)} moved the motion.")] * bool(mover.speaker)
        if not (party and theirs):
            whose = "the mover" if party else "this speaker"
            return [*lines, f"The model gives {whose} no party, so there is no pull."]
        ours, movers = (bold(view_model.party_name(each)) for each in (party, theirs))
        source = "It learned this from other debates."
        if theirs not in mover.odds.pairs.get(party, {}):
            source = "No other debate has this pair, so it goes by whether the parties are alike."
        lines.append(
            f"When the mover is {movers}, the model expects "
            f"{_chance(mover.odds.of(party, theirs))} of {ours} speakers to support. {source}"
        )
        if not view_model.editor.knows_parties:
            lines.append(muted("These are predicted parties. A doubtful one weakens the pull."))
        return lines

    def _about_similarity(self) -> list[str]:
        link = self._view_model.selection.link
        tint = similarity_colour(0.16)
        terms = [
            chip(term, tint)
            for each in self._view_model.outcome.inputs.graph.similarities
            if (LinkKind.SIMILARITY, each.speakers) == link
            for term in each.terms
        ]
        return [" ".join([muted("Both say, when they speak of the bill:"), *terms])]


def _chance(log_odds: float) -> str:
    return bold(f"{1 / (1 + math.exp(-log_odds)):.0%}")


class Citations(QWidget):
    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__()
        self._view_model, self._actions = view_model, actions
        self._cards: list[_Card] = []
        self._layout = column(spacing=8)
        self.setLayout(self._layout)
        view_model.changed.connect(self._follow)

    def _follow(self) -> None:
        """Show the link's references. Cards are reused, so keyboard focus survives a correction."""
        view_model, link = self._view_model, self._view_model.selection.link
        is_reference = link and link[0] is LinkKind.REFERENCE
        found = (
            citations(view_model.outcome, view_model.editor.transcript, link[1])
            if link and is_reference
            else []
        )
        while len(self._cards) < len(found):
            self._cards.append(_Card(view_model, self._actions))
            self._layout.addWidget(self._cards[-1])
        for index, card in enumerate(self._cards):
            card.setVisible(index < len(found))
            if index < len(found):
                card.show_citation(found[index])


class _Card(QFrame):
    citation: Citation

    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__()
        self._view_model, self._actions = view_model, actions
        self._words = prose.Prose(view_model)
        self._readings = {
            reading: toggle(reading.capitalize(), partial(self._read, reading), "link")
            for reading in Reading
        }
        self.setLayout(
            column(self._words, row(*self._readings.values(), STRETCH, spacing=0), spacing=0)
        )

    def show_citation(self, citation: Citation) -> None:
        self.citation = citation
        before, name, after = citation.excerpt
        quoted = plain(before) + (name and chip(name, glow(0.6))) + plain(after)
        speaker = bold(self._view_model.name(citation.turn.speaker))
        other = self._words.link("Means someone else…", partial(self._actions.redirect, citation))
        self._words.say(f"{speaker}: “{quoted}” {muted(self._how_it_was_read(citation))} {other}")
        for reading, each in self._readings.items():
            each.setChecked(citation.reading is reading)

    def _read(self, reading: Reading) -> None:
        self._actions.read_as(self.citation, reading)

    def _how_it_was_read(self, citation: Citation) -> str:
        predicted, parts = citation.predicted, []
        if predicted is None:
            parts.append("The model did not score this reference.")
        else:
            agrees = predicted.score >= 0
            cues = [
                f"“{prose.cue(cue)}”" for cue, weight in predicted.cues if (weight > 0) == agrees
            ]
            because = f", for {', '.join(cues[:MOST_CUES])}" if cues else ""
            reading = "agreement" if agrees else "disagreement"
            parts.append(f"Read as {reading} ({prose.signed(predicted.score)}){because}.")
            if agrees and not (citation.is_counted or citation.correction):
                parts.append("That is below the threshold.")
        if citation.target != citation.matched:
            parts.append(f"Corrected to mean {self._view_model.name(citation.target)}.")
        return " ".join(parts)


class _TippingScale(Scale):
    beyond: tuple[float, float] | None = None
    """The range of strengths in which some speaker's label would change."""

    def paint_track(self, painter: QPainter) -> None:
        if self.beyond:
            left, right = map(self.x_of, self.beyond)
            zone = QRectF(left, self.track.top(), right - left, self.track.height())
            painter.fillRect(zone, theme.colour_of(Meaning.MIXED, 0.22))
            painter.setPen(QPen(theme.colour_of(Meaning.MIXED), 1.5, c=Qt.PenCapStyle.FlatCap))
            edge = right if self.beyond[0] == 0 else left
            painter.drawLine(round(edge), round(zone.top()), round(edge), round(zone.bottom()))


class LinkEditor(QWidget):
    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self._shown: object = None
        self._rest: object = None
        """Everything that the tipping point depends on, apart from the link's own strength."""
        self._scale = _TippingScale("Strength of the link")
        self._scale.setFixedHeight(24)
        self._scale.turned.connect(self._turn)
        self._scale.returned.connect(lambda: self._turn(None))
        self._scale.sliderReleased.connect(view_model.let_go)
        self._box = NumberBox("Strength of the link, as a number")
        self._box.valueChanged.connect(self._turn)
        self._switch = button("Switch off", self._switch_off_or_back)
        self._tipping = explained(prose.Prose(view_model), "Tipping point")
        controls = row(wide(self._scale), self._box, self._switch, spacing=6)
        self.setLayout(column(controls, self._tipping, spacing=2))
        view_model.changed.connect(self._follow)

    def _turn(self, strength: float | None) -> None:
        view_model = self._view_model
        if link := view_model.editable_link:
            scenario = with_link(view_model.scenario, link, strength)
            view_model.slide("setting the link's strength", scenario, self._scale.isSliderDown())
            self._show_number(view_model.outcome.strength(link))

    def _switch_off_or_back(self) -> None:
        view_model = self._view_model
        if (link := view_model.editable_link) in view_model.scenario.links and link:
            view_model.edit("restoring the link", with_link(view_model.scenario, link, None))
        elif link:
            view_model.edit("switching the link off", with_link(view_model.scenario, link, 0.0))

    def _show_number(self, strength: float) -> None:
        self._scale.show_number(strength)
        self._box.show_number(strength)

    def _follow(self) -> None:
        view_model, scale, link = self._view_model, self._scale, self._view_model.editable_link
        self.setVisible(link is not None)
        if link is None or (shown := (view_model.outcome, link, theme.is_dark())) == self._shown:
            return
        self._shown = shown
        rest = link, view_model.outcome.inputs, with_link(view_model.scenario, link, None)
        is_rest_same, self._rest = rest == self._rest, rest

        strength, is_on = view_model.outcome.strength(link), link[0] not in view_model.scenario.off
        point = view_model.outcome.tipping_point(link) if is_on else None
        scale.trained = view_model.outcome.unedited_strength(link)
        wanted = max(strength, scale.trained, point.strength if point else 0) or 1
        # While only this link changes the track keeps its length, or the knob would jump.
        is_edited = link in view_model.scenario.links
        is_outgrown = wanted > scale.reach or not is_edited
        if not is_rest_same or (is_outgrown and not scale.isSliderDown()):
            scale.reach = 1.6 * wanted
        scale.beyond = None
        if point:
            is_severed = self._is_severed(link)
            scale.beyond = (point.strength, scale.reach) if is_severed else (0, point.strength)
        self._show_number(strength)
        for control in scale, self._box, self._switch:
            control.setEnabled(is_on)
        way_back = "Restore" if scale.trained else "Remove"
        self._switch.setText(way_back if is_edited else "Switch off")
        self._switch.setEnabled(is_on and (is_edited or strength > 0))
        self._tipping.say(self._about(link, point) if is_on else f"All {link[0]} links are off.")

    def _is_severed(self, link: LinkKey) -> bool:
        one, other = (self._view_model.outcome.labels[speaker] for speaker in link[1])
        return one is not other

    def _about(self, link: LinkKey, point: TippingPoint | None) -> str:
        if point is None:
            return muted("No strength of this link alone would change a label.")
        way = "strengthened above" if self._is_severed(link) else "weakened below"
        flips = self._tipping.speaker_links(point.flips)
        strength = bold(prose.amount(point.strength))
        return f"If {way} its tipping point of {strength}, {flips} would flip."
