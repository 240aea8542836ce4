"""What unlabelled news teaches: how common a term is, and which sentences can open an article."""

import sys
import zlib
from collections.abc import Mapping
from itertools import pairwise, repeat
from typing import Any

from numpy.typing import NDArray

from models.arrays import ArrayFile
from pipeline.document import Document, Sentence

FOLDS = 4
UNSEEN_IDF = 7.7  # As if in one article of two thousand.


def opener_cues(sentence: Sentence) -> list[str]:
    """The words, the first word pairs, and the marks at either end."""
    words, text = sentence.words, sentence.text
    pairs = map(" ".join, pairwise(("^", *words[:6])))
    return [
        *words[:30],
        *pairs,
        "^ " + " ".join(words[:2]),
        "^" if text[0].isalnum() else text[0],
        "$" + text[-1],
    ]


def fold_of(document: Document) -> int:
    """Each article is scored by the opener model that never saw it, so training sees honest scores."""
    return zlib.crc32(" ".join(document.kept[0].words).encode()) % FOLDS if document.kept else 0


class _Rarity(dict[str, float]):
    """Inverse document frequency by term."""

    def __missing__(self, term: str) -> float:
        return UNSEEN_IDF


class Background(ArrayFile):
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().__init__(arrays)
        self.idf = _Rarity(
            zip(map(sys.intern, arrays["terms"].tolist()), arrays["idf"].tolist(), strict=True)
        )
        cues = arrays["cues"].tolist()
        self._weights = [dict(zip(cues, weights, strict=True)) for weights in arrays["weights"].tolist()]
        self._bias: list[float] = arrays["bias"].tolist()

    def opener_logit(self, sentence: Sentence, fold: int) -> float:
        """High for a sentence that reads like the start of a report, low for one that leans on another."""
        return self._bias[fold] + sum(map(self._weights[fold].get, opener_cues(sentence), repeat(0.0)))
