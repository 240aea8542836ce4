"""Decides which sentences cannot go into a summary, and why."""

import re
from collections.abc import Sequence

from pipeline import noise
from pipeline.lexicon import word_set
from pipeline.paragraphs import LIST_MARKER

FOREIGN = "other language"
HEADING = "heading"
LONGEST_CAPTION = 320
LONGEST_HEADING = 14

_COMPLETE = re.compile(r"[.!?…][\"'”’»)\] ]*$")
_CUT_OFF = re.compile(r"(?:…|\.\.\.)[\])]?$")
_TIMESTAMP = re.compile(r"\b\d\d?:\d\d\b|\b\d\d?[ -]\w{1,9}[ -]20\d\d\b")
_GARBLED = re.compile("[\ufffd{}]|Ã[^\\w ]|â€")
_ENGLISH = word_set(
    "the and to you this that with for are have will it my our be not from has at they i your"
)
_DUTCH = word_set("de het een van en dat op te zijn voor met niet er aan ook als bij zegt zei hij ze ik uit")
_NOTICES = (noise.WALL, noise.PROMOTION)
_SHARE_WORDS = word_set(
    "deel delen facebook twitter x whatsapp linkedin mail e email print link via op kopieer"
)
_CREDIT = re.compile(
    r"\(?(?:ANP|AFP|EPA|AP|Reuters|Belga|Getty|Pixabay|Unsplash)\b(?:[ /]+[A-Z][\w-]*){0,3}\)?\.?$"
)

Words = tuple[str, ...]


def drop_reasons(texts: Sequence[str], words: Sequence[Words], quoted: Sequence[bool]) -> list[str | None]:
    """For the sentences of one paragraph. `quoted` says which of them start inside quotation marks."""
    reasons = list(map(noise.noise_in, texts, words, quoted))
    if any(reasons):
        _spread(reasons, texts, words, quoted)
    if LIST_MARKER.match(texts[0]) and not texts[0].startswith("– "):
        return [reason or "list item" for reason in reasons]
    alone = len(texts) == 1
    return [
        reason or _faulty_form(text, its_words, alone)
        for reason, text, its_words in zip(reasons, texts, words, strict=True)
    ]


def _faulty_form(text: str, words: Words, alone: bool) -> str | None:
    if text[-1] != "." and not _COMPLETE.search(text[-8:]):
        if text[-1] == ":":
            return "introduces a list, quote or clip"
        if words and _SHARE_WORDS.issuperset(words):
            return "share buttons"
        if len(words) < 10 and _TIMESTAMP.search(text):
            return noise.BYLINE
        return HEADING if alone and len(words) <= LONGEST_HEADING else "unfinished sentence"
    if _CUT_OFF.search(text[-4:]) or text[0] in ".…,;" and text[:2] != ",,":
        return "unfinished sentence"
    if text[0].islower() and text[:4].islower():
        return "unfinished sentence"
    if not any(map(str.isalpha, words)):
        return "no words"
    if _GARBLED.search(text):
        return "garbled characters"
    if _DUTCH.isdisjoint(words) and len(_ENGLISH.intersection(words)) > 1:
        return FOREIGN
    return None


def _spread(
    reasons: list[str | None], texts: Sequence[str], words: Sequence[Words], quoted: Sequence[bool]
) -> None:
    """One telling sentence gives its neighbours away: the caption before a credit, the rest of a notice."""
    if sum(map(len, texts)) <= LONGEST_CAPTION:
        ends_in_credit = reasons[-1] == noise.CAPTION and len(texts) <= 3
        for whole, applies in (
            (noise.CAPTION, ends_in_credit or reasons[0] == noise.CAPTION),
            (noise.SOCIAL, noise.SOCIAL in reasons),
            (noise.POINTER, reasons[0] == noise.POINTER and ":" in texts[0][:20]),
        ):
            if applies:
                reasons[:] = [reason or whole for reason in reasons]
                return
    forward = [(position, position - 1) for position in range(1, len(texts))]
    for position, neighbour in forward + [(before, after) for after, before in reversed(forward)]:
        if reasons[position] or quoted[position]:
            continue
        asks = texts[position].endswith("?") and neighbour > position
        if reasons[neighbour] in _NOTICES and (asks or _speaks_to_reader(words[position])):
            reasons[position] = reasons[neighbour]
        elif reasons[neighbour] == noise.POINTER and asks:
            reasons[position] = noise.POINTER


def _speaks_to_reader(words: Words) -> bool:
    return not words or words[0] in noise.IMPERATIVES or not noise.ADDRESSES_READER.isdisjoint(words)


def ends_in_agency_credit(texts: Sequence[str]) -> bool:
    """A short paragraph such as "De brug in 2019. ANP / Jan Smit" is a caption."""
    return (
        len(texts) == 2 and len(texts[0]) < 160 and _CREDIT.match(texts[1]) is not None and texts[1][0] != "("
    )
