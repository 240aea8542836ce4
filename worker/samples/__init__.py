"""Sample articles, written for Kortom. The people, companies, outlets and events in them are invented."""

from pathlib import Path

SAMPLES = Path(__file__).with_name("articles.jsonl")
