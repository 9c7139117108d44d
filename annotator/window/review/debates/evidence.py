"""What lies behind the chosen pull: a speaker's words, their party, or a link."""

from PySide6.QtWidgets import QScrollArea

from annotator.window import theme
from annotator.window.review.debates import prose, wording
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.citations import Citations
from annotator.window.review.debates.desk import Desk
from annotator.window.review.debates.graph.marks import similarity_colour
from annotator.window.review.debates.link_editor import LinkEditor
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
from core.stance.whatif.outcome import Standing


class Evidence(QScrollArea):
    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Evidence")
        self._desk = desk
        self._shown = desk.focus
        self._link = LinkEditor(desk, actions)
        self._prose = prose.Prose(desk)
        self._party = holder(row(button("Correct the party…", actions.correct_party), STRETCH))
        self.citations = Citations(desk, actions)
        parts = self._link, self._prose, self._party, self.citations
        self.setWidget(holder(column(*parts, STRETCH, spacing=4, margin=6)))
        desk.changed.connect(self._follow)

    def _follow(self) -> None:
        focus = self._desk.focus
        standing = self._desk.outcome.standings.get(focus.speaker)
        is_party = focus.kind is LinkKind.PARTY
        if focus.link:
            paragraphs = self._about_similarity() if focus.kind is LinkKind.SIMILARITY else []
        elif standing is None:
            paragraphs = [muted("The model leaves out all of this speaker's speeches.")]
        else:
            paragraphs = self._about_party(standing) if is_party else self._about_text(standing)
        self._prose.say(*paragraphs)
        self._prose.setVisible(bool(paragraphs))
        self._party.setVisible(is_party)
        if focus != self._shown:
            self._shown = focus
            self.verticalScrollBar().setValue(0)

    def _about_text(self, standing: Standing) -> list[str]:
        node = standing.node
        summary = (
            f"The text of {counted(node.speeches, 'speech', 'speeches')} pulls "
            f"<b>{wording.amount(abs(node.pull))}</b> towards {standing.by_text}"
        )
        summary += f", but links move them to {standing.label}." if standing.is_moved else "."
        words = [_cues(standing, side) for side in (standing.by_text, standing.by_text.other)]
        return [f"{summary} {self._about_margin(standing)}", *words]

    def _about_margin(self, standing: Standing) -> str:
        if standing.is_pinned:
            return f"They are pinned to {standing.label}, and so left out of the accuracy."
        if (margin := (self._desk.margins or {}).get(standing.speaker)) is None:
            return ""
        followers = prose.speaker_links(self._desk, margin.followers) or "nobody else"
        return (
            f"Putting them on the other side would cost <b>{wording.amount(margin.cost)}</b> more, "
            f"and {followers} would flip with them."
        )

    def _about_party(self, standing: Standing) -> list[str]:
        bench, party = self._desk.bench, standing.node.party
        fellows = [
            each.label
            for each in bench.outcome.standings.values()
            if party and each.node.party == party and each is not standing
        ]
        source = "Given as" if bench.knows_parties else "Predicted from their words to be"
        if standing.speaker in bench.outcome.case.corrections.parties:
            source = "Corrected to"
        recorded = bench.transcript.answers.parties.get(standing.speaker)
        name = self._desk.party_name
        lines = [f"{source} {bold(name(party))}." if party else "The model gives them no party."]
        if recorded not in (None, party):
            lines.append(plain(f"The record says {name(recorded)}."))
        if fellows:
            lines.append(
                f"Of the {counted(len(fellows), 'other')} in this lane, "
                f"{fellows.count(Side.SUPPORT)} support and {fellows.count(Side.OPPOSE)} oppose, "
                "and each pulls a little towards their own side."
            )
        return lines

    def _about_similarity(self) -> list[str]:
        link = self._desk.focus.link
        tint = similarity_colour(0.16)
        terms = [
            chip(term, tint)
            for each in self._desk.outcome.case.graph.similarities
            if (LinkKind.SIMILARITY, each.speakers) == link
            for term in each.terms
        ]
        return [" ".join([muted("Both say, when they speak of the bill:"), *terms])]


def _cues(standing: Standing, side: Side) -> str:
    """The speaker's weightiest words for one side, if they have any."""
    chips = [
        chip(wording.cue(cue), theme.colour_of(side, 0.16))
        for cue, weight in standing.node.cues
        if (weight > 0) == (side is Side.SUPPORT)
    ]
    symbol = coloured(theme.SYMBOLS[side], theme.colour_of(side))
    return " ".join([symbol, muted(f"For {side}"), *chips]) if chips else ""
