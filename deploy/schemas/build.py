"""Writes the JSON Schemas from the code's own types: python -m deploy.schemas.build"""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from worker.messages import Article
from worker.results import Result

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def schemas() -> dict[Path, dict[str, Any]]:
    article = TypeAdapter(Article).json_schema()
    # The type describes an article once it is read. A message may leave the id out, and has two more forms.
    article["required"].remove("id")
    article["properties"]["id"]["type"] = ["string", "integer", "null"]
    article["properties"]["source"]["anyOf"].append({"type": "object", "required": ["name"]})
    article["properties"]["text"]["pattern"] = r"\S"
    folder = Path(__file__).parent
    return {
        folder / "article.schema.json": DIALECT | article,
        folder / "result.schema.json": DIALECT | TypeAdapter(Result).json_schema(),
    }


if __name__ == "__main__":
    for path, schema in schemas().items():
        path.write_text(json.dumps(schema, indent=2) + "\n", encoding="utf-8")
