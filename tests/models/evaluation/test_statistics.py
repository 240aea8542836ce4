import math

import numpy as np
import pytest
from sklearn import metrics

from models.evaluation.statistics import Confusion, agreement, auc, bootstrap, calibration_error, share

# The counts that the paper's Table 1 implies: bad caught and missed, good rejected and kept.
PAPER_COUNTS = [2041, 1117, 28, 9314]


@pytest.fixture
def noisy():
    generator = np.random.default_rng(0)
    scores = generator.random(200).round(1)
    return generator.random(200) < scores, scores


def width(estimate):
    return estimate.high - estimate.low


def test_reproduces_the_papers_tables():
    table = agreement(np.repeat([0, 0, 1, 1], PAPER_COUNTS), np.repeat([0, 1, 0, 1], PAPER_COUNTS))
    printed = {
        **{"accuracy": 0.9084, "kappa": 0.7262, "kappa_se": 0.0077, "bad_f1": 0.7809},
        **{"bad_precision": 0.9865, "bad_recall": 0.6463, "good_precision": 0.8929, "good_recall": 0.9970},
        **{"good_f1": 0.9421, "p_max": 0.9129, "p_good": 0.6237, "p_bad": 0.0418, "p_chance": 0.6655},
    }
    assert {name: round(table[name].value, 4) for name in printed} == printed
    # The paper prints a maximum of 0.7395, and an interval of one standard error.
    assert round(table["kappa_max"].value, 4) == 0.7396
    assert (round(table["kappa"].low, 4), round(table["kappa"].high, 4)) == (0.7111, 0.7413)


def test_agrees_with_scikit_learn(noisy):
    good, scores = noisy
    figures = Confusion.of(good, scores >= 0.5).figures()
    assert figures["kappa"] == pytest.approx(metrics.cohen_kappa_score(good, scores >= 0.5))
    assert figures["bad_f1"] == pytest.approx(metrics.f1_score(~good, scores < 0.5))
    assert auc(good, scores) == pytest.approx(metrics.roc_auc_score(good, scores))


def test_accepting_everything_scores_the_share_of_good_and_no_kappa():
    figures = Confusion.of([True, True, True, False], [True] * 4).figures()
    assert (figures["accuracy"], figures["kappa"], figures["bad_recall"]) == (0.75, 0, 0)
    assert math.isnan(figures["bad_precision"])


def test_copies_of_an_article_add_no_certainty(noisy):
    good, scores = noisy
    copied_good, copied_scores = np.repeat(good, 9), np.repeat(scores, 9)
    articles = [str(row // 9) for row in range(len(copied_good))]
    once, copied = agreement(good, scores >= 0.5), agreement(copied_good, copied_scores >= 0.5, articles)
    pairs = [
        (once["accuracy"], copied["accuracy"]),
        (once["kappa"], copied["kappa"]),
        (share(good), share(copied_good, articles)),
        (bootstrap(auc, good, scores), bootstrap(auc, copied_good, copied_scores, articles=articles)),
    ]
    for alone, grouped in pairs:
        assert width(grouped) == pytest.approx(width(alone), rel=0.15)


@pytest.mark.parametrize("articles", [None, list("aabbccddee")])
def test_ten_out_of_ten_is_not_certainty(articles):
    estimate = share([True] * 10, articles)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((1, 0.7225, 1), abs=1e-4)


def test_one_class_leaves_figures_undefined():
    assert math.isnan(bootstrap(auc, [True, True], [0.2, 0.9]).low)
    assert math.isnan(agreement([True, True], [True, True])["kappa"].value)


def test_calibration_error_weighs_each_bin_by_its_rows():
    good, scores = [True, False, False, False, True], [0.25, 0.25, 0.25, 0.25, 0.5]
    assert calibration_error(good, scores) == pytest.approx(0.5 / 5)
    assert calibration_error([True, False], [1.0, 0.0]) == 0
