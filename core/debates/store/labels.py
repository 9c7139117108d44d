"""The researcher's own labels of speakers, which are neither votes nor pins."""

from collections import defaultdict
from collections.abc import Mapping

from core.debates.debate import Side, SpeakerKey, SpeakerLabel, Stage, Stance
from core.study.database import now
from core.study.file import Study

_CHAMBER_RECORDS = "corpus IN ('Hansard', 'Congressional Record') OR corpus LIKE 'ParlaMint%'"


def add_label(
    study: Study,
    speaker: SpeakerKey,
    stance: Stance | None,
    *,
    is_held_out: bool = False,
    is_imported: bool = False,
) -> int:
    """Store a label, or with None its withdrawal, and return its id."""
    return study.insert(
        """INSERT INTO speaker_labels
               (debate_id, motion, speaker, stance, is_held_out, history_id, made_at)
           VALUES ((SELECT id FROM debates WHERE key = ?1),
                   (SELECT motion FROM debates WHERE key = ?1), ?2, ?3, ?4,
                   (SELECT max(id) FROM history WHERE ?5), ?6)""",
        [*speaker, stance, is_held_out, is_imported, now()],
    )


def delete_label(study: Study, id: int, speaker: SpeakerKey) -> None:
    study.execute(
        """DELETE FROM speaker_labels
           WHERE id = ? AND debate_id = (SELECT id FROM debates WHERE key = ?) AND speaker = ?""",
        [id, *speaker],
    )


def standing_labels(study: Study) -> dict[SpeakerKey, SpeakerLabel]:
    rows = study.rows("SELECT debate, speaker, stance, is_held_out FROM standing_speaker_labels")
    return {(debate, who): SpeakerLabel(Stance(it), bool(held)) for debate, who, it, held in rows}


def under_earlier_wording(study: Study, debate: str) -> list[str]:
    """The speakers who were labelled before the debate's question was changed."""
    sql = "SELECT speaker FROM standing_speaker_labels WHERE debate = ? AND is_reworded"
    return study.column(sql, [debate])


def teaching_labels(study: Study) -> Mapping[str, Mapping[str, Side]]:
    """By debate and speaker, the only labels that a model or a cut may read."""
    labels: defaultdict[str, dict[str, Side]] = defaultdict(dict)
    for debate, speaker, side in study.rows("SELECT debate, speaker, side FROM teaching_labels"):
        labels[debate][speaker] = Side(side)
    return dict(labels)


def ever_held_out(study: Study) -> set[SpeakerKey]:
    rows = study.rows(
        "SELECT key, speaker FROM speaker_labels JOIN debates d ON d.id = debate_id"
        " WHERE is_held_out"
    )
    return {(debate, speaker) for debate, speaker in rows}


def words_spoken(study: Study, debate: str) -> dict[str, int]:
    """How many tokens of each speaker's the models classify."""
    rows = study.rows(
        """SELECT speaker, sum(coalesce(
                      classified_length, length(tokens) - length(replace(tokens, ' ', '')) + 1))
           FROM speeches JOIN debates ON id = debate_id WHERE key = ? AND stage = ?
           GROUP BY speaker""",
        [debate, Stage.CLASSIFIED],
    )
    return dict(rows)


def without_question(study: Study) -> set[str]:
    """The business that has no motion and no vote, in a corpus that would have recorded one.

    In a table with no motions at all, each debate is taken to be about the bill that names it.
    """
    return set(
        study.column(
            f"""SELECT key FROM debates
                WHERE motion = '' AND id NOT IN (SELECT debate_id FROM speakers WHERE vote NOT NULL)
                  AND ({_CHAMBER_RECORDS} OR corpus IN (
                      SELECT corpus FROM debates
                      WHERE motion != '' AND NOT instr(edited, '"motion"')))"""
        )
    )


def voted_corpora(study: Study) -> list[str]:
    """The corpora with votes on both sides, from which another could learn."""
    return study.column(
        """SELECT corpus FROM debates JOIN speakers ON id = debate_id
           GROUP BY corpus HAVING count(DISTINCT vote) = 2 ORDER BY corpus"""
    )


def unvoted_sides(study: Study, corpus: str, model: str | None) -> dict[SpeakerKey, Side]:
    """The sides that a model gives those of a corpus's speakers who have no vote."""
    rows = study.rows(
        """SELECT debate, speaker, predicted
           FROM current_graphs g JOIN graph_nodes ON graph_id = g.id
           JOIN speakers USING (debate_id, speaker) JOIN debates d ON d.id = debate_id
           WHERE corpus = ?1 AND iif(?2 IS NULL, is_main, model = ?2)
             AND predicted NOT NULL AND vote IS NULL""",
        [corpus, model],
    )
    return {(debate, speaker): Side(side) for debate, speaker, side in rows}
