"""What an article is about and what kind of piece it is. Worked out once for all its candidates."""

from collections import Counter
from heapq import nlargest
from itertools import chain, repeat
from math import hypot, log1p
from operator import mul

from models.background import Background, fold_of
from models.features.formatting import formatting
from pipeline.clean import HEADING
from pipeline.document import Document, Sentence
from pipeline.lexicon import QUESTION_WORDS, word_set
from pipeline.noise import BYLINE
from pipeline.terms import split_words, term_of

MAIN_TERMS = 8
OPENING_SENTENCES = 6
_DIGEST_WORDS = word_set(
    "kort korte overzicht weekoverzicht liveblog live blog podcast uitzending vanavond gemist wekdienst rubriek "
    "update agenda tips lijstje persconferentie recept quiz"
)
_OPINION_WORDS = word_set("column opinie commentaar review recensie analyse interview gesprek brief stelling")
_TEASER_WORDS = QUESTION_WORDS | {"zo", "dit", "deze", "je", "jij", "jouw", "u", "ik"}


class Story:
    def __init__(self, document: Document, background: Background) -> None:
        self.document = document
        self.background = background
        self._fold = fold_of(document)
        self._openers: dict[str, float] = {}
        self.terms = list(chain.from_iterable([sentence.terms for sentence in document.kept]))
        self.counts = Counter(self.terms)
        idf = map(background.idf.get, self.counts, repeat(background.rarest))
        self.weights = dict(zip(self.counts, map(mul, self.counts.values(), idf), strict=True))
        self.norm = hypot(*self.weights.values()) or 1.0
        self.main_terms = nlargest(MAIN_TERMS, self.weights, key=self.weights.__getitem__)
        self.title_words = split_words(document.title)
        self.title_weights = {term: self.idf(term) for term in document.title_terms[:30]}
        # What the headline says of its subject: its words in lower case, so no names.
        self.title_claim = {term_of(word) for word in self.title_words if word in document.title} - {""}
        self.title_reach = self.title_share(" ".join(self.counts))
        self.formatting = formatting(document.sentences)
        self.genre = self._genre()

    def idf(self, term: str) -> float:
        return self.background.idf.get(term, self.background.rarest)

    def opener(self, sentence: Sentence) -> float:
        if sentence.text not in self._openers:
            self._openers[sentence.text] = self.background.opener_logit(sentence, self._fold)
        return self._openers[sentence.text]

    def title_terms_in(self, terms: str) -> list[str]:
        """Which title terms these space-separated terms hold, whole or as the start or end of a compound."""
        return [
            term
            for term in self.title_weights
            if (term[:6] in terms or term[-6:] in terms if len(term) > 3 else f" {term} " in f" {terms} ")
        ]

    def title_share(self, terms: str) -> float:
        found = sum(map(self.title_weights.__getitem__, self.title_terms_in(terms)))
        return found / (sum(self.title_weights.values()) or 1.0)

    def _genre(self) -> dict[str, float]:
        document, title, words = self.document, self.document.title, self.title_words
        size = max(len(document.kept), 1)
        dropped = [sentence.dropped for sentence in document.sentences]
        opening = list(chain.from_iterable([sentence.words for sentence in document.kept[:12]]))
        ranks = list(document.ranks.values()) or [1.0]
        return {
            "no_title": not self.title_weights,
            "title_length": log1p(len(words)),
            "title_asks": "?" in title,
            "title_colon": ":" in title,
            "title_quotes": title.endswith(("'", "’", '"', "”")),
            "title_joins_items": "•" in title or " & " in title or " | " in title or ";" in title,
            "title_counts": any(word.isdigit() and len(word) < 3 for word in words[:2]),
            "title_teases": not _TEASER_WORDS.isdisjoint(words),
            "title_digest": not _DIGEST_WORDS.isdisjoint(words[:3]),
            "title_opinion": not _OPINION_WORDS.isdisjoint(words),
            "title_reach": self.title_reach,
            "article_length": log1p(len(self.terms)),
            "headings": min(dropped.count(HEADING) / size, 0.5),
            "list_items": log1p(dropped.count("list item")),
            "timestamps": log1p(dropped.count(BYLINE)),
            "dropped_share": 1 - len(document.kept) / max(len(dropped), 1),
            "first_dropped": bool(dropped and dropped[0]),
            "asking_share": sum([sentence.text[-1] == "?" for sentence in document.kept]) / size,
            "personal_share": sum(map(opening.count, ("ik", "je", "u"))) / max(len(opening), 1),
            "repeated_terms": 1 - len(self.counts) / max(len(self.terms), 1),
            "unlinked_share": ranks.count(min(ranks)) / size,
            "focus": sum(map(self.weights.__getitem__, self.main_terms[:3])) / self.norm,
            "first_opener": self.opener(document.kept[0]) if document.kept else 0.0,
        }
