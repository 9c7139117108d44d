"""An evaluator's feedback as one web page."""

from collections import Counter

from core.exchange.web_page import render_page
from core.records.answers import FLAG_NAME
from core.records.feedback import Basis, Feedback
from core.records.wording import counted

_MOST_PATTERNS = 3


def feedback_page(feedback: Feedback) -> str:
    pairs = Counter((each.answer.label, each.agreed.label) for each in feedback.differing)
    return render_page(
        "feedback",
        feedback.codebook,
        feedback=feedback,
        patterns=[(*pair, n) for pair, n in pairs.most_common(_MOST_PATTERNS) if n > 1],
        counted=counted,
        flag_name=FLAG_NAME,
        Basis=Basis,
    )
