"""Feed two workers while one is killed and Apache Kafka restarted at random, then account for every message.

The other worker is never touched, so that its memory can be followed. Linux only.

python -m tests.benchmarks.soak [FILE]
"""

import argparse
import random
import statistics
import tempfile
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path

from deploy.kafka.broker import LocalKafka
from tests.benchmarks.feed import messages
from tests.integration.rig import PATIENCE_SECONDS, Rig
from worker.samples import SAMPLES

SETTINGS = {"session_timeout": 6, "broker_timeout": 120}
# Caches fill at first, so growth is counted over the last half of the run.
MAX_GROWTH = 0.05


def feed(rig, values, rate, failures):
    """Every fiftieth message is no article. The producer retries through the outages."""

    def delivered(error, message):
        if error:
            failures.append(error)
        else:
            rig.sent.add((message.partition(), message.offset()))

    started = time.monotonic()
    for number, value in enumerate(values):
        time.sleep(max(0, started + number / rate - time.monotonic()))
        message = value if number % 50 else b"no article"
        rig.producer.produce(rig.topics["input"], message, key=b"%d" % number, on_delivery=delivered)
        rig.producer.poll(0)
    rig.producer.flush(PATIENCE_SECONDS)


def inflict(fault, rig, kafka):
    victim = rig.workers[-1]
    if fault.startswith("worker"):
        assert victim.process.poll() is None, f"a worker ended by itself:\n{victim.log}"
        if fault == "worker killed":
            victim.kill()
        else:
            assert victim.terminate() == 0, victim.log
        rig.start_worker(**SETTINGS)
    else:
        (kafka.kill if fault == "broker killed" else kafka.stop)()
        kafka.start()


def soak(rig, kafka, values, rate, chance):
    """The faults inflicted, and the untouched worker's megabytes in each minute."""
    steady = rig.start_worker(**SETTINGS).wait_until_ready()
    rig.start_worker(**SETTINGS)
    failures, faults, megabytes = [], Counter(), defaultdict(list)
    feeder = threading.Thread(target=feed, args=(rig, values, rate, failures), daemon=True)
    feeder.start()
    started = time.monotonic()
    while feeder.is_alive():
        kinds = ["worker killed", "worker terminated", "broker killed", "broker stopped"]
        [fault] = chance.choices(kinds, weights=[5, 1, 1, 1])
        feeder.join(chance.uniform(10, 35))
        assert steady.process.poll() is None, f"the untouched worker ended:\n{steady.log}"
        megabytes[min(int(time.monotonic() - started), len(values) // rate - 1) // 60].append(
            steady.megabytes()
        )
        if feeder.is_alive():
            print(f"{time.monotonic() - started:5.0f} s: {fault}", flush=True)
            faults[fault] += 1
            inflict(fault, rig, kafka)
    assert len(rig.sent) == len(values), f"the broker did not take every message: {failures[:1]}"
    return faults, [statistics.mean(minute) for minute in megabytes.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=SAMPLES, help="repeated if there are too few")
    parser.add_argument("--minutes", type=int, default=15)
    parser.add_argument("--rate", type=int, default=20, help="messages a second")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    values = messages(arguments.file, arguments.minutes * 60 * arguments.rate)

    with (
        tempfile.TemporaryDirectory() as folder,
        LocalKafka(Path(folder)) as kafka,
        Rig(kafka.address, Path(folder)) as rig,
    ):
        rig.create_topics(partitions=6)
        faults, megabytes = soak(rig, kafka, values, arguments.rate, random.Random(arguments.seed))
        rig.account_for_all()
        rig.wait_until_committed()
        lost = len(rig.sent - rig.outputs.keys())
        print(", ".join(f"{fault}: {count}" for fault, count in sorted(faults.items())))
        print(f"{len(rig.sent)} messages, {lost} lost, {rig.repeats()} repeated")
    print("Megabytes by minute:", *(f"{each:.0f}" for each in megabytes))
    growth = megabytes[-1] / megabytes[len(megabytes) // 2] - 1
    if growth > MAX_GROWTH:
        raise SystemExit(f"Memory grew by {growth:.0%} in the last half")


if __name__ == "__main__":
    main()
