"""The model card's figures, on the test articles, with 95% intervals.

python -m tests.benchmarks.quality CORPUS [--model DIR] [--source NAME]
"""

import argparse
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np

from labels.expand import HERE, expand, read_articles, read_rows
from models.evaluation.statistics import agreement, auc, bootstrap, calibration_error, share
from models.labelled import FAULTS, parse_labelled
from worker.messages import Article
from worker.processor import Processor
from worker.settings import PipelineSettings

PAPER_THRESHOLD = 0.5


def show(name, estimate, style=".1%"):
    print(f"  {name:34} {estimate.value:{style}} ({estimate.low:{style}} to {estimate.high:{style}})")


def article_of(row):
    return Article(row.id, row.text, row.title)


def report_method(method, model, rows):
    """Gives each article's labelled summary, or None where the method writes none."""
    articles = {row.id: article_of(row) for row in rows}
    results = Processor(PipelineSettings(method=method, model=model)).process(list(articles.values()))
    labelled = {(row.id, " ".join(row.summary)): row for row in rows}
    known = [each for each in results if each["summary"] is None or (each["id"], each["summary"]) in labelled]
    print(f"{method}: {len(known)} articles; {len(results) - len(known)} more have a summary without labels")
    chosen = {each["id"]: labelled.get((each["id"], each["summary"])) for each in known}
    good = np.array([bool(row and row.good) for row in chosen.values()])
    accepted = np.array([each["status"] == "accepted" for each in known])
    words = np.array([len((each["summary"] or "").split()) for each in known])
    scores = np.array([each["score"] or 0 for each in known])
    show("good before the gate", share(good))
    show("accepted", share(accepted))
    show("good among the accepted", share(good[accepted]))
    show("words in an accepted summary", bootstrap(np.mean, words[accepted]), ".1f")
    show("AUC", bootstrap(auc, good, scores), ".3f")
    show("calibration error", bootstrap(calibration_error, good, scores), ".3f")
    return chosen


def report_against_lead(auto, lead, says_more):
    pairs = [(auto[key], lead[key]) for key in auto if auto[key] and lead.get(key)]
    print(f"auto against lead: {len(pairs)} articles")
    show("gain in good summaries", bootstrap(np.mean, [ours.good - theirs.good for ours, theirs in pairs]))
    both = [(ours, theirs) for ours, theirs in pairs if ours.good and theirs.good]
    votes = [says_more[ours] for ours, theirs in both if ours != theirs and ours in says_more]
    print(f"  both good in {len(both)}, of which {len(votes)} differ and are ranked")
    if votes:
        print("  votes on which says more:", dict(Counter(vote for each in votes for vote in each)))
        show("auto wins the majority", share([2 * each.count("auto") > len(each) for each in votes]))
        show("lead wins the majority", share([2 * each.count("lead") > len(each) for each in votes]))


def report_gate(model, rows):
    results = Processor(PipelineSettings(model=model)).score([(article_of(row), row.summary) for row in rows])
    good, articles = [row.good for row in rows], [row.id for row in rows]
    scores = np.array([each["score"] or 0 for each in results])
    figures = agreement(good, scores >= PAPER_THRESHOLD, articles)
    print(f"the gate at {PAPER_THRESHOLD} on {len(rows)} summaries of uncleaned text")
    show("good", figures["good_share"])
    show("AUC", bootstrap(auc, good, scores, articles=articles), ".3f")
    show("kappa", figures["kappa"], ".3f")
    show("accuracy", figures["accuracy"])
    show("bad summaries caught", figures["bad_recall"])
    for fault in FAULTS:
        has_fault = [row.fault_share(fault) > 0.5 for row in rows]
        reasons = [each["reasons"][fault] if each["reasons"] else 1 for each in results]
        show(f"AUC of {fault}", bootstrap(auc, has_fault, reasons, articles=articles), ".3f")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="folder with articles.jsonl.gz")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--source", help="only this outlet's articles")
    arguments = parser.parse_args()
    articles = read_articles(arguments.corpus)
    labels = [
        label
        for label in read_rows(HERE / "test.jsonl.gz")
        if arguments.source in (None, articles[label["id"]]["source"])
    ]
    rows = [parse_labelled(expand(label, articles)) for label in labels]
    by_row = dict(zip(rows, labels, strict=True))

    agree = [bool(one) == bool(other) for row in rows for one, other in combinations(row.votes, 2)]
    print(f"{len(rows)} summaries; two votes agree on good or bad in {np.mean(agree):.1%} of pairs")
    chosen = {method: report_method(method, arguments.model, rows) for method in ("auto", "lead", "textrank")}
    says_more = {row: label["says_more"] for row, label in by_row.items() if "says_more" in label}
    report_against_lead(chosen["auto"], chosen["lead"], says_more)
    mix = [row for row in rows if any(name.startswith("uncleaned") for name in by_row[row]["methods"])]
    report_gate(arguments.model, mix)


if __name__ == "__main__":
    main()
