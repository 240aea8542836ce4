"""Sends outcomes, and returns only when the brokers have acknowledged every one."""

from collections.abc import Awaitable, Sequence
from typing import Any

from aiokafka.errors import KafkaError, MessageSizeTooLargeError, RecordListTooLargeError
from faust.exceptions import ProducerSendError
from faust.types import ProducerT

from worker.logs import describe
from worker.outcomes import Outcome, Record, Router

_TOO_LARGE = (MessageSizeTooLargeError, RecordListTooLargeError)


class DeliveryError(Exception):
    """The brokers did not take an outcome. That is no fault of the article."""

    def __init__(self, outcome: Outcome, cause: str) -> None:
        topics = " and ".join(record.topic for record in outcome.records)
        super().__init__(f"cannot deliver to {topics}: {cause}")
        self.outcome = outcome


async def deliver(outcomes: Sequence[Outcome], producer: ProducerT, router: Router) -> list[Outcome]:
    """The outcomes as they were delivered: one that is too large for its topic has become invalid."""
    receipts = [await _queue(outcome, producer) for outcome in outcomes]
    fitted = [await _fitted(outcome, receipt) for outcome, receipt in zip(outcomes, receipts, strict=True)]

    # A broker refuses a whole batch of records for its size, so each of them gets a try on its own. Later
    # ones with the same key are then repeated, or an old result would come after its update or tombstone.
    delivered = []
    resent_keys: set[bytes] = set()
    for outcome, fits in zip(outcomes, fitted, strict=True):
        key = outcome.records[0].key
        if fits and key not in resent_keys:
            delivered.append(outcome)
            continue
        delivered.append(await _deliver_alone(outcome, producer, router))
        if key is not None and not delivered[-1].error:
            resent_keys.add(key)
    return delivered


async def _deliver_alone(outcome: Outcome, producer: ProducerT, router: Router) -> Outcome:
    while not await _fitted(outcome, await _queue(outcome, producer)):
        if not (smaller := router.smaller(outcome)):
            raise DeliveryError(outcome, "even an empty message is too large")
        outcome = smaller
    return outcome


async def _queue(outcome: Outcome, producer: ProducerT) -> list[Awaitable[Any]] | None:
    """What will tell of each record's delivery, or None if the producer itself finds one too large."""
    try:
        return [await _send(record, producer) for record in outcome.records]
    except ProducerSendError as error:
        if isinstance(error.__cause__, _TOO_LARGE):
            return None
        raise DeliveryError(outcome, describe(error.__cause__ or error)) from error


def _send(record: Record, producer: ProducerT) -> Awaitable[Awaitable[Any]]:
    headers: Any = record.headers  # Faust's type has no room for Kafka's null values.
    return producer.send(
        record.topic, record.key, record.value, partition=None, timestamp=None, headers=headers
    )


async def _fitted(outcome: Outcome, receipts: list[Awaitable[Any]] | None) -> bool:
    """Wait for the delivery. False if the outcome was too large; any other failure raises."""
    if receipts is None:
        return False
    try:
        for receipt in receipts:
            await receipt
    except _TOO_LARGE:
        return False
    except KafkaError as error:
        raise DeliveryError(outcome, describe(error)) from error
    return True
