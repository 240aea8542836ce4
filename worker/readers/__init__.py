"""Read articles from files, one row at a time. A bad row never stops the rest."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from worker.messages import Article, InvalidArticle, article_from
from worker.readers.files import read_rows
from worker.settings import ArticleSettings


def read_articles(
    paths: Iterable[Path], settings: ArticleSettings
) -> Iterator[tuple[str, Article | InvalidArticle]]:
    """Each row's place ("feed.jsonl:12") with its article, or with the reason why it is none."""
    for place, row in read_rows(paths, settings):
        try:
            yield place, row if isinstance(row, InvalidArticle) else article_from(row, None, settings)
        except InvalidArticle as error:
            yield place, error
