"""Words and terms. A term is the stem of a word that is no stop word."""

import re
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

from pipeline.lexicon import STOP_WORDS

# Snowball 3 gave the name "dutch" to another algorithm. Models record which one made their terms.
STEMMER = "dutch_porter"
LONGEST_WORD = 60

_WORD = re.compile(r"\w+")
_stemmer = Stemmer.Stemmer(STEMMER, 0)


def split_words(text: str) -> tuple[str, ...]:
    words = _WORD.findall(text.lower().replace("\xad", ""))
    # Cut endless words, which would otherwise fill the caches.
    if len(text) > 1000:
        return tuple(word[:LONGEST_WORD] for word in words)
    return tuple(words)


@lru_cache(maxsize=100_000)
def term_of(word: str) -> str:
    """The stem of a lower-case word, or "" for a stop word."""
    return "" if word in STOP_WORDS else str(_stemmer.stemWord(word))


def terms_of(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(term_of, words)))
