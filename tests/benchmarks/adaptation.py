"""Does `kortom train` learn a stricter standard from 300 labels?

    python -m tests.benchmarks.adaptation LABELLED.jsonl...

Give it labelled summaries of articles that the bundled model never saw. The standard is that of a desk
that writes news alerts: good by the votes, at most 50 words, and no direct quote.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.labelled_samples import write_rows
from worker.readers.labelled import read_labelled
from worker.settings import ArticleSettings

LABELS = 300
MOST_WORDS = 50
QUOTE = re.compile(r'["“”„]|,,')
FIGURES = ("auc", "kappa", "accuracy", "good_precision", "good_recall", "acceptance_rate")


def stricter(row):
    summary = " ".join(row.summary)
    is_good = row.good and len(summary.split()) <= MOST_WORDS and not QUOTE.search(summary)
    fields = {name: getattr(row, name) for name in ("id", "title", "text", "summary")}
    return fields | {"label": "good" if is_good else "bad"}


def split(rows):
    """300 rows to train on, and all rows of the other articles."""
    articles = sorted({row["id"] for row in rows})
    random.Random(0).shuffle(articles)
    place = {article: number for number, article in enumerate(articles)}
    seen = sorted(rows, key=lambda row: place[row["id"]])[:LABELS]
    return seen, [row for row in rows if place[row["id"]] > place[seen[-1]["id"]]]


def kortom(*arguments):
    command = [sys.executable, "-m", "worker", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main(paths):
    seen, unseen = split([stricter(row) for _, (_, row) in read_labelled(paths, ArticleSettings())])
    with tempfile.TemporaryDirectory() as scratch:
        model, test = Path(scratch, "model"), write_rows(Path(scratch, "test.jsonl"), unseen)
        start = time.perf_counter()
        print(kortom("train", write_rows(Path(scratch, "train.jsonl"), seen), "--out", model))
        print(f"Trained in {time.perf_counter() - start:.0f} s")
        runs = {
            "bundled": [],
            "adapted": ["--model", model],
            "adapted, at 0.5": ["--model", model, "--threshold", 0.5],
        }
        for name, options in runs.items():
            result = json.loads(kortom("evaluate", test, "--json", *options))
            print(f"\n{name}: at {result['threshold']}, {result['n']} rows, {result['articles']} articles")
            for figure in ("good_share", *FIGURES):
                if result[figure] is not None:
                    print(
                        "  {:16} {:.3f} ({:.3f} to {:.3f})".format(
                            figure, result[figure], *result["intervals"][figure]
                        )
                    )


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
