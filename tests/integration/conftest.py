from contextlib import ExitStack

import pytest

from tests.integration.rig import Rig


@pytest.fixture
def new_rig(tmp_path):
    """`new_rig(address)` gives a Rig that ends with the test. Its workers' logs show if the test fails."""
    with ExitStack() as stack:

        def build(address):
            rig = stack.enter_context(Rig(address, tmp_path))
            stack.callback(lambda: print(*(worker.log[-4000:] for worker in rig.workers), sep="\n"))
            return rig

        yield build


@pytest.fixture
def rig(new_rig, kafka):
    """On the shared Apache Kafka, without topics yet."""
    return new_rig(kafka.address)
