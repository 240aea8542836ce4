"""Labelled summaries of the sample articles, for tests of training and evaluation."""

import json
from functools import cache

from pipeline.parse import parse_document
from worker.samples import SAMPLES


@cache
def articles():
    return [json.loads(line) for line in SAMPLES.read_text(encoding="utf-8").splitlines()]


@cache
def labelled_rows():
    """Six summaries an article. By a house rule that no model starts with, only an opening of two is good."""
    rows = []
    for article in articles():
        kept = [sentence.text for sentence in parse_document(article["text"], article["title"]).kept]
        if len(kept) < 10:
            continue
        votes_by_choice = {
            (0, 1): [[], [], []],
            (0, 2): [[], [], ["coherence"]],
            (0, 1, 2, 3): [["readability"]],
            (0, 1, 2, 3, 4): [["readability"], ["readability"], []],
            (4, 7, 9): [["coherence", "information"]],
            (6, 8): [["information"], ["coherence"]],
        }
        for choice, votes in votes_by_choice.items():
            rows.append(article | {"summary": [kept[index] for index in choice], "votes": votes})
    return rows


def is_good(row):
    return 2 * row["votes"].count([]) > len(row["votes"])


def write_rows(path, rows):
    """A row that is a string is written as it is."""
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return str(path)
