"""The paper's experiments on any study. This imports the models, which takes seconds."""

from core.workflows.opinion.evaluating.documents import evaluate_documents
from core.workflows.opinion.evaluating.sentences import evaluate_polarity, evaluate_sentences
from core.workflows.opinion.evaluating.words import evaluate_words

__all__ = ["evaluate_documents", "evaluate_polarity", "evaluate_sentences", "evaluate_words"]
