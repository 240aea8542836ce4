"""The paper's formatting features. Counts are logged, so that one long transcript does not set the scale."""

from collections.abc import Sequence
from math import log1p

from pipeline.document import Sentence

NAMES = (
    "sentences",
    "sentence_characters",
    "sentence_words",
    "dialogue_dashes",
    "colons",
    "quotes",
    "question_marks",
    "exclamation_marks",
)
_DASHES = ("- ", "– ", "— ")
_QUOTES = '"“”„‘'


def formatting(sentences: Sequence[Sentence]) -> list[float]:
    texts = [sentence.text for sentence in sentences]
    text = " ".join(texts)
    size = len(texts) or 1
    counts = (
        len(texts),
        len(text) / size,
        sum([len(sentence.words) for sentence in sentences]) / size,
        len([each for each in texts if each[:2] in _DASHES]),
        text.count(":"),
        sum([text.count(mark) for mark in _QUOTES if mark in text]),
        *(text.count(mark) if mark in text else 0 for mark in "?!"),
    )
    return list(map(log1p, counts))
