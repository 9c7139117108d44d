"""The Findings tab: shares, means and differences, and what to do where they are unknown."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QColor, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSplitter, QWidget

from annotator.window import theme
from annotator.window.commands import EXPORT, Command, context_menu, menu_button
from annotator.window.results.finding_controls import FindingControls
from annotator.window.results.share_marks import Axis, ShareDelegate, ShareScale, TimelineView
from annotator.window.session import Session
from annotator.window.widgets import basics, dialogs
from annotator.window.widgets.basics import STRETCH, button, column, holder, label, row, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.record_table import Field, RecordTable
from annotator.window.widgets.slice_bar import SliceBar
from core.base.wording import counted, shortened
from core.coding.codebook.editing import load_question
from core.corpus import searching
from core.corpus.documents import Sentence
from core.corpus.slices import Slice
from core.findings import estimating, share_wording
from core.findings.share_figure import caption, fitting_size, is_timeline, timeline
from core.findings.shares import NO_MODEL, GroupShare, ShareRequest, Shares
from core.models import listing

MENU = "Findings"
GROUP, LABEL, MARKS, SHARE, COUNTED, JUDGED, WANTED = range(7)
WIDEST_NAME = 200

LINES = 3
LONGEST_TEXT = 1_000
Listed = tuple[Sentence, str]


class FindingsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shares: Shares | None = None
        self._has_merged = False
        self._asked: tuple[ShareRequest, float | None] | None = None
        self._bar, self._controls = SliceBar(session), FindingControls(session.on_results)
        self._finding = label(role="heading", wrap=True)
        self._warnings = label(role="warning", wrap=True)
        self._axis = Axis()
        self._timeline = TimelineView(self._axis)
        self._fields = _fields(None)
        self._table = RecordTable("Findings", self._fields)
        self._table.setItemDelegateForColumn(MARKS, ShareDelegate(self, self._axis))
        self._scale = ShareScale(self._table.horizontalHeader(), MARKS, self._axis)
        self._sentences = SentenceList()
        self._sentences.hide()
        self._key = label(role="small")
        self._about = button("Method and notes", self._explain, "link")
        self._draw = button("", self._plan_round, "primary")
        self._width = QDoubleSpinBox(prefix="± ")
        self._width.setSpecialValueText("any width")
        self._width.setAccessibleName("Width of the intervals")
        self._width.setKeyboardTracking(False)
        self._aim = holder(row(label("Aim for"), self._width, spacing=6))
        self._reach = button("Show what was drawn from", self._go_to_reached, "link")
        self._reported = QCheckBox("In the report")
        self._copy = button("Copy the sentence", self._copy_finding)
        more = menu_button("⋯", self._rare_commands, "More for these findings")
        context_menu(self._table, self._rare_commands)

        sides = QSplitter(childrenCollapsible=False, handleWidth=10)
        sides.addWidget(holder(column(wide(self._timeline), wide(self._table))))
        sides.addWidget(self._sentences)
        sides.setSizes([3000, 2000])
        notes = row(self._key, self._about, STRETCH)
        using = self._reported, self._copy, more
        actions = row(self._aim, self._draw, self._reach, STRETCH, *using)
        heading = self._bar, self._controls, self._finding, self._warnings
        self.setLayout(column(*heading, wide(sides), notes, actions))
        self.setFocusProxy(self._table)

        self._bar.changed.connect(self._offer)
        self._bar.refused.connect(self._take)
        self._controls.changed.connect(self._estimate)
        self._width.valueChanged.connect(self._estimate)
        self._reported.clicked.connect(self._set_reported)
        self._table.selected.connect(self._list_judged)
        self._table.opened.connect(lambda it: self.choose(it.slice))
        self._sentences.opened.connect(session.sentence_wanted)
        self._show(None)

    def refresh(self) -> None:
        self._bar.show_kinds(searching.kinds_held(self._session.study))
        self._session.ask(estimating.has_merged_labels, on_done=self._take_merged, worker="slow")
        self._session.ask(searching.all_columns, on_done=self._take_columns, worker="slow")

    def choose(self, chosen: Slice) -> None:
        self._bar.choose(chosen)

    def commands(self) -> list[Command]:
        return [
            Command(MENU, "Search", self._bar.search.setFocus, "Ctrl+F"),
            Command(MENU, "Go to the List", self._sentences.setFocus, "Ctrl+L"),
            Command(MENU, "Draw the Missing Round…", self._plan_round, "Ctrl+Shift+M"),
            Command(EXPORT, "These findings, as a table", self._export_table),
            Command(EXPORT, "These findings, as a figure", self._export_figure),
            Command(MENU, "Copy the Sentence", self._copy_finding),
            Command(MENU, "Method and Notes", self._explain),
            Command(MENU, "Put in the Report, or Take Out", self._reported.click),
            self._for_group,
        ]

    def showEvent(self, event: QShowEvent) -> None:
        """Take up the slice and the groups that were last on view, for any question."""
        if self._asked:
            self._take_up()

    @property
    def _for_group(self) -> Command:
        def plan() -> None:
            self._plan_round(self._table.current())

        def is_wanting() -> bool:
            return bool((cell := self._table.current()) and cell.wanted)

        return Command(
            MENU, "Draw More for the Selected Group…", plan, "Ctrl+G", applies=is_wanting
        )

    def _rare_commands(self) -> list[Command]:
        if not (shares := self._shares):
            return []

        def with_model(name: str) -> Command:
            return Command(
                MENU,
                "Use the Judgments Alone"
                if name == NO_MODEL
                else f"Narrow the Intervals with “{basics.caption(name)}”",
                partial(self._use_model, name),
                starts_group=name == models[0],
                is_chosen=lambda: shares.request.model == name,
            )

        models = () if shares.request.is_merged else self._controls.models
        return [
            self._for_group,
            *[Command(MENU, "What Was Left Out", self._list_left_out)]
            * bool(shares.left_out.unusable),
            Command(MENU, "Export the Table…", self._export_table),
            Command(MENU, "Export the Figure…", self._export_figure),
            *map(with_model, [*models, NO_MODEL] if models else ()),
        ]

    def _use_model(self, name: str) -> None:
        self._controls.model = name
        self._estimate()

    def _take_merged(self, has_merged: bool) -> None:
        self._has_merged = has_merged

    def _take_columns(self, columns: list[str]) -> None:
        self._bar.show_columns(columns)
        self._take_up()

    def _take_up(self) -> None:
        chosen = self._session.on_results.slice
        if chosen.filters or chosen.is_narrowed:
            self._controls.set_only_matching(chosen.only_matching)
            if replace(chosen, only_matching=False) != self._bar.slice:
                self.choose(chosen)
                return
        self._offer()

    def _offer(self) -> None:
        study = self._session.study
        self._controls.offer(
            load_question(study),
            self._bar.columns,
            listing.predicting_models(study),
            estimating.has_main_round(study),
            self._has_merged,
        )
        request = self._controls.request(self._bar.slice)
        if self._asked and (request.slice, request.by) != (self._asked[0].slice, self._asked[0].by):
            self._controls.offer_groups(())  # the groups that were compared may be gone
        self._estimate()

    def _estimate(self) -> None:
        request = self._controls.request(self._bar.slice)
        if self.isVisible():
            self._session.on_results.slice = request.slice
        self._fit_width(request.is_mean)
        self._aim.setHidden(bool(request.is_merged))
        width = self._width.value() / (1 if request.is_mean else 100) or None
        if (request, width) != self._asked:  # after a change to the study, the old figures may stay
            self._asked = request, width
            self._show(None)
        ask = estimating.shares_or_refusal
        self._session.ask(ask, request, width, on_done=self._take, worker="slow")

    def _fit_width(self, is_mean: bool) -> None:
        """A mean's width is in the scale's own units, so a share's can't be kept for it."""
        decimals = 2 if is_mean else 1
        if self._width.decimals() != decimals or not (is_mean or self._width.suffix()):
            with QSignalBlocker(self._width):
                self._width.setValue(0)
                self._width.setDecimals(decimals)
                self._width.setSingleStep(0.05 if is_mean else 1)
                self._width.setSuffix("" if is_mean else " points")

    def _take(self, answer: Shares | str) -> None:
        if isinstance(answer, str):
            self._show(None)
            self._finding.setText(answer)
            return
        self._controls.offer_groups([it.group for it in answer.groups])
        if self._asked and self._controls.request(self._bar.slice) != self._asked[0]:
            self._estimate()  # the two groups that were compared before are here too
        elif answer != self._shares:
            self._show(answer)

    def _show(self, shares: Shares | None) -> None:
        self._shares = shares
        self._sentences.hide()
        self._show_rows(shares)
        self._timeline.setVisible(bool(shares and is_timeline(shares)))
        self._draw.setVisible(bool(shares and shares.wanted))
        self._reach.setVisible(bool(shares and shares.is_beyond_the_rounds))
        for control in (self._about, self._reported, self._copy):
            control.setEnabled(shares is not None)
        self._warnings.setText(" ".join(share_wording.warnings(shares)) if shares else "")
        self._warnings.setVisible(bool(self._warnings.text()))
        if shares is None:
            self._finding.setText("Estimating…")
            self._key.clear()
            return
        self._finding.setText(share_wording.finding(shares) or share_wording.shares_title(shares))
        self._draw.setText(f"Draw the missing {counted(shares.wanted, shares.question.noun)}…")
        self._show_timeline(shares.label)
        dot = "as judged" if shares.request.is_merged else "estimate, with its 95% interval"
        model = f"the model “{shortened(shares.request.model, 30)}”"
        dot += f", from the judgments and {model}" * bool(share_wording.helped_by_the_model(shares))
        ring = f"     ○ uncorrected count by {model}"
        self._key.setText(f"● {dot}{ring * shares.has_counts}")
        self._copy.setProperty("role", "" if shares.wanted else "primary")
        self._copy.style().polish(self._copy)
        reported = estimating.reported_requests(self._session.study)
        self._reported.setChecked(shares.request in reported)

    def _show_rows(self, shares: Shares | None) -> None:
        table = self._table
        self._fields[:] = _fields(shares)
        if shares is None:
            table.show_records(())
            return
        self._axis.low, self._axis.high = shares.span
        self._axis.is_share = not shares.request.is_mean
        self._scale.update()
        table.setColumnHidden(LABEL, len(shares.labels) == 1 or not shares.has_estimate)
        table.setColumnHidden(COUNTED, not shares.has_counts)
        table.setColumnHidden(WANTED, not share_wording.wants_narrowing(shares))
        table.show_records(shares.cells)
        for index in (GROUP, LABEL):
            table.setColumnWidth(index, min(table.columnWidth(index), WIDEST_NAME))

    def _show_timeline(self, label: str) -> None:
        if (shares := self._shares) and is_timeline(shares):
            self._timeline.show_periods(shares.name_of(label), timeline(shares, label))

    def _list_judged(self, cell: GroupShare) -> None:
        def show(shares: Shares, sentences: list[Listed]) -> None:
            if shares is self._shares:
                hidden = min(cell.judged, estimating.MOST_LISTED) - len(sentences)
                heading = f"{share_wording.group_title(shares, cell)}: {cell.judged:,} judged"
                heading += f", {hidden:,} hidden until everyone has judged them" * bool(hidden)
                self._sentences.show_sentences(heading, shares.question.noun, sentences)

        if shares := self._shares:
            behind = estimating.judged_behind
            self._session.count(behind, shares.question, cell, on_done=partial(show, shares))
            self._show_timeline(cell.label)

    def _list_left_out(self) -> None:
        if shares := self._shares:

            def show(sentences: list[Sentence]) -> None:
                heading = f"{len(sentences):,} left out as fragments or boilerplate"
                listed = [(it, "") for it in sentences]
                self._sentences.show_sentences(heading, shares.question.noun, listed)

            self._session.ask(estimating.left_out, shares, on_done=show, worker="slow")

    def _explain(self) -> None:
        if shares := self._shares:
            what = f"Each figure is {share_wording.quantity(shares)}."
            parts = [share_wording.methods_sentence(shares) or what, *share_wording.remarks(shares)]
            details = "\n\n".join(parts)
            dialogs.report(self, "Method and notes", share_wording.figure_name(shares), details)

    def _plan_round(self, only: GroupShare | None = None) -> None:
        if shares := self._shares:
            with self._session.guard():
                protocol = estimating.missing_round(self._session.study, shares, only)
                self._session.round_wanted.emit(protocol)

    def _go_to_reached(self) -> None:
        """Show the slice that the latest round was drawn from."""
        if self._shares:
            self._controls.set_only_matching(self._shares.reached[-1].only_matching)
            self.choose(self._shares.reached[-1])

    def _set_reported(self, is_reported: bool) -> None:
        if self._shares:
            with self._session.guard():
                estimating.set_reported(self._session.study, self._shares, is_reported)

    def _export_table(self) -> None:
        if self._shares and (path := dialogs.table_target(self, self._title)):
            self._export(path)

    def _export_figure(self) -> None:
        if shares := self._shares:
            height = fitting_size(shares).height
            if target := dialogs.figure_target(self, self._title, height, caption(shares)):
                self._export(*target)

    @property
    def _title(self) -> str:
        return share_wording.shares_title(self._shares) if self._shares else ""

    def _export(self, *target: object) -> None:
        from core.exporting import export_shares  # the writers are slow to load

        session = self._session
        session.run("Exporting", export_shares, self._shares, *target, on_done=session.notify)

    def _copy_finding(self) -> None:
        if sentence := self._shares and share_wording.finding(self._shares):
            QGuiApplication.clipboard().setText(sentence)
        self._session.notify("Copied." if sentence else "There is no figure to quote yet.")


def _fields(shares: Shares | None) -> list[Field[GroupShare]]:
    def once(text: Callable[[Shares, GroupShare], str]) -> Callable[[GroupShare], str]:
        """What is the same for all labels stands only in a group's first row."""
        return always(lambda of, it: text(of, it) if of.is_first(it) else "")

    def always(text: Callable[[Shares, GroupShare], str]) -> Callable[[GroupShare], str]:
        return lambda cell: text(shares, cell) if shares else ""

    def muted(_: GroupShare) -> QColor:
        return QColor(theme.colours().muted)

    def uncorrected(shares: Shares, cell: GroupShare) -> str:
        return "" if cell.counted is None else shares.unit.show(cell.counted)

    title = always(share_wording.group_title)
    return [
        Field(
            "", once(share_wording.group_title), tip=lambda it: f"{title(it)} ({it.documents:,})"
        ),
        Field("", always(lambda of, it: "" if it.shortage else of.name_of(it.label))),
        Field("", lambda _: "", stretch=True),
        Field(
            "● Mean" if shares and shares.request.is_mean else "● Share",
            always(share_wording.share_in_words),
            colour=lambda it: muted(it) if it.lack else None,
            term="Interval",
        ),
        Field("○ Model", always(uncorrected), numeric=True, colour=muted, term="Uncorrected count"),
        Field("Judged", once(lambda _, it: f"{it.judged:,}"), numeric=True),
        Field("To draw", once(lambda _, it: f"{it.wanted:,}"), numeric=True),
    ]


