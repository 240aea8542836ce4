"""How time and memory grow: with an article's length, with a file's size, and on the worst input.

python -m tests.benchmarks.scaling FILE
"""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from itertools import islice
from pathlib import Path
from time import perf_counter, process_time

from threadpoolctl import threadpool_limits

from worker.messages import Article, encode_article
from worker.processor import Processor
from worker.readers import read_articles
from worker.settings import PipelineSettings

LIMIT = PipelineSettings().max_text_characters
OPENING = "De brug over het kanaal gaat in maart dicht voor een renovatie. "
WORST = {
    "one endless word": "a" * LIMIT,
    "one endless sentence": "De brug " * LIMIT,
    "40,000 tiny sentences": "Ja. " * 40_000,
    "all sentences differ": "".join(f"Nu {number}. " for number in range(40_000)),
    "500 dense sentences": "".join(
        f"De {' '.join(f'w{(row * 30 + step) % 15_000}' for step in range(60))}. " for row in range(500)
    ),
    "only dots": "." * LIMIT,
    "initials": "A. " * LIMIT,
    "a run of numbers": OPENING + "104 233. " * LIMIT,
    "quote marks": "\"'„ " * LIMIT,
    "tiny paragraphs": "A\n" * LIMIT,
    "notices": "Lees hier uw cookie. " * LIMIT,
    "misread UTF-8": "Ã©\n" * LIMIT,
    "deeply nested tags": "<div>" * LIMIT,
    "nested up to the limit": "<b>" * 490 + "<p>Ja.</i>" * LIMIT,
    "unclosed tags": "<p>" + "<a " * LIMIT,
}


def cpu_seconds(processor, articles):
    start = process_time()
    for article in articles:
        processor.process([article])
    return process_time() - start


def by_length(processor, articles):
    for pieces in (1, 10):
        groups = [articles[start : start + 10 * pieces] for start in range(0, 100 * pieces, 10 * pieces)]
        short = [
            joined(group[start : start + pieces])
            for group in groups
            for start in range(0, len(group), pieces)
        ]
        long = list(map(joined, groups))
        cpu_seconds(processor, short)
        ratio = cpu_seconds(processor, long) / (cpu_seconds(processor, short) / 10)
        print(f"{10 * pieces} articles joined cost {ratio:.1f} times as much as {pieces}")


def joined(articles):
    return Article("joined", "\n\n".join(article.text for article in articles), articles[0].title)


def worst_input(processor):
    for name, text in WORST.items():
        article = Article(name, text[:LIMIT], text[:LIMIT])
        seconds = cpu_seconds(processor, [article])
        tracemalloc.start()
        [outcome] = processor.process([article])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        status = repr(outcome) if isinstance(outcome, Exception) else outcome["status"]
        print(f"{name:24} {seconds:5.2f} s {peak / 1e6:4.0f} MB  {status}")


def command(*arguments):
    """Seconds and peak megabytes of one run of kortom."""
    start = perf_counter()
    process = subprocess.Popen(
        [Path(sys.executable).with_name("kortom"), *arguments], stdout=subprocess.DEVNULL
    )
    usage = os.wait4(process.pid, 0)[2]
    return perf_counter() - start, usage.ru_maxrss / 1000


def by_file_size(articles):
    with tempfile.TemporaryDirectory() as scratch:
        for copies in (1, 10):
            path = Path(scratch, "articles.jsonl")
            with path.open("wb") as file:
                file.writelines(encode_article(article) + b"\n" for article in articles * copies)
            print(f"summarize on {len(articles) * copies} articles: {command('summarize', path)[1]:.0f} MB")


def main(path):
    read = (article for _, article in read_articles([path], PipelineSettings()))
    articles = list(islice((each for each in read if isinstance(each, Article)), 2000))
    print(f"kortom --help: {min(command('--help')[0] for _ in range(5)):.2f} s")
    by_file_size(articles)
    processor = Processor(PipelineSettings())
    with threadpool_limits(1):
        ordinary = [article for article in articles if len(article.text) < 4000]
        if len(ordinary) >= 1000:
            by_length(processor, ordinary)
        worst_input(processor)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
