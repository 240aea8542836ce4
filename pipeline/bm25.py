"""The sentence graph: equation 4 of Margallo 2022, which is BM25 as in Barrios et al. 2016."""

from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

K1 = 1.2
B = 0.75
IDF_FLOOR_SHARE = 0.25


def edge_weights(sentences: Sequence[Sequence[str]]) -> NDArray[np.float64]:
    """Weights between sentences, each given as its terms.

    Two departures from the paper: BM25 is asymmetric, so an edge is the mean of both directions; and the
    floor under a negative IDF is never negative itself, as it would be on two or three sentences.
    """
    size = len(sentences)
    terms = list(chain.from_iterable(sentences))
    if not terms:
        return np.zeros((size, size))
    # A term is known by the position of its first use, and a cell is a term in a sentence.
    first_use: dict[str, int] = {}
    lengths = np.fromiter(map(len, sentences), np.intp, size)
    cells = np.fromiter(map(first_use.setdefault, terms, count()), np.intp, len(terms)) * size
    cells, frequency = np.unique(cells + np.arange(size).repeat(lengths), return_counts=True)
    term, sentence = np.divmod(cells, size)

    holders = np.bincount(term)
    idf = np.log((size - holders + 0.5) / (holders + 0.5)) * (holders > 0)
    idf[idf < 0] = max(IDF_FLOOR_SHARE * idf.sum() / len(first_use), 0.0)
    damping = K1 * (1 - B) + K1 * B * size / len(terms) * lengths

    # A term in one sentence links nothing. All those share row 0, which is left out.
    is_shared = holders > 1
    row = (is_shared.cumsum() * is_shared)[term]
    as_query, as_text = np.zeros((2, row.max() + 1, size))
    as_query[row, sentence] = frequency * idf[term]
    as_text[row, sentence] = frequency * (K1 + 1) / (frequency + damping[sentence])
    scores: NDArray[np.float64] = as_query[1:].T @ as_text[1:]
    scores.flat[:: size + 1] = 0.0
    return (scores + scores.T) / 2
