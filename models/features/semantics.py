"""The paper's TF-IDF features."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Bag = Sequence[str]
# Rarer terms would teach the model single articles, and keep their words in it.
FEWEST_TEXTS = 12


@dataclass(frozen=True)
class Vocabulary:
    terms: NDArray[np.str_]
    idf: NDArray[np.float32]

    @classmethod
    def fit(cls, bags: Sequence[Bag], articles: Sequence[str], size: int) -> Self:
        """The `size` terms that occur with the most articles."""
        by_article: dict[str, set[str]] = {}
        for article, bag in zip(articles, bags, strict=True):
            by_article.setdefault(article, set()).update(bag)
        holders = Counter(chain.from_iterable(by_article.values()))
        common = sorted((-count, term) for term, count in holders.items() if count >= FEWEST_TEXTS)[:size]
        idf = [1 + np.log(len(by_article) / -count) for count, _ in common]
        return cls(np.array([term for _, term in common], np.str_), np.array(idf, np.float32))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {sys.intern(term): column for column, term in enumerate(self.terms.tolist())}

    def vectors(self, bags: Sequence[Bag]) -> csr_array:
        """A row of unit length for each bag, with logarithmic term frequency."""
        width = len(self.terms)
        columns = np.fromiter(map(self._columns.get, chain.from_iterable(bags), repeat(-1)), np.int64)
        cells = np.arange(len(bags)).repeat(list(map(len, bags))) * width + columns
        cells, counts = np.unique(cells[columns >= 0], return_counts=True)
        rows, columns = np.divmod(cells, max(width, 1))
        values = (1 + np.log(counts)) * self.idf[columns]
        values /= np.sqrt(np.bincount(rows, values * values))[rows]
        starts = rows.searchsorted(np.arange(len(bags) + 1))
        return csr_array(
            (values.astype(np.float32), columns.astype(np.int32), starts.astype(np.int32)),
            shape=(len(bags), width),
        )
