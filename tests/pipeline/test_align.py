import pytest

from pipeline.align import align
from pipeline.parse import parse_document

DOCUMENT = parse_document(
    "De school in Kraaiveen gaat dicht. Er zijn te weinig leerlingen.\n\nOuders boos\n\n"
    "De ouders stappen naar de rechter. Die beslist in juni."
)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["De school in Kraaiveen gaat dicht. Die beslist in juni."], [(0, None), (4, None)]),
        (["De  school in Kraaiveen gaat\ndicht."], [(0, None)]),
        (["De school in Kraaiveen moet dicht."], [(0, None)]),
        (["Ouders boos"], [(2, "heading")]),
        (["Ouders boos De ouders stappen naar de rechter."], [(3, "heading run into a sentence")]),
        (["De ouders stappen naar"], [(3, "unfinished sentence")]),
        (["Die beslist in juni.", "Die beslist in juni."], [(4, None), (4, "repeated sentence")]),
        (["Die beslist in <b>juni</b>."], [(4, "markup or garbled characters")]),
        (["De school in Kraaiveen gaat open."], [(-1, None)]),
        (["De school in Kraaiveen gaat niet dicht."], [(-1, None)]),
        (["Morgen schijnt overal volop zon."], [(-1, None)]),
    ],
)
def test_given_sentences_get_their_place_and_faults(given, expected):
    assert [(sentence.index, sentence.dropped) for sentence in align(DOCUMENT, given).sentences] == expected
