"""ParlaMint's plain-text edition: for each sitting, a file of speeches and a table about them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from core.base.errors import Refusal
from core.corpus.readers.contract import Found, Reader
from core.debates.debate import GroundTruth, RecordedDebate
from core.debates.readers.building import DebateBuilder, Utterance
from core.debates.readers.columns import filled
from core.tables.decoding import head_text, text_lines
from core.tables.input_files import Member, Omission

_SPEECH = re.compile(r"ParlaMint-[^\s]+\t")
_TABLE = re.compile(r"(Text_ID\t)?ID\t.*\tSpeaker_name\b")
_TEI = re.compile(r"<(TEI|teiCorpus)\b[^>]*xml:id=\"ParlaMint-")
_TABLE_NAME = re.compile(r"(.*?)(?:-ana)?-meta(-en)?")
_NOTE = re.compile(r"\s*\[\[.*?\]\]")

Row = dict[str, str]


@dataclass
class ParlaMintReader(Reader):
    """Reads each sitting as a debate, once both of its files have been seen."""

    _speeches: dict[str, tuple[str, dict[str, str]]] = field(default_factory=dict)
    _tables: dict[str, tuple[str, list[Row]]] = field(default_factory=dict)
    _done: set[str] = field(default_factory=set)

    def accepts(self, member: Member) -> bool:
        if b"ParlaMint-" not in member.head[:4_000]:
            return False
        head = head_text(member, 4_000)
        return bool(_TABLE.match(head) or _SPEECH.match(head) or _TEI.search(head))

    def read(self, member: Member) -> Iterator[Found]:
        if _TEI.search(head_text(member, 4_000)):
            raise Refusal(
                f"{member.name} is ParlaMint's TEI edition. Import the plain-text edition, whose "
                "folder has a .txt and a -meta.tsv file for each sitting."
            )
        is_table = _TABLE.match(head_text(member, 4_000))
        # Neither file quotes its cells, so a quotation mark is only ever text.
        lines = [line.rstrip("\n").split("\t") for line in text_lines(member) if line.strip()]
        named = _TABLE_NAME.fullmatch(member.path.stem)
        sitting = named[1] if named else member.path.stem
        if sitting in self._done:  # its table comes in English too
            return
        if is_table:
            rows = [dict(zip(lines[0], cells, strict=False)) for cells in lines[1:]]
            self._tables[sitting] = member.name, rows
        else:
            self._speeches[sitting] = member.name, {id: " ".join(text) for id, *text in lines}
        if sitting in self._tables and sitting in self._speeches:
            self._done.add(sitting)
            yield from self._debate(sitting)

    def finish(self) -> Iterator[Found]:
        for name, _ in [*self._speeches.values(), *self._tables.values()]:
            raise Refusal(
                f"{name} is half of a ParlaMint sitting. Import the folder that holds both its "
                ".txt and its -meta.tsv file."
            )
        return iter(())

    def _debate(self, sitting: str) -> Iterator[Found]:
        (name, texts), (_, table) = self._speeches.pop(sitting), self._tables.pop(sitting)
        rows = {row.get("ID"): row for row in table}
        builder = DebateBuilder(self.settings, self.remarks)
        utterances = []
        for id, text in texts.items():
            row, place = rows.get(id, {}), f"{name}, speech {id}"
            person = filled(row.get("Speaker_ID", ""))
            speaker, words = filled(row.get("Speaker_name", "")), _NOTE.sub("", text).strip()
            said = Utterance(place, speaker, words, id, person and f"parlamint:{person}")
            if row.get("Speaker_role") == "Chairperson":
                self.remarks.leave_out(place, Omission.CHAIR)
            elif builder.admits(said):
                utterances.append(said)
        if not utterances:
            return
        debate = builder.debate(sitting, self.settings.corpus or sitting.split("_")[0], utterances)
        parties = {
            speech.speaker: party
            for speech, said in zip(debate.speeches, utterances, strict=True)
            if (party := filled(rows[said.key].get("Speaker_party", "")))
        }
        first = rows[utterances[0].key]
        title, date = first.get("Title") or sitting, first.get("Date", "")
        yield Found(
            name, RecordedDebate(replace(debate, title=title, date=date), GroundTruth({}, parties))
        )
