"""JSON Lines, and JSON documents: objects, an array of them, or an API's answer that wraps such an array."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

import ijson

from worker.messages import InvalidArticle, holds_text, plain_name
from worker.readers.rows import Row, as_message, bounded_lines, parse_json
from worker.settings import ArticleSettings

# The keys down to a value, with None for a step into an array.
Location = list[str | None]

_LIST_NAMES = {"articles", "artikelen", "berichten", "data", "docs", "entries", "items", "posts", "results"}
_ARRAY = re.compile(r"\s*+\[(?![^\n]*\][ \t]*\n\s*\S)")  # Unless it is only the first of several lines.
_OBJECT_OVER_LINES = re.compile(r'\s*+\{(?:[^\n]*[,{\[])?[ \t]*\n(?:\s*"|[ \t]+\{)')
_OPENING, _CLOSING = ("start_map", "start_array"), ("end_map", "end_array")


def read_json(text: TextIO, head: str, settings: ArticleSettings) -> Iterator[Row]:
    if _ARRAY.match(head):
        return _read_document(text, [None], settings)
    if wrapped := _wrapped_list(head, settings):
        return _read_document(text, wrapped, settings)
    if _OBJECT_OVER_LINES.match(head):
        return _read_document(text, [], settings)
    return _read_lines(text, settings)


def _read_lines(text: TextIO, settings: ArticleSettings) -> Iterator[Row]:
    for number, line in enumerate(bounded_lines(text, settings.max_message_bytes), 1):
        if not line.isspace():
            yield Row(number, parse_json(line.removesuffix("\n"), settings))


def _read_document(text: TextIO, rows_at: Location, settings: ArticleSettings) -> Iterator[Row]:
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    location: Location = []
    builder = None
    line = first_line = 1
    count = 0
    while True:
        # Fed no more than a line at a time, so that each row's line is known.
        piece = text.readline(1 << 18)
        problem = _feed(parser, piece)
        for event, value in events:
            if _step(location, event, value) and location == rows_at:
                builder, first_line = ijson.ObjectBuilder(), line
            if builder:
                builder.event(event, value)
            if event in _OPENING:
                location.append(None if event == "start_array" else "")
            elif builder and location == rows_at:
                count += 1
                yield Row(first_line, as_message(builder.value, settings), count if rows_at else None)
                builder = None
        events.clear()
        if problem:
            yield Row(line, InvalidArticle(f"not JSON: {problem}; the rest of the file cannot be read"))
        if problem or not piece:
            return
        line += piece.endswith("\n")


def _feed(parser: Any, piece: str) -> str | None:
    """Give the parser `piece`, where an empty one is the end. Returns the syntax error, if any."""
    try:
        if piece:
            parser.send(piece.encode(errors="surrogateescape"))
        else:
            parser.close()
    except UnicodeDecodeError:
        return "a string is not UTF-8"
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        message = error.args[0]
        return (message.decode(errors="replace") if isinstance(message, bytes) else str(message)).split("\n")[
            0
        ]
    return None


def _step(location: Location, event: str, value: Any) -> bool:
    """Follow a key or a closing bracket in `location`. Returns whether the event starts a value instead."""
    if event == "map_key":
        location[-1] = value
    elif event in _CLOSING:
        location.pop()
    return event != "map_key" and event not in _CLOSING


def _wrapped_list(head: str, settings: ArticleSettings) -> Location | None:
    """Where the articles are in an object such as {"status": "ok", "articles": [...]}."""
    events = ijson.sendable_list()
    _feed(ijson.basic_parse_coro(events), head)
    location: Location = []
    found = None
    for event, value in events:
        _step(location, event, value)
        if event == "map_key" and len(location) == 1 and holds_text(value, settings):
            return None  # An article of its own, whatever lists it has.
        if event in _OPENING:
            in_list = 2 <= len(location) <= 3 and location[-1] is None
            if (
                not found
                and in_list
                and event == "start_map"
                and plain_name(location[-2] or "") in _LIST_NAMES
            ):
                found = list(location)
            location.append(None if event == "start_array" else "")
    return found
