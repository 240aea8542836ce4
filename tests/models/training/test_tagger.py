import gzip
import random

import pytest

pytest.importorskip("spacy", reason="needs the tagger extra")

from models.tagger import TAGS
from models.training.tagger import Tagged, distil, read_treebank, served_tags, spacy_tags

WORDS = ["de", "brug", "is", "dicht", "Zwolle", "werken", "3,5", "“", ".", "gesloten"]


def random_sentences(count, seed):
    # Random tags leave the tagger unsure, so that any slip in the export changes its answers.
    draw = random.Random(seed)
    lengths = [draw.randint(1, 12) for _ in range(count)]
    return [Tagged(draw.choices(WORDS, k=length), draw.choices(TAGS, k=length)) for length in lengths]


def test_served_tags_agree_with_spacy():
    student, exported = distil(random_sentences(200, seed=0), epochs=2, seed=0)
    sentences = [[*sentence.words, "ongezien"] for sentence in random_sentences(100, seed=1)]
    expected, served = spacy_tags(student, sentences), served_tags(exported, sentences)
    assert len(set(expected)) > 5
    # The tables are stored as 16-bit floats, which can tip a near tie.
    assert sum(ours == theirs for ours, theirs in zip(served, expected, strict=True)) >= 0.99 * len(expected)


def test_a_treebank_gives_finite_verbs_apart_and_no_empty_nodes(tmp_path):
    rows = [
        "1 Zij zij PRON _ _ 2 nsubj _ _",
        "2 wil willen AUX _ VerbForm=Fin 0 root _ _",
        "2.1 wil willen AUX _ VerbForm=Fin _ _ _ _",
        "3 werken werken VERB _ VerbForm=Inf 2 xcomp _ _",
    ]
    path = tmp_path / "dev.conllu.gz"
    path.write_bytes(gzip.compress("\n".join(rows).replace(" ", "\t").encode()))
    assert read_treebank(path) == [Tagged(["Zij", "wil", "werken"], ["PRON", "AUX-FIN", "VERB"])]
