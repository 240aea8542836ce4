"""Part-of-speech tags from a small spaCy tagger, run with numpy alone.

`models.training.tagger` trains the spaCy model and exports its weights. The layers here are spaCy's
MultiHashEmbed, MaxoutWindowEncoder and Tagger, with a table by string in place of each hash table.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.arrays import ArrayFile
from models.members import Floats

# Universal Dependencies' tags, with finite verbs apart: a sentence without one is a fragment.
TAGS: tuple[str, ...] = (
    *("ADJ", "ADP", "ADV", "AUX", "AUX-FIN", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "VERB-FIN", "X"),
)
ATTRIBUTES = ("word", "prefix", "suffix", "ending", "shape")
UNKNOWN = "<unknown>"
DEPTH = 2
LONGEST_WORD = 48
CACHED_WORDS = 60_000
# Words encoded at a time: so few that the layers work within the processor's cache.
CHUNK = 384

_PLAIN_MARKS = {
    **dict.fromkeys('"“”„‟«»″〝〞＂', '"'),
    **dict.fromkeys("'‘’‚‛‹›`´′ʼ＇", "'"),
    **dict.fromkeys("‐‑‒–—―−⁃﹘﹣－", "-"),
}
_TO_PLAIN_MARKS = str.maketrans(_PLAIN_MARKS)
_LONG_RUN = re.compile(r"(.)\1{3,}")


def plain(word: str) -> str:
    """The word with typographic quote marks and dashes as their ASCII kin."""
    return word.translate(_TO_PLAIN_MARKS)


def attributes(word: str) -> tuple[str, ...]:
    """All that the tagger sees of a word, in the order of `ATTRIBUTES`."""
    word = plain(word[:LONGEST_WORD])
    lower = word.lower()
    shape = "".join(["x" if c.islower() else "X" if c.isalpha() else "d" if c.isdigit() else c for c in word])
    return lower, lower[:2], lower[-3:], lower[-5:], _LONG_RUN.sub(r"\1\1\1", shape)


class Tagger(ArrayFile):
    """Tags tokenised Dutch sentences."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().__init__(arrays)
        self._rows = [
            {key: row for row, key in enumerate(arrays[f"{name}_keys"].tolist())} for name in ATTRIBUTES
        ]
        width = arrays["output_weights"].shape[0]
        # A word's vector does not depend on its sentence. None stands for the gap between two sentences.
        self._gap: dict[str | None, bytes] = {None: np.zeros(width, np.float32).tobytes()}
        self._vectors = dict(self._gap)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.intp]]:
        """Each sentence's tags as indices into `TAGS`."""
        if not any(sentences):
            return [np.zeros(0, np.intp) for _ in sentences]
        # The gaps are as wide as the encoder looks, so no sentence sees its neighbours.
        gap = [None] * DEPTH
        words: list[str | None] = [*gap]
        spans = []
        for sentence in sentences:
            start = len(words) - DEPTH
            spans.append(slice(start, start + len(sentence)))
            words += [word[:LONGEST_WORD] for word in sentence]
            words += gap
        vectors = self._embed(words)
        starts = range(0, len(words) - 2 * DEPTH, CHUNK)
        tags = np.concatenate([self._encode(vectors[start : start + CHUNK + 2 * DEPTH]) for start in starts])
        return [tags[span] for span in spans]

    def _encode(self, state: Floats) -> NDArray[np.intp]:
        """The tags of all but the `DEPTH` words at either end."""
        for level in range(DEPTH):
            window = np.concatenate((state[:-2], state[1:-1], state[2:]), axis=1)
            state = state[1:-1] + self._maxout(f"encode{level}", window)
        return np.asarray(
            (state @ self._arrays["output_weights"] + self._arrays["output_bias"]).argmax(axis=1)
        )

    def _embed(self, words: Sequence[str | None]) -> Floats:
        if len(self._vectors) > CACHED_WORDS:
            self._vectors = dict(self._gap)
        vectors = self._vectors
        if new := [word for word in set(words).difference(vectors) if word is not None]:
            values = zip(*map(attributes, new), strict=True)
            parts = [
                self._arrays[f"{name}_table"][[rows.get(key, 0) for key in keys]]  # row 0 is UNKNOWN
                for name, rows, keys in zip(ATTRIBUTES, self._rows, values, strict=True)
            ]
            embedded = self._maxout("embed", np.hstack(parts, dtype=np.float32))
            vectors.update(zip(new, map(np.ndarray.tobytes, embedded), strict=True))
        joined = b"".join(map(vectors.__getitem__, words))
        return np.frombuffer(joined, np.float32).reshape(len(words), -1)

    def _maxout(self, layer: str, inputs: Floats) -> Floats:
        """The largest of a few linear pieces, then layer normalisation."""
        pieces = inputs @ self._arrays[f"{layer}_weights"]
        pieces += self._arrays[f"{layer}_bias"]
        state: Floats = pieces.max(axis=0)
        state -= np.einsum("ij->i", state)[:, None] / state.shape[1]
        state /= np.sqrt(np.einsum("ij,ij->i", state, state) / state.shape[1] + 1e-8)[:, None]
        state *= self._arrays[f"{layer}_gain"]
        state += self._arrays[f"{layer}_shift"]
        return state
