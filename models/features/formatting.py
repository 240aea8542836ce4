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
_DASHES = ("\n- ", "\n– ", "\n— ", " - ", " – ")
_QUOTES = ('"', "“", "”", "„", "‘", ",,", " '", " ’")


def formatting(sentences: Sequence[Sentence]) -> list[float]:
    text = "\n" + "\n".join([sentence.text for sentence in sentences])
    size = max(len(sentences), 1)
    counts = (
        len(sentences),
        len(text) / size - 1,
        text.count(" ") / size + 1,
        sum(map(text.count, _DASHES)),
        text.count(":"),
        sum(map(text.count, _QUOTES)),
        text.count("?"),
        text.count("!"),
    )
    return list(map(log1p, counts))
