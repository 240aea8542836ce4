"""What the paper lacks: position and jumps, loose references, coverage and redundancy."""

import re
from collections.abc import Sequence
from itertools import chain, repeat
from math import exp, hypot, log1p
from operator import mul

from models.features.references import STEPS, Reading
from models.features.story import OPENING_SENTENCES, Story
from pipeline.document import NOT_IN_ARTICLE
from pipeline.lexicon import FIRST_PERSON, SECOND_PERSON, word_set
from pipeline.noise import SITE_WORDS
from pipeline.quotes import OPENING_MARKS

_NEWS_TIMES = word_set(
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag gisteren vandaag vanochtend vanmorgen vanmiddag "
    "vanavond vannacht gisteravond"
)
_TURNS = word_set("maar toch echter nu totdat want namelijk")
_BACKGROUND = word_set("geleden vorig vorige ooit toen vroeger jarenlang normaal altijd vaak soms leek")
_TEASING = word_set("opmerkelijk opmerkelijke bijzonder bijzondere opvallend opvallende iets reden vragen")
_TIMED = re.compile(r"\d\d?[.:]\d\d")
_SOURCING = word_set(
    "blijkt meldt melden meldde bekend bekendgemaakt bevestigt volgens onderzoek concludeert"
)


def discourse(story: Story, readings: Sequence[Reading]) -> dict[str, float]:
    return {
        **_position(story, readings),
        **_coverage(story, readings),
        **_style(story, readings),
        **story.genre,
    }


def strain(story: Story, reading: Reading) -> dict[str, float]:
    """How much one sentence asks of what came before it. Zero is nothing."""
    sentence, found = reading.sentence, reading.mentions
    quoted = sentence.starts_in_quote or sentence.text.startswith(OPENING_MARKS)
    opener = story.opener(sentence)
    return {
        "present": 1.0,
        "leans": log1p(exp(min(-opener - 2, 20))),
        "starts_anew": log1p(exp(min(opener + 2, 20))),
        "connective": bool(found.connective),
        "back_pointer": bool(found.back_pointer),
        "contrast": bool(found.contrast),
        "demonstrative": bool(found.demonstrative),
        "early_pronoun": bool(found.early_pronoun),
        "pronoun_without_name": bool(found.pronoun) and not found.names,
        "wrong_referent": bool(found.early_pronoun) and reading.changes_referent,
        "pointed_noun": reading.is_pointed_untold,
        "untold_subject": reading.is_subject_untold,
        "lost_subject": found.definite_subject in reading.lost_nouns,
        "lost_nouns": min(len(reading.lost_nouns), 3),
        "stranger": max(
            [story.idf(n.last_word) for n in reading.strangers if not n.after_preposition], default=0
        ),
        "lost_name": max([story.idf(name.last_word) for name in reading.lost_names], default=0),
        "quoted": quoted,
        "lacks_speaker": reading.lacks_speaker,
        "personal": not quoted and not FIRST_PERSON.isdisjoint(sentence.words),
        "asks": "?" in sentence.text,
        "no_verb": not found.finite_verbs,
        "shortness": max(12 - len(sentence.words), 0),
        "no_name": not found.names,
        "unlinked": 1 / (1 + reading.shared_with_told),
        "linked_to_skipped": min(reading.shared_with_skipped, 3),
        "skipped": log1p(reading.skipped),
    }


def strain_by_step(story: Story, readings: Sequence[Reading]) -> tuple[list[str], list[float]]:
    """The worst strain of each kind, apart for each step: a pronoun is harmless unless it follows a gap."""
    worst: dict[str, list[float]] = {}
    for reading in readings:
        strains = strain(story, reading)
        values = list(strains.values())
        worst[reading.step] = list(map(max, worst[reading.step], values)) if reading.step in worst else values
    nothing = [0.0] * len(strains)
    return list(strains), list(chain.from_iterable([worst.get(step, nothing) for step in STEPS]))


def _position(story: Story, readings: Sequence[Reading]) -> dict[str, float]:
    document = story.document
    sentences = [reading.sentence for reading in readings]
    first, last = sentences[0], sentences[-1]
    after = document.sentences[last.index + 1 : last.index + 2]
    jumps = [reading for reading in readings if reading.step == "jump"]
    unbroken = next(
        (count for count, reading in enumerate(readings) if reading.step == "jump"), len(readings)
    )
    before = document.sentences[first.index - 1] if first.index > 0 else None
    indices = {sentence.index for sentence in sentences}
    return {
        "jumps": min(len(jumps), 6),
        "unbroken_start": min(unbroken, 4),
        "start_depth": max(first.index, 0) / max(len(document.sentences), 1),
        "end_depth": last.index / max(len(document.sentences), 1),
        "shown_share": min(len(sentences) / max(len(document.kept), 1), 1),
        "paragraphs": log1p(len({sentence.paragraph for sentence in sentences})),
        "starts_paragraph": before is None or before.paragraph != first.paragraph,
        "ends_paragraph": not after or after[0].paragraph != last.paragraph,
        "crosses_heading": any(
            reading.step == "next" and reading.sentence.index - 1 not in indices for reading in readings
        ),
        "noise": min(sum([bool(sentence.dropped) for sentence in sentences]), 2),
        "noise_in_text": any(s.dropped not in (None, "heading", "list item") for s in sentences),
        "heading_in_text": any(s.dropped == "heading" for s in sentences),
        "not_in_article": sum([sentence.index == NOT_IN_ARTICLE for sentence in sentences]) / len(sentences),
        "half_quote": any(
            (s.starts_in_quote and s.index - 1 not in indices)
            or (s.ends_in_quote and s.index + 1 not in indices)
            for s in sentences
        ),
        "turns_next": bool(after) and not _TURNS.isdisjoint(after[0].words[:4]),
        "next_opener": story.opener(after[0]) if after else 0.0,
        "next_quotes": bool(after) and after[0].text.startswith(OPENING_MARKS),
        "timed_items": sum([_TIMED.match(sentence.text) is not None for sentence in sentences]),
        "ends_asking": "?" in last.text[-3:],
        "ends_short": max(12 - len(last.words), 0),
        "ends_open": last.text[-1] not in ".!?\"'”’)",
        "loose_jumps": sum([story.opener(reading.sentence) < -3.5 for reading in jumps]),
        "unlinked_jumps": sum([not reading.shared_with_told for reading in jumps]),
        "lost_names": min(sum([len(reading.lost_names) for reading in readings]), 3),
    }


