"""What the readers of all formats have in common."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from worker.messages import InvalidArticle, over_nesting_limit, parse_object
from worker.settings import ArticleSettings

Fields = dict[str, Any]


@dataclass(frozen=True)
class Row:
    line: int
    content: Fields | InvalidArticle
    # Its number in an array, where many can share a line.
    item: int | None = None


def parse_json(text: str, settings: ArticleSettings) -> Fields | InvalidArticle:
    try:
        # Bytes that were not text come back here, for the check that a Kafka message gets.
        return parse_object(text.encode(errors="surrogateescape"), settings)
    except InvalidArticle as error:
        return error


def as_message(value: object, settings: ArticleSettings) -> Fields | InvalidArticle:
    """Hold `value` to the same limits as a message on Kafka."""
    try:
        return parse_json(
            json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=float), settings
        )
    except RecursionError:
        return over_nesting_limit(settings)


def raw_limit(settings: ArticleSettings) -> int:
    """The most characters held for one row: pages and feeds wrap their text in much markup."""
    return 10 * settings.max_message_bytes


def bounded_lines(text: TextIO, limit: int) -> Iterator[str]:
    """The lines of `text`. One over `limit` is cut just past it, so that it cannot fill the memory."""
    while line := text.readline(limit + 1):
        yield line
        while line and not line.endswith("\n"):
            line = text.readline(limit)
