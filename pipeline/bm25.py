"""The sentence graph: equation 4 of Margallo 2022, which is BM25 as in Barrios et al. 2016."""

from collections.abc import Sequence
from itertools import chain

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
    columns = {term: column for column, term in enumerate(dict.fromkeys(terms))}
    lengths = np.fromiter(map(len, sentences), np.intp, size)
    cells = np.fromiter(map(columns.__getitem__, terms), np.intp, len(terms)) * size
    cells += np.arange(size).repeat(lengths)
    cells, counts = np.unique(cells, return_counts=True)
    term, sentence = np.divmod(cells, size)

    holders = np.bincount(term)
    idf = np.log((size - holders + 0.5) / (holders + 0.5))
    idf[idf < 0] = max(IDF_FLOOR_SHARE * idf.sum() / len(idf), 0.0)

    # A term in one sentence links nothing; leaving those out keeps the matrix small.
    is_shared = holders > 1
    row_of_term = is_shared.cumsum() * is_shared
    frequency = np.zeros((row_of_term.max() + 1, size))
    frequency[row_of_term[term], sentence] = counts
    frequency = frequency[1:]

    saturated = frequency * (K1 + 1) / (frequency + K1 * (1 - B + B * lengths * size / len(terms)))
    scores: NDArray[np.float64] = (frequency.T * idf[is_shared]) @ saturated
    np.fill_diagonal(scores, 0.0)
    return (scores + scores.T) / 2
