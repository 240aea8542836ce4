"""How much of the title and the main terms a summary holds, and how often it repeats itself."""

from collections.abc import Sequence
from itertools import chain

from models.features.references import Reading
from models.features.story import Story

OPENING_SENTENCES = 6


def coverage(story: Story, readings: Sequence[Reading]) -> dict[str, float]:
    document = story.document
    sentences = [reading.sentence for reading in readings]
    terms = dict.fromkeys(chain.from_iterable([sentence.terms for sentence in sentences]))
    hits = list(map(story.title_hits, sentences))
    told = set().union(*hits)
    title = story.title_share(told)
    elsewhere = set().union(*map(story.title_hits, document.kept[:OPENING_SENTENCES])) - told
    ranks = [document.ranks.get(sentence.index, 0.0) * len(document.kept) for sentence in sentences]
    main = list(map(story.repeated.__getitem__, story.main_terms))
    main_told = [weight for term, weight in zip(story.main_terms, main, strict=True) if term in terms]
    echoed = len(story.repeated.keys() & terms.keys())
    lead = document.kept[0].terms if document.kept else ()
    shared = [reading.shared_with_told for reading in readings]
    return {
        "title": title,
        "title_of_reach": title / (story.title_reach or 1.0),
        "title_missed": story.title_reach - title,
        "title_exact": len(story.title_weights.keys() & terms.keys()) / (len(story.title_weights) or 1),
        "title_in_first": story.title_share(hits[0]),
        "title_in_best": len(max(hits, key=len)) / (len(story.title_weights) or 1),
        "title_left_in_opening": story.title_share(elsewhere),
        "main_terms": sum(main_told) / (sum(main) or 1.0),
        "top_term": bool(main) and story.main_terms[0] in terms,
        "main_in_first": len(set(story.main_terms).intersection(sentences[0].terms)),
        "echoed_terms": echoed / (len(terms) or 1),
        "repeated_terms_told": echoed / (len(story.repeated) or 1),
        "lead_terms": len(terms.keys() & lead) / (len(lead) or 1),
        "first_rank": ranks[0],
        "best_rank": max(ranks),
        "mean_rank": sum(ranks) / len(ranks),
        "least_rank": min(ranks),
        "rarity": sum(map(story.background.idf.__getitem__, terms)) / (len(terms) or 1),
        "redundancy": max([each.shared_with_told / (len(each.sentence.terms) + 2) for each in readings]),
        "cohesion": (len(shared) - shared.count(0)) / (len(shared) - 1 or 1),
    }
