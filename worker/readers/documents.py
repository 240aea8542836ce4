"""Files that are one article each: plain text and saved pages."""

import html
import re
from collections.abc import Iterator
from typing import Any, TextIO

import lxml.html

from worker.messages import InvalidArticle, over_size_limit
from worker.readers.rows import Fields, Row, as_message, raw_limit
from worker.settings import ArticleSettings

# Extraction takes about a second for this many.
MAX_PAGE_TAGS = 15_000

# A short line without a full stop, above an empty line or above one too long to be a wrapped continuation.
_HEADLINE = re.compile(
    r"(?:#+ )?(\S[^\n]{0,148}[^\s.,:;])(?<![.?!][\"'”’])[ \t]*\n(?=[ \t]*\n|[A-Z][^\n]{100})"
)
_OPENING_TAG = re.compile(r"<[A-Za-z]")
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|head|body)[\s>]", re.IGNORECASE)


def read_plain_text(text: TextIO, head: str, settings: ArticleSettings) -> Iterator[Row]:
    content = text.read(settings.max_message_bytes + 1).strip()
    if len(content) > settings.max_message_bytes or text.read(1):
        yield Row(1, over_size_limit(settings))
    elif headline := _HEADLINE.match(content):
        yield Row(1, as_message({"title": headline[1], "text": content[headline.end() :].lstrip()}, settings))
    else:
        yield Row(1, as_message({"text": content}, settings))


def read_page(text: TextIO, head: str, settings: ArticleSettings) -> Iterator[Row]:
    page = text.read(raw_limit(settings) + 1)
    if len(page) > raw_limit(settings):
        problem = f"page size is over the limit of {raw_limit(settings)} (10 × KORTOM_MAX_MESSAGE_BYTES)"
        yield Row(1, InvalidArticle(problem))
    elif not _WHOLE_PAGE.search(page):
        yield Row(1, as_message({"text": page}, settings))
    elif sum(1 for _ in _OPENING_TAG.finditer(page)) > MAX_PAGE_TAGS:
        yield Row(1, InvalidArticle(f"the page is over the limit of {MAX_PAGE_TAGS} tags"))
    elif fields := _extract(page.encode(errors="replace").decode()):
        yield Row(1, as_message(fields, settings))
    else:
        yield Row(1, InvalidArticle("no text: no article was found in this page"))


def _extract(page: str) -> Fields | None:
    # Imported here because it takes longer to load than most files take to read.
    import trafilatura.settings

    options = trafilatura.settings.Extractor(
        output_format="html",
        comments=False,
        with_metadata=True,
        date_params=trafilatura.settings.set_date_params(extensive=False),
    )
    # Below this size trafilatura falls back on all the page's text, menus included.
    options.min_extracted_size = 50
    document = trafilatura.extract_with_metadata(page, options=options)
    if document is None or not document.text:
        return None
    body = lxml.html.document_fromstring(document.text).body
    intro = _missed_intro(trafilatura.load_html(page), body.text_content())
    return {
        "title": document.title,
        "text": intro + "".join(lxml.html.tostring(block, encoding="unicode") for block in body),
        "source": document.sitename,
        "url": document.url,
        "published": document.date,
    }


def _missed_intro(page: Any, extracted: str) -> str:
    """The intro, if extraction left it out: news sites set it apart from the body, yet it carries the news.

    It is the innermost element that opens, perhaps after a dateline, as the page's description does.
    """
    descriptions = page.xpath("//meta[contains(concat(@name, @property), 'description')]/@content")
    openings = tuple(_squeeze(text)[:40] for text in descriptions[:5] if len(_squeeze(text)) >= 40)
    if not openings or any(opening in _squeeze(extracted) for opening in openings):
        return ""
    for element in reversed(list(page.iter("p", "div", "h2"))):
        start = _squeeze((text := element.text_content())[:1000])[:70]
        if any(opening in start for opening in openings):
            return f"<p>{html.escape(' '.join(text.split()))}</p>"
    return ""


def _squeeze(text: str) -> str:
    return "".join(text.split())
