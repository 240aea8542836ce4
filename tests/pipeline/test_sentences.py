import json
import random
from pathlib import Path

import pytest

from pipeline.parse import parse_document
from pipeline.sentences import split_sentences

CASES = list(
    map(json.loads, (Path(__file__).parents[1] / "cases/sentences.jsonl").read_text("utf-8").splitlines())
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_cases(case):
    assert [sentence.text for sentence in parse_document(case["text"]).sentences] == case["sentences"]


@pytest.mark.parametrize(
    "marked",
    [
        "Dhr. Smit en mevr. De Boer tekenden bezwaar aan. | De raad beslist in mei.",
        "Er kwamen ca. 400 mensen, bijv. Belgen en Duitsers. | Het bleef rustig.",
        "De kerk van St. Anna gaat dicht. | Dat geldt t.e.m. Pasen.",
        "Het gebouw is van Havenwerk N.V. | Die wil het slopen.",
        "Ze verkopen fietsen, steps e.d. | Klanten komen van ver.",
        "Het OM vervolgt Mo el H. | Buurtbewoners hoorden schoten.",
        "De school heet naar John F. Kennedy en staat leeg. | Sloop dreigt.",
        "Wethouder A. De Wit stapt op. | Zijn partij blijft.",
        "Veel ouderen missen vitamine D. | Huisartsen slaan alarm.",
        "Hij deed wat hij kon. | Niemand klaagde.",
        "De temperatuur zakte naar min. | Strooiwagens reden uit.",
        "Ze werd jong prof. | Twee jaar later stopte ze.",
        "ST. ANNEN – De brug is dicht. | Dat duurt een week.",
        "Het is koud. | 't Kan nog kouder.",
        "De verkoop daalt. | iPhones zijn te duur. | 300 banen verdwijnen.",
        "„Waarom nu?” | Niemand weet het.",
        "„Waarom nu?” vroeg ze. | Niemand weet het.",
        "«We stoppen ermee.» | Dat zei de eigenaar.",
        "Hij zei: ,,Het is klaar.” | ,,Echt waar”, zei zij.",
        "Het kost 1.250,50 euro (incl. btw). | (Vorig jaar was dat minder.) | Betalen kan later.",
        "Ze wonnen met 3-1. | Ajax blijft eerste.",
        "Hij twijfelde... | Toen sprong hij.",
        "Dat staat op Booking.com. | Het hotel zwijgt.",
    ],
)
def test_other_wordings(marked):
    assert split_sentences(marked.replace(" | ", " ")) == marked.split(" | ")


@pytest.mark.parametrize(
    "marked",
    [
        "De brug is van 1932.|In mei gaat ze dicht.",
        'Hij zei: "Het is klaar."|Daarna ging hij weg.',
        'Hij ging weg.|"Het is klaar", zei hij.',
        "Wat een dag!|Iedereen juichte.",
        "De weg is dicht.|'s Avonds gaat hij open.",
    ],
)
def test_missing_spaces(marked):
    assert split_sentences(marked.replace("|", "")) == marked.split("|")


def test_any_text_keeps_its_characters_in_order():
    pieces = [
        "De",
        "brug",
        "o.a.",
        "V.",
        "14.30",
        ".",
        "...",
        "?",
        "!",
        '"',
        "„",
        "”",
        "'s",
        ",,",
        "''",
        "(",
        ")",
        "-",
    ]
    generator = random.Random(1)
    for _ in range(2000):
        text = "".join(generator.choice(pieces) + generator.choice(["", " "]) for _ in range(12)).strip()
        sentences = split_sentences(text)
        assert "".join(sentences).replace(" ", "") == text.replace(" ", "")
        assert all(sentence and sentence == sentence.strip() for sentence in sentences)
