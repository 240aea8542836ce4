"""Read labelled summaries from files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from models.labelled import Labelled, parse_labelled
from worker.messages import Article, InvalidArticle, article_from, by_plain_name
from worker.readers.files import read_as
from worker.readers.rows import Fields
from worker.settings import ArticleSettings


def read_labelled(
    paths: Iterable[Path], settings: ArticleSettings
) -> Iterator[tuple[str, tuple[Article, Labelled] | InvalidArticle]]:
    """Each row's place with its article and labelled summary, or with the reason why it is none."""
    return read_as(labelled_from, paths, settings)


def labelled_from(row: Fields, settings: ArticleSettings) -> tuple[Article, Labelled]:
    article = article_from(row, settings)
    try:
        return article, parse_labelled(by_plain_name(row) | vars(article))
    except ValueError as error:
        raise InvalidArticle(str(error)) from None
