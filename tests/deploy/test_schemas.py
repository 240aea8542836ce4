import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from deploy.schemas.build import schemas
from worker.cli import main
from worker.messages import encode_article
from worker.readers import read_articles
from worker.samples import SAMPLES
from worker.settings import ArticleSettings

FOLDER = Path(__file__).parents[2] / "deploy" / "schemas"


def validator(name):
    return Draft202012Validator(json.loads((FOLDER / f"{name}.schema.json").read_text()))


def test_the_files_are_valid_and_match_the_types():
    for path, schema in schemas().items():
        Draft202012Validator.check_schema(schema)
        assert json.loads(path.read_text()) == schema, "run: python -m deploy.schemas.build"


def test_what_publish_sends_is_an_article():
    for _, article in read_articles([SAMPLES], ArticleSettings()):
        validator("article").validate(json.loads(encode_article(article)))


@pytest.mark.parametrize(
    ("message", "is_valid"),
    [
        ({"text": "Tekst."}, True),
        ({"text": "Tekst.", "id": 7, "source": {"name": "Kustkrant"}}, True),
        ({"title": "Kop"}, False),
        ({"text": " "}, False),
    ],
)
def test_an_article_needs_only_text(message, is_valid):
    assert validator("article").is_valid(message) == is_valid


@pytest.mark.parametrize(
    "arguments",
    [
        ["summarize", "--threshold", "0"],
        ["summarize", "--threshold", "1", "--explain", "--method", "textrank"],
        ["score"],
    ],
)
def test_real_output_is_a_result_and_has_no_other_fields(arguments, tmp_path):
    rows = [
        json.loads(line) | {"summary": "Dit staat er niet in."} for line in SAMPLES.read_bytes().splitlines()
    ]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    output = CliRunner().invoke(main, [*arguments, str(tmp_path / "rows.json")]).stdout
    results, result_schema = list(map(json.loads, output.splitlines())), validator("result")
    assert len(results) == len(rows)
    for result in results:
        result_schema.validate(result)
        assert result.keys() <= result_schema.schema["properties"].keys()
    assert not result_schema.is_valid(results[0] | {"status": "maybe"})
