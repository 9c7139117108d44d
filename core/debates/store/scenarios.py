"""Scenarios, corrections and swaps, and which debates have been opened or checked on."""

from collections import defaultdict
from collections.abc import Collection

from core.base.errors import Refusal
from core.base.serialising import from_json, to_json
from core.debates.debate import Side
from core.debates.graph import LinkKind
from core.debates.whatif.scenarios import (
    Corrections,
    DebateWork,
    LinkKey,
    MentionKey,
    PastCheck,
    Reading,
    ReferenceCorrection,
    SavedScenario,
    Tuning,
)
from core.study.file import Study


def load_work(study: Study) -> DebateWork:
    names = study.column("SELECT name FROM scenarios")
    return DebateWork(
        scenarios={name: _load_scenario(study, name) for name in names},
        current=study.value("SELECT name FROM scenarios WHERE is_current"),
        corrections=_load_corrections(study),
    )


def store_work(study: Study, before: DebateWork, after: DebateWork) -> None:
    """Write the scenarios and the debates' corrections that differ, all or nothing."""
    with study.transaction():
        if load_work(study) != before:
            raise Refusal(
                f"The scenarios in {study.path} were changed in another window. Try again."
            )
        for name in before.scenarios.keys() | after.scenarios.keys():
            if before.scenarios.get(name) != after.scenarios.get(name):
                study.execute("DELETE FROM scenarios WHERE name = ?", [name])
                if name in after.scenarios:
                    _insert_scenario(study, name, after.scenarios[name])
        study.execute("UPDATE scenarios SET is_current = name IS ?", [after.current])

        for debate in before.corrections.keys() | after.corrections.keys():
            if before.corrections_of(debate) != after.corrections_of(debate):
                _replace_corrections(study, debate, after.corrections_of(debate))


def opened_debates(study: Study) -> set[str]:
    return set(study.column("SELECT debate FROM opened_debates"))


def add_opened(study: Study, debates: Collection[str]) -> None:
    if new := set(debates) - opened_debates(study):
        study.execute_many("INSERT OR IGNORE INTO opened_debates VALUES (?)", zip(new))


def past_checks(study: Study) -> list[PastCheck]:
    rows = study.rows(
        "SELECT model, strengths, debates, difference FROM strength_checks ORDER BY id"
    )
    return [
        PastCheck(model, from_json(dict[str, float], set_to), from_json(tuple[str, ...], on), gain)
        for model, set_to, on, gain in rows
    ]


def add_check(study: Study, check: PastCheck) -> None:
    study.execute(
        "INSERT OR REPLACE INTO strength_checks (model, strengths, debates, difference)"
        " VALUES (?, ?, ?, ?)",
        [check.model, to_json(check.strengths), to_json(check.debates), check.difference],
    )


def _load_scenario(study: Study, name: str) -> SavedScenario:
    tunings = {
        row["model"]: Tuning(
            alphas=from_json(dict[LinkKind, float], row["alphas"]),
            theta=row["theta"],
            off=from_json(frozenset[LinkKind], row["kinds_off"]),
            links=_load_links(study, name, row["model"]),
            saw_votes=bool(row["saw_votes"]),
        )
        for row in study.rows("SELECT * FROM scenario_tunings WHERE scenario = ?", [name])
    }
    pins: dict[str, dict[str, Side]] = defaultdict(dict)
    for row in study.rows("SELECT * FROM scenario_pins WHERE scenario = ?", [name]):
        pins[row["debate"]][row["speaker"]] = Side(row["side"])
    return SavedScenario(tunings, dict(pins))


def _load_links(study: Study, name: str, model: str) -> dict[str, dict[LinkKey, float]]:
    links: dict[str, dict[LinkKey, float]] = defaultdict(dict)
    sql = "SELECT * FROM scenario_links WHERE scenario = ? AND model = ?"
    for row in study.rows(sql, [name, model]):
        links[row["debate"]][LinkKind(row["kind"]), (row["one"], row["other"])] = row["strength"]
    return dict(links)


def _insert_scenario(study: Study, name: str, scenario: SavedScenario) -> None:
    study.execute("INSERT INTO scenarios (name) VALUES (?)", [name])
    for model, tuning in scenario.tunings.items():
        alphas, off = to_json(tuning.alphas), to_json(sorted(tuning.off))
        study.execute(
            "INSERT INTO scenario_tunings (scenario, model, alphas, theta, kinds_off, saw_votes)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            [name, model, alphas, tuning.theta, off, tuning.saw_votes],
        )
        study.execute_many(
            "INSERT INTO scenario_links (scenario, model, debate, kind, one, other, strength)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                [name, model, debate, kind, *ends, strength]
                for debate, links in tuning.links.items()
                for (kind, ends), strength in links.items()
            ),
        )
    study.execute_many(
        "INSERT INTO scenario_pins (scenario, debate, speaker, side) VALUES (?, ?, ?, ?)",
        ([name, debate, *pin] for debate, pins in scenario.pins.items() for pin in pins.items()),
    )


def _load_corrections(study: Study) -> dict[str, Corrections]:
    references: dict[str, dict[MentionKey, ReferenceCorrection]] = defaultdict(dict)
    for row in study.rows("SELECT * FROM reference_corrections"):
        references[row["debate"]][row["speech"], row["mention"]] = ReferenceCorrection(
            row["source"], row["target"], row["reading"] and Reading(row["reading"])
        )
    parties: dict[str, dict[str, str]] = defaultdict(dict)
    for row in study.rows("SELECT * FROM party_corrections"):
        parties[row["debate"]][row["speaker"]] = row["party"]
    swaps: dict[str, set[str]] = defaultdict(set)
    for row in study.rows("SELECT * FROM swaps"):
        swaps[row["debate"]].add(row["model"])
    return {
        debate: Corrections(references[debate], parties[debate], frozenset(swaps[debate]))
        for debate in {*references, *parties, *swaps}
    }


def _replace_corrections(study: Study, debate: str, corrections: Corrections) -> None:
    study.execute("DELETE FROM reference_corrections WHERE debate = ?", [debate])
    study.execute("DELETE FROM party_corrections WHERE debate = ?", [debate])
    study.execute("DELETE FROM swaps WHERE debate = ?", [debate])
    study.execute_many(
        "INSERT INTO swaps (debate, model) VALUES (?, ?)",
        ([debate, model] for model in corrections.swapped),
    )
    study.execute_many(
        "INSERT INTO reference_corrections"
        " (debate, speech, mention, source, target, reading)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (
            [debate, *mention, each.source, each.target, each.reading]
            for mention, each in corrections.references.items()
        ),
    )
    study.execute_many(
        "INSERT INTO party_corrections (debate, speaker, party) VALUES (?, ?, ?)",
        ([debate, *entry] for entry in corrections.parties.items()),
    )
