"""The gold standards as tables and in words."""

from core.annotation.standards import Standards
from core.records.estimates import Estimate, Unit
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.wording import counted, listed
from core.reporting.agreement_tables import count_columns
from core.reporting.tables import Column, Row, Table

STANDARD_NAMES = {
    standard: standard.name if len(standard) == 1 else standard.capitalize()
    for standard in Standard
}

DEFINITIONS = {
    Standard.A: "Every judged sentence, with the label of its first evaluator.",
    Standard.B: "Sentences judged more than once, always alike.",
    Standard.MAJORITY: "Sentences on which more than half of the judgments agree.",
    Standard.ADJUDICATED: "Sentences without disagreement, and those that have been settled.",
}


def standards_table(standards: Standards, level: Level) -> Table:
    classes = standards.codebook.classes(level)
    total = "" if "all" in classes else "all"  # a key that no label has
    rows = (
        Row(
            STANDARD_NAMES[standard],
            {total: Estimate(counts.total())} | {name: Estimate(counts[name]) for name in classes},
            DEFINITIONS[standard],
        )
        for standard, counts in standards.counts[level].items()
    )
    columns = (
        Column(total, "All", Unit.COUNT),
        *count_columns(classes, standards.codebook.short_name),
    )
    return Table("standards", "Gold standards", columns, tuple(rows))


def shares_table(standards: Standards) -> Table:
    counts = standards.first_judgments
    columns = Column("count", "Sentences", Unit.COUNT), Column("share", "Share", Unit.PERCENT)
    rows = (
        Row(name, {"count": Estimate(n), "share": Estimate(n / counts.total())})
        for name, n in counts.most_common()
    )
    return Table("shares", "Whose labels make up standard A", columns, tuple(rows))


def about_rulings(standards: Standards, level: Level) -> str:
    again = standards.for_another_look
    return (
        f"{counted(standards.rulings, 'ruling')} made, and "
        f"{counted(standards.unsettled[level], 'sentence')} still to settle"
        + (f", {again:,} of them for another look after a later judgment." if again else ".")
    )


def about_omissions(standards: Standards, standard: Standard, level: Level) -> str:
    """Say what an export of this standard leaves out or ignores, if anything."""
    if standard is Standard.ADJUDICATED:
        disputes, groups = standards.unruled[level], standards.ruled_by_group
        parts = [f"{counted(disputes, 'disagreement')} not yet settled"] * bool(disputes)
        if groups and level is Level.FINE:
            parts.append(f"{counted(groups, 'sentence')} settled only by group")
        return f"It leaves out {listed(parts)}." if parts else ""
    if not standards.rulings:
        return ""
    name = standard.full_name
    return (
        f"{name[0].upper()}{name[1:]} ignores the study's {counted(standards.rulings, 'ruling')}. "
        "Only the adjudicated standard follows rulings."
    )
