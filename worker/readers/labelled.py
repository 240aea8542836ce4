"""Read labelled summaries from files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from models.labelled import Labelled, parse_labelled
from worker.messages import Article, InvalidArticle, article_from
from worker.readers.files import read_rows
from worker.settings import ArticleSettings


def read_labelled(
    paths: Iterable[Path], settings: ArticleSettings
) -> Iterator[tuple[str, tuple[Article, Labelled] | InvalidArticle]]:
    """Each row's place with its article and labelled summary, or with the reason why it is none."""
    for place, row in read_rows(paths, settings):
        if isinstance(row, InvalidArticle):
            yield place, row
            continue
        try:
            article = article_from(row, None, settings)
            yield place, (article, parse_labelled(row | vars(article)))
        except ValueError as error:
            yield place, InvalidArticle(str(error))
