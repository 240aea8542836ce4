"""Evidence for a rejection: which sentence is to blame, in words that an editor can act on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from models.features.references import Reading
from models.features.story import Story
from pipeline.document import NOT_IN_ARTICLE
from pipeline.terms import term_of

LIKELY = 0.25
MOST_EVIDENCE = 6


@dataclass(frozen=True, slots=True)
class Evidence:
    """`sentence` is a position in the summary, or None where the summary as a whole is at fault."""

    reason: str
    sentence: int | None
    detail: str


def find_evidence(story: Story, readings: Sequence[Reading], reasons: Mapping[str, float]) -> list[Evidence]:
    """For the likeliest fault and any other likely one, in that order."""
    finders = {"readability": _readability, "information": _information, "coherence": _coherence}
    likeliest, *others = sorted(reasons, key=reasons.__getitem__, reverse=True)
    return [
        Evidence(fault, position, detail)
        for fault in (likeliest, *(fault for fault in others if reasons[fault] >= LIKELY))
        for position, detail in list(finders[fault](story, readings))[:MOST_EVIDENCE]
    ]


Findings = Iterator[tuple[int | None, str]]


def _readability(story: Story, readings: Sequence[Reading]) -> Findings:
    found = False
    for position, reading in enumerate(readings):
        if reading.sentence.dropped:
            found = True
            yield position, f"is no part of the running text: {reading.sentence.dropped}"
        elif not reading.mentions.finite_verbs:
            found = True
            yield position, "has no main verb, so it reads as a heading or a fragment"
    if not found:
        yield None, "reads like page text or a notice rather than a report"


def _information(story: Story, readings: Sequence[Reading]) -> Findings:
    first = readings[0]
    if first.step == "entry":
        yield 0, "starts further on in the article, where the main point may have been made already"
    elif first.sentence.text.endswith("?"):
        yield 0, "opens with a question instead of the news"
    elif not story.title_hits(first.sentence) and story.title_weights:
        yield 0, "shares nothing with the headline, so it may be an anecdote, a teaser or one item of several"
    told = {term for reading in readings for term in reading.sentence.terms}
    told.update(*(story.title_hits(reading.sentence) for reading in readings))
    from_title = [word for word in story.document.title_words if term_of(word) in story.title_weights]
    if missing := [word for word in from_title if term_of(word) not in told][:5]:
        yield None, f"leaves out {_listed(missing)} from the headline"
    elif main := [term for term in story.main_terms if term not in told][:3]:
        spelling = {term_of(word): word for sentence in story.document.kept[:60] for word in sentence.words}
        yield (
            None,
            f"leaves out the article's main terms {_listed([spelling.get(term, term) for term in main])}",
        )
    else:
        yield None, "touches the subject, but may not state the main point"


def _coherence(story: Story, readings: Sequence[Reading]) -> Findings:
    findings = [
        (position, detail)
        for position, reading in enumerate(readings)
        if (detail := _loose_end(reading, is_last=position == len(readings) - 1))
    ]
    gaps = [position for position, reading in enumerate(readings) if reading.step in ("entry", "jump")]
    unlinked = [
        position for position, reading in enumerate(readings) if position and not reading.shared_with_told
    ]
    if findings:
        yield from findings
    elif gaps:
        position = min(gaps, key=lambda at: story.opener(readings[at].sentence))
        yield position, "follows a gap, and seems to lean on what is left out"
    elif unlinked:
        yield unlinked[0], "shares no subject with the sentences before it"
    else:
        yield 0, "takes for granted something that the reader has not been told"


def _loose_end(reading: Reading, is_last: bool) -> str | None:
    sentence, found = reading.sentence, reading.mentions
    if sentence.index == NOT_IN_ARTICLE:
        return "is not in the article"
    if reading.lacks_speaker:
        return "is a quote with no recognisable speaker"
    if is_last and "?" in sentence.text[-3:]:
        return "asks a question that the summary does not answer"
    if reading.lost_names:
        return f"names '{reading.lost_names[0].text}', whose introduction is left out"
    if reading.step == "next":
        return None
    if word := found.connective or found.back_pointer:
        said = f"opens with '{word.capitalize()}'" if word.lower() == sentence.words[0] else f"says '{word}'"
        return f"{said}, but what it follows from is left out"
    if word := found.early_pronoun or found.demonstrative:
        return f"'{word}' points to someone or something that is left out"
    if reading.is_pointed_untold:
        return f"'{found.pointed_noun}' points to something that is left out"
    if found.definite_subject in reading.lost_nouns:
        return (
            f"speaks of '{found.definite_subject}' as known, but the sentence that introduces it is left out"
        )
    if reading.step == "jump" and not reading.shared_with_told:
        return "follows a gap and shares no subject with the sentences before it"
    return None


def _listed(words: Sequence[str]) -> str:
    return ", ".join(f"'{word}'" for word in dict.fromkeys(words))
