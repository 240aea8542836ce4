"""From summaries to their features, a batch at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from models.background import Background
from models.features import formatting
from models.features.discourse import discourse, strain_by_step
from models.features.mentions import MOST_TOKENS, TOKEN, Mentions, find_mentions
from models.features.references import STEPS, Reading, read_through
from models.features.semantics import Bag
from models.features.story import Story
from models.tagger import Tagger
from pipeline.document import Summary

Group = Literal["formatting", "semantics", "syntax", "discourse"]
GROUPS: tuple[Group, ...] = ("formatting", "semantics", "syntax", "discourse")
PAPER_GROUPS = GROUPS[:3]
MOST_TAGS = 96
MOST_SENTENCES = 80

ARTICLE_FORMATTING = tuple(f"article_{name}" for name in formatting.NAMES)
SUMMARY_FORMATTING = tuple(f"summary_{name}" for name in formatting.NAMES)


def group_of(name: str) -> Group:
    return "formatting" if name in ARTICLE_FORMATTING or name in SUMMARY_FORMATTING else "discourse"


@dataclass(frozen=True)
class Features:
    """A row for each summary. `dense` has the formatting and discourse features, in the order of `names`."""

    names: tuple[str, ...]
    dense: NDArray[np.float32]
    article_terms: list[Bag]
    summary_words: list[Bag]
    tags: list[list[int]]

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: Iterable[int]) -> Self:
        chosen = list(rows)
        return type(self)(
            self.names,
            self.dense[chosen],
            [self.article_terms[row] for row in chosen],
            [self.summary_words[row] for row in chosen],
            [self.tags[row] for row in chosen],
        )


class Extractor:
    """Serves one batch. It remembers articles and sentences, so that further candidates come cheaply."""

    def __init__(self, tagger: Tagger, background: Background) -> None:
        self._tagger = tagger
        self._background = background
        self._stories: dict[int, Story] = {}
        self._tags: dict[str, list[int]] = {}
        self._mentions: dict[str, Mentions] = {}

    def features(self, summaries: Sequence[Summary]) -> Features:
        self._tag(summaries)
        rows, article_terms, summary_words, tags = [], [], [], []
        for summary in summaries:
            story, readings = self.story(summary), self.readings(summary)
            strains, by_step = strain_by_step(story, readings)
            general = discourse(story, readings)
            rows.append(
                [*story.formatting, *formatting.formatting(summary.sentences), *general.values(), *by_step]
            )
            article_terms.append(story.terms)
            summary_words.append(list(chain.from_iterable([each.sentence.words for each in readings])))
            tags.append(
                list(chain.from_iterable([self._tags[each.sentence.text] for each in readings]))[:MOST_TAGS]
            )
        stepped = (f"{step}_{name}" for step in STEPS for name in strains)
        names = (*ARTICLE_FORMATTING, *SUMMARY_FORMATTING, *general, *stepped)
        return Features(names, np.array(rows, np.float32), article_terms, summary_words, tags)

    def story(self, summary: Summary) -> Story:
        key = id(summary.document)
        if key not in self._stories:
            self._stories[key] = Story(summary.document, self._background)
        return self._stories[key]

    def readings(self, summary: Summary) -> list[Reading]:
        """Of a summary that `features` has seen."""
        start = Summary(summary.document, summary.sentences[:MOST_SENTENCES])
        return read_through(start, [self._mentions[sentence.text] for sentence in start.sentences])

    def _tag(self, summaries: Sequence[Summary]) -> None:
        texts = (sentence.text for summary in summaries for sentence in summary.sentences[:MOST_SENTENCES])
        new = {text: TOKEN.findall(text[:1000])[:MOST_TOKENS] for text in texts if text not in self._tags}
        for (text, tokens), tags in zip(new.items(), self._tagger.tag(list(new.values())), strict=True):
            self._tags[text] = tags.tolist()
            self._mentions[text] = find_mentions(tokens, self._tags[text])
