"""How much each sentence asks of what came before it. Zero is nothing."""

from math import exp, log1p
from typing import NamedTuple

from models.features.references import Reading
from models.features.story import Story
from pipeline.lexicon import FIRST_PERSON
from pipeline.quotes import OPENING_MARKS


class Strain(NamedTuple):
    present: float
    leans: float
    starts_anew: float
    connective: float
    back_pointer: float
    contrast: float
    demonstrative: float
    early_pronoun: float
    pronoun_without_name: float
    wrong_referent: float
    pointed_noun: float
    untold_subject: float
    lost_subject: float
    lost_nouns: float
    stranger: float
    lost_name: float
    quoted: float
    lacks_speaker: float
    personal: float
    asks: float
    no_verb: float
    shortness: float
    no_name: float
    unlinked: float
    linked_to_skipped: float
    skipped: float


def strain(story: Story, reading: Reading) -> Strain:
    sentence, found, idf = reading.sentence, reading.mentions, story.background.idf
    quoted = sentence.starts_in_quote or sentence.text.startswith(OPENING_MARKS)
    # One sentence in ten opens an article, so a logit of -2 is undecided.
    opener = story.opener(sentence) + 2
    leans = log1p(exp(-opener))
    return Strain(
        present=1.0,
        leans=leans,
        starts_anew=leans + opener,
        connective=found.connective != "",
        back_pointer=found.back_pointer != "",
        contrast=found.contrast != "",
        demonstrative=found.demonstrative != "",
        early_pronoun=found.early_pronoun != "",
        pronoun_without_name=found.pronoun != "" and not found.names,
        wrong_referent=found.early_pronoun != "" and reading.changes_referent,
        pointed_noun=reading.is_pointed_untold,
        untold_subject=reading.is_subject_untold,
        lost_subject=found.definite_subject in reading.lost_nouns,
        lost_nouns=len(reading.lost_nouns[:3]),
        # A rare name needs an introduction; a well-known one does not.
        stranger=max(map(idf.__getitem__, reading.strangers)) if reading.strangers else 0,
        lost_name=max([idf[name.last_word] for name in reading.lost_names]) if reading.lost_names else 0,
        quoted=quoted,
        lacks_speaker=reading.lacks_speaker,
        personal=not quoted and not FIRST_PERSON.isdisjoint(sentence.words),
        asks="?" in sentence.text,
        no_verb=not found.finite_verbs,
        shortness=12 - len(sentence.words[:12]),
        no_name=not found.names,
        unlinked=1 / (1 + reading.shared_with_told),
        linked_to_skipped=log1p(reading.shared_with_skipped),
        skipped=log1p(reading.skipped),
    )
