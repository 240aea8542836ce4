"""Distil the bundled tagger from spaCy's nl_core_news_md. Needs the `tagger` extra."""

import gzip
import random
import re
import time
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import conllu
import numpy as np
import orjson
import spacy
from numpy.typing import NDArray
from rich.progress import track
from spacy.attrs import IDS
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.util import fix_random_seed

from models.features.mentions import TOKEN
from models.store import BUNDLED, load_model, save_model
from models.tagger import ATTRIBUTES, DEPTH, TAGS, UNKNOWN, Tagger, attributes, plain

SENTENCE_END = re.compile(r"\n+|(?<=[a-z]{3}[.?!])\s+(?=\W?[A-Z])|(?<=[.?!][\"'”’])\s+(?=\W?[A-Z])")

# The slot of a spaCy lexeme that carries each of `ATTRIBUTES`, and the rows of its hash table.
SLOTS = {"NORM": 12_000, "PREFIX": 1_000, "SUFFIX": 3_000, "LOWER": 6_000, "SHAPE": 1_000}
WIDTH = 48
# Rarer values become UNKNOWN already in training, which teaches the tagger to handle new words.
LEAST_COUNTS = (4, 10, 10, 12, 10)
TOKENS = 1_000_000
GOLD_REPEATS = 2
EPOCHS = 4
BATCH_SENTENCES = 64


class Tagged(NamedTuple):
    words: list[str]
    tags: list[str]


def label(upos: str, finite: bool) -> str:
    return f"{upos}-FIN" if finite and upos in ("VERB", "AUX") else upos


def with_marks_as_punctuation(sentence: Tagged) -> Tagged:
    """The treebanks call some dashes symbols; the features count on them being punctuation."""
    pairs = zip(sentence.words, sentence.tags, strict=True)
    return Tagged(sentence.words, ["PUNCT" if plain(word) in ("'", '"', "-") else tag for word, tag in pairs])


def read_treebank(path: Path) -> list[Tagged]:
    """The sentences of a gzipped CoNLL-U file, with the treebank's own tokens and tags."""
    sentences = []
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file):
            tokens = [token for token in sentence if isinstance(token["id"], int)]
            tags = [label(t["upos"], (t["feats"] or {}).get("VerbForm") == "Fin") for t in tokens]
            sentences.append(Tagged([token["form"] for token in tokens], tags))
    return sentences


def read_sentences(articles: Path, tokens: int, seed: int) -> list[list[str]]:
    """Distinct sentences drawn from the articles, about `tokens` tokens in all."""
    with gzip.open(articles) as file:
        texts = [orjson.loads(line)["text"] for line in file]
    distinct = sorted({sentence for text in texts for sentence in SENTENCE_END.split(text)})
    random.Random(seed).shuffle(distinct)
    sentences = [words for sentence in distinct if (words := TOKEN.findall(plain(sentence)))]
    return sentences[: np.searchsorted(np.cumsum([len(words) for words in sentences]), tokens)]


def teach(teacher: Language, sentences: Sequence[list[str]]) -> list[Tagged]:
    docs = teacher.pipe(Doc(teacher.vocab, words=words) for words in sentences)
    return [
        Tagged([t.text for t in doc], [label(t.pos_, "VerbForm=Fin" in t.morph) for t in doc])
        for doc in track(docs, "Tagging with the teacher", total=len(sentences))
    ]


def common_values(sentences: Sequence[Tagged]) -> list[list[str]]:
    """For each attribute, the values that get an embedding. Sorted, so they hold no running text."""
    counts: list[Counter[str]] = [Counter() for _ in ATTRIBUTES]
    for word, count in Counter(word for sentence in sentences for word in sentence.words).items():
        for counter, value in zip(counts, attributes(word), strict=True):
            counter[value] += count
    return [
        [UNKNOWN, *sorted(value for value, count in counter.items() if count >= least)]
        for counter, least in zip(counts, LEAST_COUNTS, strict=True)
    ]


def new_student(values: Sequence[Sequence[str]]) -> Language:
    def getter(position: int) -> Callable[[str], str]:
        known = set(values[position])
        return lambda word: value if (value := attributes(word)[position]) in known else UNKNOWN

    student = Language(Vocab(lex_attr_getters={IDS[slot]: getter(i) for i, slot in enumerate(SLOTS)}))
    embed = {"width": WIDTH, "attrs": [*SLOTS], "rows": [*SLOTS.values()], "include_static_vectors": False}
    encode = {"width": WIDTH, "depth": DEPTH, "window_size": 1, "maxout_pieces": 2}
    tok2vec = {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {"@architectures": "spacy.MultiHashEmbed.v2", **embed},
        "encode": {"@architectures": "spacy.MaxoutWindowEncoder.v2", **encode},
    }
    model = {"@architectures": "spacy.Tagger.v2", "tok2vec": tok2vec}
    pipe: Any = student.add_pipe("tagger", config={"model": model, "label_smoothing": 0.05})
    for tag in TAGS:
        pipe.add_label(tag)
    return student


