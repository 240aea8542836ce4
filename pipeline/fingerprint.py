"""A short code that copies of one wire story share."""

import re
from hashlib import blake2b
from itertools import chain, islice
from zlib import crc32

from pipeline.document import Document
from pipeline.terms import split_words, terms_of

SHINGLE_TERMS = 4
OPENING_TERMS = 100

_DATELINE = re.compile(r"[A-Z][\w'/ -]{1,30}(?:\([\w/ ]{2,20}\))? ?[-–—] ")


def fingerprint(document: Document) -> str | None:
    """The MinHash of the opening, since editors cut from the bottom. Noise and numbers do not count.

    Two texts get the same code with a chance equal to the overlap of their openings.
    """
    sentences = document.kept or document.sentences
    if not sentences:
        return None
    dateline = _DATELINE.match(sentences[0].text)
    first = terms_of(split_words(sentences[0].text[dateline.end() :])) if dateline else sentences[0].terms
    every = chain(first, chain.from_iterable(sentence.terms for sentence in sentences[1:]))
    terms = list(map(str.encode, islice(filter(str.isalpha, every), OPENING_TERMS)))
    shingles = map(b" ".join, zip(*(terms[start:] for start in range(SHINGLE_TERMS)), strict=False))
    least = min(shingles, key=crc32, default=sentences[0].text.encode())
    return blake2b(least, digest_size=8).hexdigest()
