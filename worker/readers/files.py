"""Open files and hand each to the reader of its format."""

import gzip
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from worker.messages import InvalidArticle, parse_object
from worker.settings import ArticleSettings


def read_rows(
    paths: Iterable[Path], settings: ArticleSettings
) -> Iterator[tuple[str, dict[str, Any] | InvalidArticle]]:
    for path in paths:
        opener = gzip.open if path.suffix == ".gz" else open
        with sys.stdin.buffer if str(path) == "-" else opener(path, "rb") as stream:
            for number, line in enumerate(stream, 1):
                if line.strip():
                    try:
                        yield f"{path}:{number}", parse_object(line, settings)
                    except InvalidArticle as error:
                        yield f"{path}:{number}", error
