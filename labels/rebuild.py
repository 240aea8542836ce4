"""Rebuilds the bundled model with `kortom train`, from the corpus and the labels in this folder.

python -m labels.rebuild CORPUS
python -m labels.rebuild CORPUS --without-source "De Telegraaf" --out DIR
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from labels.expand import HERE, Row, expand, read_articles, read_rows
from models.store import BUNDLED, load_model, save_model
from models.training.background import fit_background
from pipeline.parse import clean_document

# Chosen in cross-validation on what `auto` picks. `kortom train` would set it for the labels as a whole,
# most of which are hard cases.
THRESHOLD = 0.85
# Not every feed has titles, so one article in this many is also shown without its own.
UNTITLED_EVERY = 12


def training_rows(corpus: Path, articles: dict[str, Row]) -> list[Row]:
    rows = [
        *read_rows(corpus / "labelled.jsonl.gz"),
        *(expand(label, articles) for label in read_rows(HERE / "train.jsonl.gz")),
        *read_rows(HERE / "invented.jsonl.gz"),
    ]
    untitled = [{**row, "title": None} for row in rows if crc32(row["id"].encode()) % UNTITLED_EVERY == 0]
    return sorted(rows + untitled, key=lambda row: row["id"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="folder with articles.jsonl.gz and labelled.jsonl.gz")
    parser.add_argument("--out", type=Path, default=BUNDLED)
    parser.add_argument("--without-source", default="", help="leave this outlet out of all training")
    arguments = parser.parse_args()
    if arguments.without_source and arguments.out == BUNDLED:
        parser.error("--without-source needs --out, or it would replace the bundled model")

    articles = read_articles(arguments.corpus)
    unseen = {label["id"] for label in read_rows(HERE / "test.jsonl.gz")}
    unseen.update(key for key, article in articles.items() if article["source"] == arguments.without_source)
    documents = [
        clean_document(row["text"], row["title"]) for key, row in articles.items() if key not in unseen
    ]
    rows = [row for row in training_rows(arguments.corpus, articles) if row["id"] not in unseen]

    with tempfile.TemporaryDirectory() as scratch:
        start, trained, labelled = (Path(scratch, name) for name in ("start", "trained", "labelled.jsonl"))
        save_model(replace(load_model(), background=fit_background(documents)), start)
        labelled.write_text("".join(json.dumps(row) + "\n" for row in rows))
        train: list[str | Path] = [
            sys.executable,
            "-m",
            "worker",
            "train",
            labelled,
            "--from-scratch",
            "--model",
            start,
        ]
        subprocess.run([*train, "--out", trained], check=True)
        model = save_model(replace(load_model(trained), threshold=THRESHOLD), arguments.out)
    print(f"Saved model {model.version}, with threshold {THRESHOLD}, in {arguments.out}")


if __name__ == "__main__":
    main()
