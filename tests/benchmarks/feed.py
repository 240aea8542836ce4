"""A file of articles as Kafka messages."""

from itertools import cycle, islice

from worker.messages import Article, encode_article
from worker.readers import read_articles
from worker.settings import ArticleSettings


def messages(path, count):
    """The first `count` articles, starting over if the file has fewer."""
    articles = (article for _, article in read_articles([path], ArticleSettings()))
    values = list(
        islice(cycle(encode_article(each) for each in articles if isinstance(each, Article)), count)
    )
    if not values:
        raise SystemExit(f"{path} has no articles")
    return values
