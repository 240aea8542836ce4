import json

import pytest

from pipeline.fingerprint import fingerprint
from pipeline.parse import parse_document
from worker.samples import SAMPLES

TEXTS = [json.loads(line)["text"] for line in SAMPLES.read_text("utf-8").splitlines()]


def code(text, title=None):
    return fingerprint(parse_document(text, title))


@pytest.mark.parametrize(
    "copy",
    [
        lambda text: "DEN HAAG (ANP) - " + text,
        lambda text: "Door onze redactie\n\n" + text + "\n\nLees ook: Meer nieuws uit de regio",
        lambda text: "<p>" + text.replace("\n\n", "</p><p>") + "</p>",
        lambda text: text.replace("\n\n", " "),
    ],
)
def test_copies_share_a_fingerprint(copy):
    assert code(copy(TEXTS[0]), "Een andere kop") == code(TEXTS[0])


def test_different_articles_do_not():
    assert len(set(map(code, TEXTS))) == len(TEXTS)
