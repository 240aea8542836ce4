"""The limits, and memory, as seen through Kafka."""

import json
import sys

import pytest

from tests.integration.rig import ARTICLES, FAULTY, article


def test_past_a_limit_a_message_is_invalid_and_the_limit_is_named(rig):
    rig.create_topics()
    places = {
        "KORTOM_MAX_MESSAGE_BYTES": rig.send(article(metadata={"notes": "n" * 1_000_000})),
        "KORTOM_MAX_TEXT_CHARACTERS": rig.send(article(text="Een zin. " * 23_000)),
        "KORTOM_MAX_NESTING": rig.send(b'{"text": "Een zin.", "metadata": ' + b"[" * 200 + b"]" * 200 + b"}"),
    }
    everything = "\n\n".join(sample["text"] for sample in ARTICLES[:5])
    transcript = rig.send(article(text=(everything * 100)[:199_000]))

    rig.start_worker()
    rig.account_for_all()

    for limit, place in places.items():
        assert limit in rig.only_output(place).cause
    assert rig.only_output(transcript).result["summary"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.parametrize(
    ("count", "padding", "codec"), [(75_000, 2_000, "none"), (320, 900_000, "none"), (320, 900_000, "zstd")]
)
def test_a_backlog_of_300_megabytes_does_not_grow_memory(rig, count, padding, codec):
    rig.create_topics(partitions=6)
    worker = rig.start_worker(FAULTY).wait_until_ready()
    rig.send_articles(100)
    rig.account_for_all()
    rig.send(article(title="hold"))
    worker.wait_until_held()
    before = worker.peak_megabytes()

    value = json.dumps(ARTICLES[0] | {"unused": "n" * padding}).encode()
    producer = rig.new_producer(compression_type=codec)
    for partition in range(6):
        rig.send_all([value] * (count // 6), producer, partition=partition)
    worker.wait_for(lambda: worker.metric("kortom_consumer_lag") >= count // 6 * 6, "it saw the backlog")
    worker.release()
    worker.wait_for(lambda: worker.metric("kortom_articles_total") > 400, "it worked on the backlog")

    assert worker.peak_megabytes() - before < 100
    rig.admin.delete_topics([rig.topics["input"]])[rig.topics["input"]].result()
