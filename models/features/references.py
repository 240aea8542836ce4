"""Reads a summary as a reader would, and notes at each sentence what has not been told."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from models.features.mentions import Mentions, Name
from pipeline.document import NOT_IN_ARTICLE, Document, Sentence, Summary
from pipeline.lexicon import NAME_PARTICLES, SPEECH_VERBS, STOP_WORDS
from pipeline.quotes import OPENING_MARKS

# The article's own start; a start further on; the next sentence; a sentence after a gap.
Step = Literal["opening", "entry", "next", "jump"]
STEPS: tuple[Step, ...] = ("opening", "entry", "next", "jump")


@dataclass(frozen=True, slots=True)
class Reading:
    """A sentence in its place in a summary."""

    sentence: Sentence
    mentions: Mentions
    step: Step
    skipped: int
    strangers: list[Name]  # Bare names that the summary has not mentioned yet.
    lost_names: list[Name]  # Of those, the ones that a skipped sentence introduces in full.
    lost_nouns: list[str]  # "De man", where only a skipped sentence tells which man.
    is_subject_untold: bool
    is_pointed_untold: bool
    lacks_speaker: bool
    changes_referent: bool  # The skipped sentence before it is about someone else than the one shown before.
    shared_with_told: int
    shared_with_skipped: int


def read_through(summary: Summary, mentions: Sequence[Mentions]) -> list[Reading]:
    document = summary.document
    shown = {sentence.index for sentence in summary.sentences}
    told: set[str] = set()
    told_terms: set[str] = set()
    left_out: list[Sentence] = []
    left_out_words: set[str] = set()
    readings: list[Reading] = []
    previous: Sentence | None = None
    for sentence, found in zip(summary.sentences, mentions, strict=True):
        start = max(previous.index + 1, 0) if previous else 0
        between = document.sentences[start : max(sentence.index, 0)]
        skipped = [each for each in between if not each.dropped and each.index not in shown]
        left_out += skipped
        for each in skipped:
            left_out_words.update(each.words)
        strangers = [name for name in found.names if name.is_bare and name.last_word not in told]
        readings.append(
            Reading(
                sentence=sentence,
                mentions=found,
                step=_step(previous, sentence, between, skipped),
                skipped=len(skipped),
                strangers=strangers,
                lost_names=[
                    name
                    for name in strangers
                    if name.last_word in left_out_words and _is_introduced(name, left_out)
                ],
                lost_nouns=[
                    noun for noun in found.definite_nouns if noun in left_out_words and not _has(told, noun)
                ],
                is_subject_untold=bool(found.definite_subject) and not _has(told, found.definite_subject),
                is_pointed_untold=bool(found.pointed_noun) and not _has(told, found.pointed_noun.split()[1]),
                lacks_speaker=_is_bare_quote(sentence, document, shown),
                changes_referent=bool(skipped) and _names_someone_new(skipped[-1], told),
                shared_with_told=len(told_terms.intersection(sentence.terms)),
                shared_with_skipped=len(set(skipped[-1].terms).intersection(sentence.terms) - told_terms)
                if skipped
                else 0,
            )
        )
        told.update(sentence.words)
        told_terms.update(sentence.terms)
        previous = sentence
    return readings


def _step(
    previous: Sentence | None, sentence: Sentence, between: Sequence[Sentence], skipped: list[Sentence]
) -> Step:
    if previous is None:
        return "entry" if skipped else "opening"
    starts_item = any(each.dropped == "list item" for each in between)
    is_astray = sentence.index == NOT_IN_ARTICLE or sentence.index < previous.index
    return "jump" if skipped or starts_item or is_astray else "next"


def _has(told: set[str], noun: str) -> bool:
    """Dutch compounds end in their head, so "de brug" is told by "Molenbrug"."""
    return noun in told or noun + " " in " ".join(told) + " "


def _is_introduced(name: Name, left_out: list[Sentence]) -> bool:
    first = next(sentence for sentence in left_out if name.last_word in sentence.words)
    before = first.words[: first.words.index(name.last_word)]
    while before and before[-1] in NAME_PARTICLES:
        before = before[:-1]
    return bool(before) and before[-1] not in STOP_WORDS


def _names_someone_new(sentence: Sentence, told: set[str]) -> bool:
    return any(word.istitle() and word.lower().strip(".,:") not in told for word in sentence.text.split()[1:])


def _is_bare_quote(sentence: Sentence, document: Document, shown: set[int]) -> bool:
    """A quotation of which no shown sentence says who speaks."""
    if not (sentence.starts_in_quote or sentence.text.startswith(OPENING_MARKS)) or sentence.text[1:3] in (
        "s ",
        "t ",
    ):
        return False
    if not SPEECH_VERBS.isdisjoint(sentence.words):
        return False
    start = end = sentence.index
    while start in shown and start > 0 and document.sentences[start].starts_in_quote:
        start -= 1
    while end in shown and 0 <= end < len(document.sentences) - 1 and document.sentences[end].ends_in_quote:
        end += 1
    around = document.sentences[max(start - 1, 0) : end + 1]
    return all(SPEECH_VERBS.isdisjoint(each.words) for each in around if each.index in shown)
