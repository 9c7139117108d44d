"""What lies behind the chosen pull: a speaker's words, the mover, their party, or a link."""

import math
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QScrollArea

from annotator.window import theme
from annotator.window.review.debates import prose, wording
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.citations import Citations
from annotator.window.review.debates.graph.marks import similarity_colour
from annotator.window.review.debates.link_editor import LinkEditor
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import STRETCH, button, column, holder, row
from annotator.window.widgets.markup import (
    bold,
    chip,
    coloured,
    muted,
    plain,
)
from core.records.debates import Side
from core.records.graph import LinkKind
from core.records.wording import counted
from core.stance.links import mover_party
from core.stance.whatif.outcome import SpeakerResult


class EvidencePanel(QScrollArea):
    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Evidence")
        self._view_model = view_model
        self._shown = view_model.selection
        self._link = LinkEditor(view_model, actions)
        self._prose = prose.Prose(view_model)
        self._party = holder(row(button("Correct the party…", actions.correct_party), STRETCH))
        self.citations = Citations(view_model, actions)
        add = row(button("Add a link…", actions.add_link, "link"), STRETCH)
        parts = self._link, self._prose, self._party, self.citations, add
        self.setWidget(holder(column(*parts, STRETCH, spacing=4, margin=6)))
        view_model.changed.connect(self._follow)

    def _follow(self) -> None:
        selection = self._view_model.selection
        result = self._view_model.outcome.results.get(selection.speaker)
        is_party = selection.kind is LinkKind.PARTY
        if selection.link:
            paragraphs = self._about_similarity() if selection.kind is LinkKind.SIMILARITY else []
        elif result is None:
            paragraphs = [muted(f"{wording.left_out(self._view_model)}, so they have no label.")]
        elif selection.kind is LinkKind.MOVER:
            paragraphs = self._about_mover(result)
        else:
            paragraphs = self._about_party(result) if is_party else self._about_text(result)
        self._prose.say(*paragraphs)
        self._prose.setVisible(bool(paragraphs))
        self._party.setVisible(is_party)
        if selection != self._shown:
            self._shown = selection
            self.verticalScrollBar().setValue(0)

    def _about_text(self, result: SpeakerResult) -> list[str]:
        node, model = result.node, self._view_model.editor.run.model
        source = f"The text of {counted(node.speeches, 'speech', 'speeches')}"
        words = [self._cues(result, side) for side in (result.by_text, result.by_text.other)]
        if model.is_imported:
            source = plain(f"Their score from “{model.name}”")
            words = [muted("This model was imported as scores, so it has no words to show.")]
        summary = f"{source} pulls <b>{wording.amount(abs(node.pull))}</b> towards {result.by_text}"
        summary += f", but other pulls move them to {result.label}." if result.is_moved else "."
        return [f"{summary} {self._about_margin(result)}", *words]

    def _cues(self, result: SpeakerResult, side: Side) -> str:
        """The speaker's weightiest words for one side, each leading to where they say it."""
        ink, tint = QColor(theme.colours().text), theme.colour_of(side, 0.16)
        chips = [
            self._prose.link(
                coloured(chip(wording.cue(cue), tint), ink),
                partial(self._view_model.cue_wanted.emit, cue),
            )
            for cue, weight in result.node.cues
            if (weight > 0) == (side is Side.SUPPORT)
        ]
        symbol = coloured(theme.SYMBOLS[side], theme.colour_of(side))
        return " ".join([symbol, muted(f"For {side}"), *chips]) if chips else ""

    def _about_margin(self, result: SpeakerResult) -> str:
        if result.is_pinned:
            return f"They are pinned to {result.label}, and so left out of the accuracy."
        if (margin := (self._view_model.margins or {}).get(result.speaker)) is None:
            return ""
        followers = self._prose.speaker_links(margin.followers) or "nobody else"
        return (
            f"Putting them on the other side would cost <b>{wording.amount(margin.cost)}</b> more, "
            f"and {followers} would flip with them."
        )

    def _about_party(self, result: SpeakerResult) -> list[str]:
        editor, party = self._view_model.editor, result.node.party
        fellows = [
            each.label
            for each in editor.outcome.results.values()
            if party and each.node.party == party and each is not result
        ]
        source = "Given as" if editor.knows_parties else "Predicted from their words to be"
        if result.speaker in editor.outcome.inputs.corrections.parties:
            source = "Corrected to"
        recorded = editor.transcript.answers.parties.get(result.speaker)
        name = self._view_model.party_name
        lines = [f"{source} {bold(name(party))}." if party else "The model gives them no party."]
        if recorded not in (None, party):
            lines.append(plain(f"The record says {name(recorded)}."))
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
        if (party, theirs) not in mover.odds.pairs:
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
