"""Where a summary's sentences stand in the article, and whether they read as a report."""

import re
from collections.abc import Sequence
from math import log1p

from models.features.references import Reading
from models.features.story import Story
from pipeline.document import NOT_IN_ARTICLE
from pipeline.lexicon import SECOND_PERSON, word_set
from pipeline.noise import HEADING, LIST_ITEM, SITE_WORDS

_NEWS_TIMES = word_set(
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag gisteren vandaag vanochtend vanmorgen "
    "vanmiddag vanavond vannacht gisteravond"
)
_SOURCING = word_set(
    "blijkt meldt melden meldde bekend bekendgemaakt bevestigt volgens onderzoek concludeert"
)
_TURNS = word_set("maar toch echter nu totdat want namelijk")
_BACKGROUND = word_set("geleden vorig vorige ooit toen vroeger jarenlang normaal altijd vaak soms leek")
_POINTING = word_set("deze dit hier zo zoals")
# A section's name in capitals, where it is no dateline.
_KICKER = re.compile(r"[A-Z]{5,} [A-Z][a-z]")
_TEASING = word_set("opmerkelijk opmerkelijke bijzonder bijzondere opvallend opvallende iets reden vragen")


def position(story: Story, readings: Sequence[Reading]) -> dict[str, float]:
    article = story.document.sentences
    sentences = [reading.sentence for reading in readings]
    first, last = sentences[0], sentences[-1]
    before = article[first.index - 1] if first.index > 0 else None
    after = article[last.index + 1] if last.index + 1 < len(article) else None
    steps = [reading.step for reading in readings]
    jumps = [reading for reading in readings if reading.step == "jump"]
    indices = [sentence.index for sentence in sentences]
    noise = [sentence.dropped for sentence in sentences if sentence.dropped]
    return {
        "jumps": len(jumps[:6]),
        "unbroken_start": [*steps[:4], "jump"].index("jump"),
        "start_depth": first.index / (len(article) + 1),
        "end_depth": last.index / (len(article) + 1),
        "shown_share": min(len(sentences) / (len(story.document.kept) or 1), 1),
        "paragraphs": log1p(len({sentence.paragraph for sentence in sentences})),
        "starts_paragraph": before is None or before.paragraph != first.paragraph,
        "ends_paragraph": after is None or after.paragraph != last.paragraph,
        "crosses_heading": not jumps and last.index - first.index >= len(sentences),
        "noise": len(noise[:2]),
        "noise_in_text": len(noise) > noise.count(HEADING) + noise.count(LIST_ITEM),
        "heading_in_text": HEADING in noise,
        "not_in_article": NOT_IN_ARTICLE in indices,
        "out_of_order": indices != sorted(indices),
        "half_quote": any(
            (each.starts_in_quote and each.index - 1 not in indices)
            or (each.ends_in_quote and each.index + 1 not in indices)
            for each in sentences
        ),
        "turns_next": after is not None and not _TURNS.isdisjoint(after.words[:4]),
        "timed_items": len(
            [each for each in sentences if each.words[2:3] == ("uur",) and each.text[0].isdigit()]
        ),
        "ends_article": after is None,
        "noise_next": after is not None and after.dropped is not None,
        "ends_pointing": not _POINTING.isdisjoint(last.words[:2]) and len(last.words) < 14,
        "kicker": _KICKER.match(first.text) is not None,
        "ends_asking": "?" in last.text[-3:],
        "ends_short": 12 - len(last.words[:12]),
        "ends_open": last.text[-1] not in ".!?\"'”’)",
        "loose_jumps": sum(story.opener(jump.sentence) < -3.5 for jump in jumps) if jumps else 0,
        "unlinked_jumps": sum(not jump.shared_with_told for jump in jumps) if jumps else 0,
        "lost_names": sum(len(jump.lost_names[:2]) for jump in jumps) if jumps else 0,
    }


def style(story: Story, readings: Sequence[Reading], words: Sequence[str]) -> dict[str, float]:
    """Tells a report from an anecdote or a teaser."""
    first = readings[0]
    openers = [story.opener(reading.sentence) for reading in readings]
    names = nouns = numbers = perfects = terms = 0
    for reading in readings:
        names += len(reading.mentions.names)
        nouns += reading.mentions.nouns
        numbers += reading.mentions.numbers
        perfects += reading.mentions.is_perfect
        terms += len(reading.sentence.terms)
    size = len(words) or 1
    distinct = set(words)
    return {
        "words": log1p(size),
        "first_words": log1p(len(first.sentence.words)),
        "content_share": terms / size,
        "word_length": len("".join(words)) / size,
        "names": log1p(names),
        "first_names": log1p(len(first.mentions.names)),
        "nouns": nouns / size,
        "numbers": log1p(numbers),
        "first_perfect": first.mentions.is_perfect,
        "perfect_share": perfects / len(readings),
        "news_time": not _NEWS_TIMES.isdisjoint(distinct),
        "sourcing": not _SOURCING.isdisjoint(distinct),
        "addresses_reader": not SECOND_PERSON.isdisjoint(distinct),
        "opens_on_background": not _BACKGROUND.isdisjoint(first.sentence.words),
        "teases": not _TEASING.isdisjoint(distinct),
        "site_words": min(len(SITE_WORDS & distinct), 3),
        "start_opener": openers[0],
        "best_opener": max(openers),
        "mean_opener": sum(openers) / len(openers),
    }