def distil(sentences: Sequence[Tagged], epochs: int, seed: int) -> tuple[Language, Tagger]:
    """Train a spaCy tagger on the sentences. Returns it with its export."""
    fix_random_seed(seed)
    values = common_values(sentences)
    student = new_student(values)
    examples = [
        Example(Doc(student.vocab, words=words), Doc(student.vocab, words=words, tags=tags))
        for words, tags in sentences
    ]
    optimizer = student.initialize(lambda: examples[:BATCH_SENTENCES])
    shuffler = random.Random(seed)
    batches = [
        batch
        for _ in range(epochs)
        for batch in minibatch(shuffler.sample(examples, len(examples)), BATCH_SENTENCES)
    ]
    for step, batch in enumerate(track(batches, "Training")):
        optimizer.learn_rate = 0.006 * (1 - step / len(batches))
        student.update(batch, sgd=optimizer, drop=0.1)
    return student, export(student, values)


def export(student: Language, values: Sequence[Sequence[str]]) -> Tagger:
    pipe: Any = student.get_pipe("tagger")

    def layers(name: str) -> list[Any]:
        return [node for node in pipe.model.walk(order="dfs_pre") if node.name == name]

    arrays: dict[str, NDArray[Any]] = {}
    for name, keys, table in zip(ATTRIBUTES, values, layers("hashembed"), strict=True):
        hashes = np.array([student.vocab.strings.add(key) for key in keys], np.uint64)
        arrays[f"{name}_keys"] = np.array(keys)
        arrays[f"{name}_table"] = table.predict(hashes).astype(np.float16)
    names = ["embed", *(f"encode{level}" for level in range(DEPTH))]
    for name, maxout, norm in zip(names, layers("maxout"), layers("layernorm"), strict=True):
        arrays[f"{name}_weights"] = maxout.get_param("W").transpose(1, 2, 0).copy()  # piece, input, output
        arrays[f"{name}_bias"] = maxout.get_param("b").T[:, None, :].copy()
        arrays[f"{name}_gain"] = norm.get_param("G")
        arrays[f"{name}_shift"] = norm.get_param("b")
    (output,) = layers("softmax")
    order = [pipe.labels.index(tag) for tag in TAGS]
    arrays["output_weights"] = output.get_param("W")[order].T.copy()
    arrays["output_bias"] = output.get_param("b")[order]
    return Tagger(arrays)


def spacy_tags(nlp: Language, sentences: Sequence[list[str]]) -> list[str]:
    docs = nlp.pipe(Doc(nlp.vocab, words=words) for words in sentences)
    return [token.pos_ or token.tag_ for doc in docs for token in doc]


def served_tags(tagger: Tagger, sentences: Sequence[list[str]]) -> list[str]:
    batches = minibatch(sentences, 256)
    return [TAGS[index] for batch in batches for tags in tagger.tag(batch) for index in tags.tolist()]


def measure(name: str, tag: Callable[[list[list[str]]], list[str]], test: Sequence[Tagged]) -> None:
    """Print UPOS accuracy, and CPU time at first sight of the words and once they are cached."""
    gold = [tag.removesuffix("-FIN") for sentence in test for tag in sentence.tags]
    times = []
    for _ in range(2):
        start = time.process_time()
        tags = tag([sentence.words for sentence in test])
        times.append((time.process_time() - start) / len(gold) * 1e6)
    accuracy = np.mean([found.removesuffix("-FIN") == true for found, true in zip(tags, gold, strict=True)])
    print(
        f"{name}: {accuracy:.2%} UPOS on {len(gold)} tokens; {times[0]:.1f} µs a token, then {times[1]:.1f}"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=ArgumentDefaultsHelpFormatter)
    parser.add_argument("articles", type=Path, help="gzipped JSON Lines with a `text` field")
    parser.add_argument("--gold", type=Path, nargs="+", required=True, help="gzipped CoNLL-U to train on too")
    parser.add_argument("--test", type=Path, required=True, help="gzipped CoNLL-U, used only to measure")
    parser.add_argument("--teacher", default="nl_core_news_md", help="a spaCy pipeline's name or folder")
    parser.add_argument(
        "--out", type=Path, default=BUNDLED, help="folder for the bundled model with this tagger"
    )
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same tagger")
    given = parser.parse_args()

    held_out = read_treebank(given.test)
    gold = [sentence for path in given.gold for sentence in read_treebank(path)]
    nlp = spacy.load(given.teacher, enable=["tok2vec", "morphologizer"])
    sentences = teach(nlp, read_sentences(given.articles, TOKENS, given.seed)) + gold * GOLD_REPEATS
    student, exported = distil([*map(with_marks_as_punctuation, sentences)], EPOCHS, given.seed)
    save_model(replace(load_model(), tagger=exported), given.out)
    served = load_model(given.out).tagger
    measure("Teacher", lambda words: spacy_tags(nlp, words), held_out)
    measure("Student in spaCy", lambda words: spacy_tags(student, words), held_out)
    measure("Student as served", lambda words: served_tags(served, words), held_out)


if __name__ == "__main__":
    main()
