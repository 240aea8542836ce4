import numpy as np
import pytest

from models.training.train import threshold_for

SCORES = np.array([0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.3])
GOOD = np.array([1, 1, 1, 1, 1, 0, 1, 0, 0, 1], bool)


@pytest.mark.parametrize(("precision", "threshold"), [(1, 0.75), (0.85, 0.65), (0.75, 0.6), (0.1, 0.5)])
def test_the_threshold_is_the_lowest_that_reaches_the_precision(precision, threshold):
    assert threshold_for(precision, GOOD, SCORES) == threshold


def test_a_lucky_handful_sets_no_threshold():
    assert threshold_for(0.9, np.arange(10) < 4, SCORES) is None