def _coverage(story: Story, readings: Sequence[Reading]) -> dict[str, float]:
    document = story.document
    sentences = [reading.sentence for reading in readings]
    terms = dict.fromkeys(chain.from_iterable([sentence.terms for sentence in sentences]))
    shown = {sentence.index for sentence in sentences}
    title = story.title_share(" ".join(terms))
    title_by_sentence = [story.title_share(" ".join(sentence.terms)) for sentence in sentences[:5]]
    others = [sentence for sentence in document.kept[: OPENING_SENTENCES + 2] if sentence.index not in shown]
    idf = list(map(story.background.idf.get, terms, repeat(story.background.rarest)))
    ranks = [document.ranks.get(sentence.index, 0.0) * len(document.kept) for sentence in sentences]
    rest = [sentence.terms for sentence in document.kept[:60] if sentence.index not in shown]
    main = [story.weights[term] * (term in terms) for term in story.main_terms]
    following = document.sentences[sentences[-1].index + 1 : sentences[-1].index + 3]
    lead = document.kept[0].terms if document.kept else ()
    return {
        "title": title,
        "title_of_reach": title / (story.title_reach or 1.0),
        "title_missed": story.title_reach - title,
        "title_exact": sum([term in terms for term in story.title_weights])
        / max(len(story.title_weights), 1),
        "title_in_first": title_by_sentence[0],
        "title_in_best": max(title_by_sentence),
        "title_in_last_only": title - story.title_share(" ".join(chain(*[s.terms for s in sentences[:-1]]))),
        "title_in_others": max(
            [story.title_share(" ".join(sentence.terms)) for sentence in others], default=0
        ),
        "title_gain_next": story.title_share(" ".join(chain(terms, *[s.terms for s in following]))) - title,
        "title_claim": len(story.title_claim.intersection(story.title_terms_in(" ".join(terms))))
        / max(len(story.title_claim), 1),
        "title_claim_missed": len(
            story.title_claim.intersection(story.title_terms_in(" ".join(story.counts))).difference(
                story.title_terms_in(" ".join(terms))
            )
        ),
        "main_terms": sum(main) / (sum(map(story.weights.__getitem__, story.main_terms)) or 1.0),
        "top_term": bool(main and main[0]),
        "main_in_first": sum([term in sentences[0].terms for term in story.main_terms]),
        "similarity": sum(map(mul, idf, map(story.weights.get, terms, repeat(0.0))))
        / story.norm
        / (hypot(*idf) or 1),
        "echoed_terms": sum([story.counts.get(term, 0) > 1 for term in terms]) / max(len(terms), 1),
        "echoing_sentences": sum([not terms.keys().isdisjoint(each) for each in rest]) / max(len(rest), 1),
        "lead_terms": sum([term in terms for term in lead]) / max(len(lead), 1),
        "first_rank": ranks[0],
        "best_rank": max(ranks),
        "mean_rank": sum(ranks) / len(ranks),
        "least_rank": min(ranks),
        "rarity": sum(idf) / max(len(idf), 1),
        "redundancy": max(
            [reading.shared_with_told / max(len(reading.sentence.terms), 4) for reading in readings]
        ),
        "cohesion": sum([bool(reading.shared_with_told) for reading in readings]) / max(len(readings) - 1, 1),
    }


def _style(story: Story, readings: Sequence[Reading]) -> dict[str, float]:
    """Tells a report from an anecdote or a teaser."""
    words = list(chain.from_iterable([reading.sentence.words for reading in readings]))
    first = readings[0]
    openers = [story.opener(reading.sentence) for reading in readings]
    size = max(len(words), 1)
    return {
        "words": log1p(len(words)),
        "first_words": log1p(len(first.sentence.words)),
        "content_share": sum([len(reading.sentence.terms) for reading in readings]) / size,
        "word_length": sum(map(len, words)) / size,
        "names": log1p(sum([len(reading.mentions.names) for reading in readings])),
        "first_names": log1p(len(first.mentions.names)),
        "nouns": sum([reading.mentions.nouns for reading in readings]) / size,
        "numbers": log1p(sum([reading.mentions.numbers for reading in readings])),
        "first_perfect": first.mentions.is_perfect,
        "perfect_share": sum([reading.mentions.is_perfect for reading in readings]) / len(readings),
        "news_time": not _NEWS_TIMES.isdisjoint(words),
        "sourcing": not _SOURCING.isdisjoint(words),
        "addresses_reader": not SECOND_PERSON.isdisjoint(words),
        "opens_on_background": not _BACKGROUND.isdisjoint(first.sentence.words),
        "teases": not _TEASING.isdisjoint(words),
        "site_words": min(len(SITE_WORDS.intersection(words)), 3),
        "start_opener": openers[0],
        "best_opener": max(openers),
        "mean_opener": sum(openers) / len(openers),
    }
