from pathlib import Path

import pytest

import models.tagger
from models.tagger import TAGS, Tagger

BUNDLED = Path(models.tagger.__file__).parent / "bundled" / "tagger.npz"
SENTENCES = [
    sentence.split()
    for sentence in (
        "De gemeente heeft de brug gesloten .",
        "Hij fietst morgen naar Zwolle .",
        "Brand",
        "",
        "Volgens de kwarkfluisteraar kost dat 3,5 miljoen euro",
    )
]


@pytest.fixture
def tagger():
    return Tagger.load(BUNDLED)


def names(tagger, sentences):
    return [[TAGS[index] for index in tags] for tags in tagger.tag(sentences)]


def test_tags_plain_dutch_with_finite_verbs_apart(tagger):
    assert names(tagger, SENTENCES[:2]) == [
        ["DET", "NOUN", "AUX-FIN", "DET", "NOUN", "VERB", "PUNCT"],
        ["PRON", "VERB-FIN", "ADV", "ADP", "PROPN", "PUNCT"],
    ]


@pytest.mark.parametrize("mark", "\"'“”„‟«»‘’‚‛‹›`´″′-‐‑‒–—―−")
def test_every_quote_mark_and_dash_is_punctuation(tagger, mark):
    words = [mark, "Dat", "kan", mark, "zegt", "de", mark, "expert", mark, "om", "3", mark, "4", "uur", mark]
    (tags,) = names(tagger, [words])
    assert {tag for word, tag in zip(words, tags, strict=True) if word == mark} == {"PUNCT"}


def test_tags_do_not_depend_on_where_a_chunk_ends(tagger):
    assert names(tagger, SENTENCES * 200) == names(tagger, SENTENCES) * 200


def test_a_batch_equals_its_sentences_alone(tagger):
    alone = [names(Tagger.load(BUNDLED), [sentence])[0] for sentence in SENTENCES]
    assert names(tagger, SENTENCES) == alone
    assert names(tagger, SENTENCES[::-1]) == alone[::-1]
    assert [len(tags) for tags in alone] == [len(sentence) for sentence in SENTENCES]


def test_no_sentences_give_no_tags(tagger):
    assert tagger.tag([]) == []


def test_the_word_cache_is_bounded_and_changes_nothing(tagger, monkeypatch):
    expected = names(tagger, SENTENCES)
    monkeypatch.setattr(models.tagger, "CACHED_WORDS", 5)
    for number in range(50):
        tagger.tag([[f"{number}{'a' * 10_000}"]])
    assert sum(len(word or "") for word in tagger._vectors) < 500
    assert names(tagger, SENTENCES) == expected


def test_save_and_load_change_nothing(tagger, tmp_path):
    tagger.save(tmp_path / "tagger.npz")
    assert names(Tagger.load(tmp_path / "tagger.npz"), SENTENCES) == names(tagger, SENTENCES)