class SentenceList(QWidget):
    """The sentences behind a figure."""

    opened = Signal(Sentence)

    def __init__(self) -> None:
        super().__init__()
        self._heading = Line()
        self._fields: list[Field[Listed]] = [
            Field("", lambda it: " ".join(it[0].text[:LONGEST_TEXT].split()), stretch=True),
            Field("Judged as", lambda it: it[1]),
        ]
        self._table = RecordTable("Sentences behind the figure", self._fields)
        self._table.setWordWrap(True)
        self._table.setAlternatingRowColors(True)
        self._table.verticalHeader().setDefaultSectionSize(LINES * self.fontMetrics().height() + 8)
        self._table.opened.connect(lambda it: self.opened.emit(it[0]))
        close = button("Close", self.hide, "link")
        self.setLayout(column(row(wide(self._heading), close), self._table))
        self.setFocusProxy(self._table)

    def show_sentences(self, heading: str, noun: str, sentences: list[Listed]) -> None:
        self._fields[0] = replace(self._fields[0], title=noun.title())
        self._heading.setText(heading)
        self._table.setColumnHidden(1, not any(labels for _, labels in sentences))
        self._table.show_records(sentences)
        self._table.setColumnWidth(1, min(self._table.columnWidth(1), WIDEST_NAME * 2 // 3))
        self.show()
