"""Seeded: every run tries the same inputs."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.worker.readers import formats
from worker.messages import Article, InvalidArticle, encode_article, parse_article
from worker.readers import read_articles
from worker.settings import ArticleSettings

SETTINGS = ArticleSettings()
seeded = settings(
    max_examples=25, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

TROUBLE = [
    '"',
    ",",
    ";",
    "\t",
    "\n",
    "\\",
    "{",
    "]",
    "<item>",
    "]]>",
    "&",
    "é",
    "€",
    "😀",
    "\u2028",
    "tekst",
    " ",
]
texts = st.lists(st.sampled_from(TROUBLE), max_size=12).map(lambda parts: f"A{''.join(parts)}.")
damage = st.binary(max_size=4) | st.sampled_from(TROUBLE).map(str.encode)


@pytest.mark.parametrize(
    "write", [write for write in formats.MANY_ARTICLES if write not in (formats.rss, formats.atom)]
)
@seeded
@given(st.lists(st.fixed_dictionaries({"title": texts, "text": texts}), min_size=1, max_size=4))
def test_what_is_written_is_read_back(tmp_path, write, articles):
    path = tmp_path / f"feed{formats.FORMATS[write]}"
    path.write_text(write(articles), encoding="utf-8")
    assert [{"title": row.title, "text": row.text} for _, row in read_articles([path], SETTINGS)] == articles


@pytest.mark.parametrize("write", formats.FORMATS)
@seeded
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), damage), min_size=1, max_size=5))
def test_a_damaged_file_gives_only_articles_and_reasons(tmp_path, write, edits):
    content = bytearray(
        write([{"title": "Brug dicht", "text": "De brug gaat dicht.\n\nDat duurt even."}]).encode()
    )
    for share, length, replacement in edits:
        start = int(share * len(content))
        content[start : start + length] = replacement
    (path := tmp_path / f"feed{formats.FORMATS[write]}").write_bytes(content)
    for place, row in read_articles([path], SETTINGS):
        assert place.startswith(str(path))
        if isinstance(row, Article):
            assert parse_article(encode_article(row), None, SETTINGS) == row
        else:
            assert isinstance(row, InvalidArticle)
            assert str(row).encode()
