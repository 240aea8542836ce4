import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from worker.messages import Article, InvalidArticle, encode_article, parse_article
from worker.settings import ArticleSettings

TEXT = "De brug gaat dicht."


def parse(message, key=None, **options):
    value = message if isinstance(message, bytes) else json.dumps(message).encode()
    return parse_article(value, key, ArticleSettings(**options))


@pytest.mark.parametrize(
    "name", ["text", "Body", "content", "articleBody", "bodyText", "body_html", "TEKST", "Article Body"]
)
def test_common_names_for_the_text_work_unasked(name):
    assert parse({name: TEXT}).text == TEXT


@pytest.mark.parametrize(
    ("fields", "name", "expected"),
    [
        ({"Headline": "Kop"}, "title", "Kop"),
        ({"titel": "Kop"}, "title", "Kop"),
        ({"title": {"rendered": "Kop"}}, "title", "Kop"),
        ({"title": None}, "title", None),
        ({"id": 0}, "id", "0"),
        ({"id": 12345678901234567890}, "id", "12345678901234567890"),
        ({"source": {"id": None, "name": "Kustkrant"}}, "source", "Kustkrant"),
        ({"publishedAt": "2026-03-01"}, "published", "2026-03-01"),
        ({"metadata": {"a": [1]}}, "metadata", {"a": [1]}),
        ({"metadata": "los"}, "metadata", {"value": "los"}),
        ({"body": "Iets anders."}, "text", TEXT),
        ({"text": " ", "body": "Iets anders."}, "text", "Iets anders."),
        ({"text": ["Een.", "Twee."]}, "text", "Een.\n\nTwee."),
    ],
)
def test_fields_as_feeds_give_them(fields, name, expected):
    assert getattr(parse({"text": TEXT} | fields), name) == expected


def test_a_dotted_path_finds_any_other_field():
    message = {"Data": {"versions": [{"copy": TEXT, "hed": "Kop"}]}, "body": "Teaser."}
    article = parse(message, text_field="data.versions.0.copy", title_field="data.versions.0.hed")
    assert (article.text, article.title) == (TEXT, "Kop")


def test_a_path_that_leads_nowhere_is_named_and_no_other_field_stands_in():
    with pytest.raises(InvalidArticle, match=r"'data\.copy'"):
        parse({"body": "Teaser."}, text_field="data.copy")


def test_a_published_article_reads_back_whatever_the_paths():
    article = Article("a1", TEXT, "Kop", "Kustkrant", "https://example.org/1", "2026-03-01", {"a": 1})
    assert parse(encode_article(article), text_field="data.copy", title_field="data.hed") == article


def test_the_id_is_the_messages_own_then_the_key_then_the_url_then_a_hash():
    assert parse({"text": TEXT, "id": "a", "url": "u"}, b"k").id == "a"
    assert parse({"text": TEXT, "url": "u"}, b"k").id == "k"
    assert parse({"text": TEXT}, b"\xff\xfe").id == r"\xff\xfe"
    assert parse({"text": TEXT, "url": "u"}).id == "u"
    assert parse({"text": TEXT}).id == parse({"body": TEXT}).id != parse({"text": "Anders."}).id


def test_the_hash_does_not_depend_on_white_space():
    assert parse({"text": "Een.  \r\nTwee\xa0drie."}).id == parse({"text": "Een.\nTwee drie."}).id


def test_a_byte_order_mark_is_no_fault():
    assert parse(b'\xef\xbb\xbf{"text": "Ja."}').text == "Ja."


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"", "not JSON"),
        (b'{"text": "half', "not JSON"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b'["text"]', "not a JSON object"),
        (b"null", "not a JSON object"),
        (b'{"title": "Kop"}', "no text"),
        (b'{"text": " "}', "no text"),
        (b'{"text": 7}', "no text"),
        pytest.param(b" " * 1_000_001, "KORTOM_MAX_MESSAGE_BYTES", id="large"),
        pytest.param(b'{"text": "%b"}' % (b"a" * 200_001), "KORTOM_MAX_TEXT_CHARACTERS", id="long"),
        pytest.param(b'{"a": %b%b}' % (b"[" * 100_000, b"]" * 100_000), "KORTOM_MAX_NESTING", id="deep"),
    ],
)
def test_an_unusable_message_names_its_cause(value, cause):
    with pytest.raises(InvalidArticle, match=cause):
        parse(value)


@pytest.mark.parametrize(
    ("setting", "exactly"), [("max_message_bytes", 41), ("max_text_characters", 3), ("max_nesting", 3)]
)
def test_a_limit_holds_to_the_unit(setting, exactly):
    value = b'{"text": "abc", "metadata": {"a": [1,2]}}'
    assert parse(value, **{setting: exactly}).text == "abc"
    with pytest.raises(InvalidArticle, match=setting.upper()):
        parse(value, **{setting: exactly - 1})


NAMES = st.sampled_from(["text", "Body", "id", "source", "name", "title", "metadata", "0", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(NAMES, VALUES), st.sampled_from([None, "source.0.name"]))
def test_any_object_is_refused_or_survives_publishing(message, path):
    try:
        article = parse(message, text_field=path)
    except InvalidArticle:
        return
    assert parse(encode_article(article)) == article
