"""RSS and Atom. feedparser reads only whole documents, so it gets each item as a feed of its own."""

import html
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, TextIO

import feedparser

from worker.messages import InvalidArticle, over_size_limit
from worker.readers.rows import Fields, Row, as_message, raw_limit
from worker.settings import ArticleSettings

FEED_ROOT = re.compile(r"<(rss|feed|rdf:RDF)[\s>]")
# Literal sections are matched too, so that tags inside them are passed over.
_ITEM_TAG = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(?P<end>/?)(?:item|entry)[\s>]", re.DOTALL
)
_CLOSING_TAGS = {"rss": "</channel></rss>", "feed": "</feed>", "rdf:RDF": "</rdf:RDF>"}


def read_feed(text: TextIO, head: str, settings: ArticleSettings) -> Iterator[Row]:
    parts = _split_before_items(text, raw_limit(settings))
    opening = next(parts)
    root = FEED_ROOT.search(opening)
    if root is None:
        yield Row(1, InvalidArticle("XML, but neither RSS nor Atom"))
        return
    line = 1 + opening.count("\n")
    for part in parts:
        end = next((tag.end() for tag in _ITEM_TAG.finditer(part) if tag["end"]), None)
        if len(part) > raw_limit(settings):
            yield Row(line, InvalidArticle(f"{over_size_limit(settings)}; the rest of the file is not read"))
            return
        if end is None:
            yield Row(line, InvalidArticle("the item has no closing tag; is the file complete?"))
        else:
            # Starting at the root leaves out entity declarations, and an encoding that no longer holds.
            feed = opening[root.start() :] + part[:end] + _CLOSING_TAGS[root[1]]
            yield Row(line, _read_item(feed, settings))
        line += part.count("\n")


def _split_before_items(text: TextIO, limit: int) -> Iterator[str]:
    """What precedes the first item, then each item up to the next. Ends early at a part over `limit`."""
    rest = ""
    while len(rest) <= limit and (chunk := text.read(max(1 << 16, len(rest)))):
        rest += chunk
        start = 0
        for tag in _ITEM_TAG.finditer(rest, 1):
            if tag["end"] == "":
                yield rest[start : tag.start()]
                start = tag.start()
        rest = rest[start:]
    yield rest


def _read_item(feed: str, settings: ArticleSettings) -> Fields | InvalidArticle:
    try:
        # A stream, since feedparser would fetch a string that looks like an address.
        parsed = feedparser.parse(io.BytesIO(feed.encode()), sanitize_html=False, resolve_relative_uris=False)
    except UnicodeEncodeError:
        return InvalidArticle("not UTF-8, unlike the start of the file")
    except (ValueError, OverflowError) as error:
        return InvalidArticle(f"the item is damaged: {error}")
    if not parsed.entries:
        return InvalidArticle("the item is damaged")
    entry = parsed.entries[0]
    bodies = [body.value for body in entry.get("content", [])] + [entry.get("summary")]
    fields = {
        "id": entry.get("id"),
        "title": _title(entry),
        "text": max(filter(None, bodies), key=len, default=""),
        "source": _title(entry.get("source", {})) or _title(parsed.feed),
        "url": entry.get("link"),
        "published": _date(dict(entry)),
    }
    if not fields["text"]:
        return InvalidArticle("no text: the item has neither content nor a description")
    return as_message(fields, settings)


def _title(element: Any) -> str:
    """Titles may hold markup, which is no part of a result's title."""
    return html.unescape(re.sub(r"</?[a-z][^<>]*>", "", element.get("title") or ""))


def _date(entry: dict[str, Any]) -> str | None:
    """feedparser's own dates are guesses: it takes CET for UTC, and 01-03-2026 for a day in 2001."""
    written: str | None = entry.get("published") or entry.get("updated")
    with suppress(ValueError, OverflowError):
        if written and (moment := parsedate_to_datetime(written)).tzinfo:
            return moment.isoformat()
    return written
