"""All that the researcher can say about a merge."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.exchange.judgment_rows import ReadingOptions

__all__ = ["MergeSettings", "ReadingOptions"]


@dataclass(frozen=True)
class MergeSettings:
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    labels: Mapping[str, str] = field(default_factory=dict)
    """The files' labels to the codebook's."""
    digits_are_keys: bool = False
    """In Aisle's own packets and sheets they always are."""
    replaces: bool = False
    """Whether these files count wherever they conflict with the study."""
    has_shared_account: bool = False
    """Whether the evaluators of several blocks worked under one account of another tool."""
    is_model: Mapping[str, bool] = field(default_factory=dict)
    """For a new name, whether its labels are predictions. By default the name itself tells."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """For the question of each conflict, the option that was chosen."""
