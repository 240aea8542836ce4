"""The result of an article, as it goes to the accepted and rejected topics."""

from collections.abc import Sequence
from typing import Any, Final, Literal, NotRequired, cast

from typing_extensions import TypedDict  # pydantic needs this one to make the JSON Schema on Python 3.11.

from models.labelled import FAULTS
from models.reasons import Evidence
from models.selection import DECIMALS, Verdict
from pipeline.document import Document
from pipeline.fingerprint import fingerprint
from worker.messages import Article

SCHEMA: Final = 1

Reason = Literal["readability", "information", "coherence", "not_dutch", "no_content"]


class SummarySentence(TypedDict):
    """`index` is the position in the article, or -1 for a given sentence that is not in it."""

    text: str
    index: int
    score: float


class ArticleSentence(TypedDict):
    """`dropped` says why the sentence could not be chosen; its `score` is then 0."""

    text: str
    score: float
    dropped: str | None


class EvidenceItem(TypedDict):
    """`sentence` is a position in the summary, or null where the whole summary is at fault."""

    reason: str
    sentence: int | None
    detail: str


class Result(TypedDict):
    """A judged summary. Without a summary (not_dutch, no_content), score, reasons and members are null."""

    schema: Literal[1]
    id: str
    status: Literal["accepted", "rejected"]
    reason: Reason | None
    summary: str | None
    sentences: list[SummarySentence]
    score: float | None
    threshold: float
    reasons: dict[str, float] | None
    evidence: list[EvidenceItem]
    members: dict[str, float] | None
    method: str
    model: str
    fingerprint: str | None
    title: str | None
    source: str | None
    url: str | None
    published: str | None
    metadata: dict[str, Any]
    article: NotRequired[list[ArticleSentence]]


def unjudged_result(
    article: Article, document: Document, threshold: float, method: str, model: str
) -> Result:
    return {
        "schema": SCHEMA,
        "id": article.id,
        "status": "rejected",
        "reason": "no_content" if document.is_dutch else "not_dutch",
        "summary": None,
        "sentences": [],
        "score": None,
        "threshold": threshold,
        "reasons": None,
        "evidence": [],
        "members": None,
        "method": method,
        "model": model,
        "fingerprint": fingerprint(document),
        "title": article.title,
        "source": article.source,
        "url": article.url,
        "published": article.published,
        "metadata": article.metadata,
    }


def add_verdict(result: Result, verdict: Verdict) -> None:
    document = verdict.summary.document
    result["summary"] = verdict.summary.text
    result["sentences"] = [
        {"text": sentence.text, "index": sentence.index, "score": _rank(document, sentence.index)}
        for sentence in verdict.summary.sentences
    ]
    result["score"] = verdict.score
    result["reasons"] = verdict.reasons
    result["members"] = verdict.members
    if verdict.score >= result["threshold"]:
        result["status"], result["reason"] = "accepted", None
    else:
        result["reason"] = cast(Reason, max(FAULTS, key=verdict.reasons.__getitem__))


def evidence_items(evidence: Sequence[Evidence]) -> list[EvidenceItem]:
    return [{"reason": each.reason, "sentence": each.sentence, "detail": each.detail} for each in evidence]


def explained(document: Document) -> list[ArticleSentence]:
    return [
        {"text": sentence.text, "score": _rank(document, sentence.index), "dropped": sentence.dropped}
        for sentence in document.sentences
    ]


def _rank(document: Document, index: int) -> float:
    return round(document.ranks.get(index, 0.0), DECIMALS + 2)
