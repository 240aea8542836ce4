"""Articles in, results out. The agent, the file commands and the benchmarks all come through here."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import TypeVar

from models.selection import Judge, Verdict
from models.store import load_model
from pipeline.align import align
from pipeline.candidates import Options, propose
from pipeline.document import Document, LimitError
from pipeline.parse import clean_document, rank_document
from worker import results
from worker.messages import Article, InvalidArticle
from worker.results import Result
from worker.settings import PipelineSettings

Item = TypeVar("Item")


class PipelineFailure(Exception):
    """An article made the pipeline raise: our fault, not the feed's."""


Outcome = Result | InvalidArticle | PipelineFailure


class Processor:
    """`observe` is told each stage's mean seconds per article, once a batch."""

    def __init__(
        self, settings: PipelineSettings, observe: Callable[[str, float], None] | None = None
    ) -> None:
        self._settings = settings
        self._observe = observe
        self._model = load_model(settings.model)
        self._options = Options(
            settings.method,
            settings.ratio,
            settings.min_sentences,
            settings.max_sentences,
            settings.max_characters,
        )
        # A batch makes thousands of short-lived objects and no cycles; at the default of 700 the
        # collector would spend a fifteenth of the time looking for them.
        gc.set_threshold(50_000)
        self.model_version = self._model.version
        self.threshold = self._model.threshold if settings.threshold is None else settings.threshold

    def process(self, articles: Sequence[Article], explain: bool = False) -> list[Outcome]:
        """One outcome for each article, in order."""
        return _isolating(lambda batch: self._summarise(batch, explain), articles)

    def score(self, rows: Sequence[tuple[Article, Sequence[str]]]) -> list[Outcome]:
        """Judges given summaries: one outcome for each row, in order."""
        return _isolating(self._score, rows)

    def _summarise(self, articles: Sequence[Article], explain: bool) -> list[Result]:
        judge = Judge(self._model)
        with self._timed("clean", len(articles)):
            documents = list(map(self._clean, articles))
        with self._timed("rank", len(articles)):
            documents = list(map(rank_document, documents))
        with self._timed("judge", len(articles)):
            verdicts = judge.pick(
                [propose(each, self._options) if each.is_dutch else iter(()) for each in documents]
            )
        with self._timed("report", len(articles)):
            batch = [
                self._result(*parts, judge, self._options.method)
                for parts in zip(articles, documents, verdicts, strict=True)
            ]
        if explain:
            for result, document in zip(batch, documents, strict=True):
                result["article"] = results.explained(document)
        return batch

    def _score(self, rows: Sequence[tuple[Article, Sequence[str]]]) -> list[Result]:
        judge = Judge(self._model)
        summaries = [align(rank_document(self._clean(article)), sentences) for article, sentences in rows]
        usable = {
            row: each for row, each in enumerate(summaries) if each.sentences and each.document.is_dutch
        }
        verdicts = dict(zip(usable, judge.judge(list(usable.values())), strict=True))
        return [
            self._result(article, summaries[row].document, verdicts.get(row), judge, "given")
            for row, (article, _) in enumerate(rows)
        ]

    def _clean(self, article: Article) -> Document:
        settings = self._settings
        return clean_document(
            article.text, article.title, settings.max_ranked_sentences, settings.max_tag_nesting
        )

    def _result(
        self, article: Article, document: Document, verdict: Verdict | None, judge: Judge, method: str
    ) -> Result:
        result = results.unjudged_result(article, document, self.threshold, method, self.model_version)
        if verdict:
            results.add_verdict(result, verdict)
            if result["status"] == "rejected":
                result["evidence"] = results.evidence_items(judge.evidence(verdict))
        return result

    @contextmanager
    def _timed(self, stage: str, articles: int) -> Iterator[None]:
        start = perf_counter()
        yield
        if self._observe:
            self._observe(stage, (perf_counter() - start) / articles)


def _isolating(run: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Outcome]:
    """Runs a batch; if it raises, halves it until the items at fault stand alone."""
    try:
        return list(run(items)) if items else []
    except Exception as error:
        if len(items) == 1:
            return [_failure(error)]
    middle = len(items) // 2
    return _isolating(run, items[:middle]) + _isolating(run, items[middle:])


def _failure(error: Exception) -> InvalidArticle | PipelineFailure:
    if isinstance(error, LimitError):
        return InvalidArticle(str(error))
    failure = PipelineFailure(f"the pipeline raised {type(error).__name__}: {error}")
    failure.__cause__ = error
    return failure
