"""The figures of Margallo (2022), Tables 1 and 2, and a few more, each with a 95% interval.

Summaries of one article tend to be right or wrong together, so the bootstrap draws whole articles.
`articles` names each row's article; without it every row stands alone. An undefined figure is NaN.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest

RESAMPLES = 1000
CALIBRATION_BINS = 10
Z_95 = 1.959964

Articles = Sequence[str] | NDArray[np.str_] | None


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def spanning(cls, value: float, *bounds: float) -> Self:
        """The narrowest interval around the value and all bounds that are defined."""
        if math.isnan(value):
            return cls(value, value, value)
        return cls(value, float(np.nanmin([value, *bounds])), float(np.nanmax([value, *bounds])))


@dataclass(frozen=True)
class Confusion:
    """Verdicts against labels."""

    bad_rejected: int
    bad_accepted: int
    good_rejected: int
    good_accepted: int

    @classmethod
    def of(cls, good: ArrayLike, accepted: ArrayLike) -> Self:
        return cls(*np.bincount(2 * np.asarray(good, int) + np.asarray(accepted, int), minlength=4).tolist())

    @property
    def total(self) -> int:
        return self.bad_rejected + self.bad_accepted + self.good_rejected + self.good_accepted

    def fractions(self) -> dict[str, tuple[int, int]]:
        """The figures that are a plain share of rows, as numerator and denominator."""
        good, accepted = self.good_rejected + self.good_accepted, self.bad_accepted + self.good_accepted
        return {
            "accuracy": (self.bad_rejected + self.good_accepted, self.total),
            "good_share": (good, self.total),
            "acceptance_rate": (accepted, self.total),
            "bad_precision": (self.bad_rejected, self.total - accepted),
            "bad_recall": (self.bad_rejected, self.total - good),
            "good_precision": (self.good_accepted, accepted),
            "good_recall": (self.good_accepted, good),
        }

    def figures(self) -> dict[str, float]:
        """Tables 1 and 2, by the formulas in the paper's appendix."""
        shares = {name: _divide(*fraction) for name, fraction in self.fractions().items()}
        agreed, good, accepted = shares["accuracy"], shares["good_share"], shares["acceptance_rate"]
        mistakes = self.bad_accepted + self.good_rejected
        p_good, p_bad = good * accepted, (1 - good) * (1 - accepted)
        p_chance = p_good + p_bad
        p_max = 1 - abs(good - accepted)
        return shares | {
            "bad_f1": _divide(2 * self.bad_rejected, 2 * self.bad_rejected + mistakes),
            "good_f1": _divide(2 * self.good_accepted, 2 * self.good_accepted + mistakes),
            "p_max": p_max,
            "p_good": p_good,
            "p_bad": p_bad,
            "p_chance": p_chance,
            "kappa": _divide(agreed - p_chance, 1 - p_chance),
            "kappa_max": _divide(p_max - p_chance, 1 - p_chance),
            "kappa_se": math.sqrt(_divide(agreed * (1 - agreed), self.total * (1 - p_chance) ** 2)),
        }


def agreement(good: ArrayLike, accepted: ArrayLike, articles: Articles = None) -> dict[str, Estimate]:
    """Each of `Confusion.figures` with its interval.

    Shares get Wilson's interval and kappa gets 1.96 standard errors (the paper prints one). Both assume
    independent rows, so where rows share an article they are widened to the bootstrap's interval.
    """
    confusion = Confusion.of(good, accepted)
    figures = confusion.figures()
    bounds = {name: _wilson(*fraction) for name, fraction in confusion.fractions().items()}
    margin = Z_95 * figures["kappa_se"]
    bounds["kappa"] = (max(figures["kappa"] - margin, -1), min(figures["kappa"] + margin, 1))
    resampled = _resample(lambda *rows: [*Confusion.of(*rows).figures().values()], (good, accepted), articles)
    for name, values in zip(figures, resampled.T, strict=True):
        if name not in bounds or _are_shared(articles):
            bounds[name] = (*bounds.get(name, ()), *_middle_95(values))
    return {name: Estimate.spanning(value, *bounds[name]) for name, value in figures.items()}


def share(flags: ArrayLike, articles: Articles = None) -> Estimate:
    """The share of true flags, with an interval as in `agreement`."""
    hits, total = int(np.count_nonzero(flags)), np.size(flags)
    resampled = _middle_95(_resample(np.mean, (flags,), articles)) if _are_shared(articles) else ()
    return Estimate.spanning(_divide(hits, total), *_wilson(hits, total), *resampled)


def bootstrap(statistic: Callable[..., Any], *columns: ArrayLike, articles: Articles = None) -> Estimate:
    """`statistic(*columns)` with its percentile interval."""
    value = float(statistic(*map(np.asarray, columns)))
    return Estimate.spanning(value, *_middle_95(_resample(statistic, columns, articles)))


def auc(truth: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a true row scores above a false one; a tie counts for half."""
    # scikit-learn's roc_auc_score gives the same, but is too slow to call thousands of times.
    truth, scores = np.asarray(truth, bool), np.asarray(scores)
    true, false = np.sort(scores[truth]), np.sort(scores[~truth])
    wins = (false.searchsorted(true, "left").sum() + false.searchsorted(true, "right").sum()) / 2
    return _divide(float(wins), len(true) * len(false))


def calibration_bins(good: ArrayLike, scores: ArrayLike) -> list[tuple[float, float, int]]:
    """Mean score, share of good rows and number of rows, for each tenth of the scale that has rows."""
    good, scores = np.asarray(good), np.asarray(scores)
    bins = np.minimum(scores * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    sums = zip(np.bincount(bins, scores), np.bincount(bins, good), np.bincount(bins), strict=True)
    return [(float(score / rows), float(hits / rows), int(rows)) for score, hits, rows in sums if rows]


def calibration_error(good: ArrayLike, scores: ArrayLike) -> float:
    """Expected calibration error: how far, on average, a score lies from the share of good rows near it."""
    gaps = (rows * abs(score - observed) for score, observed, rows in calibration_bins(good, scores))
    return _divide(sum(gaps), np.size(scores))


def _resample(
    statistic: Callable[..., Any], columns: Sequence[ArrayLike], articles: Articles
) -> NDArray[np.float64]:
    arrays = [np.asarray(column) for column in columns]
    rows = np.arange(len(arrays[0]))
    distinct, article_of_row = np.unique(rows if articles is None else articles, return_inverse=True)
    generator = np.random.default_rng(0)
    values = []
    for _ in range(RESAMPLES):
        draws = np.bincount(generator.choice(len(distinct), len(distinct)), minlength=len(distinct))
        drawn = np.repeat(rows, draws[article_of_row])
        values.append(statistic(*(array[drawn] for array in arrays)))
    return np.array(values)


def _middle_95(values: NDArray[np.float64]) -> tuple[float, ...]:
    defined = values[~np.isnan(values)]
    return tuple(np.percentile(defined, [2.5, 97.5])) if len(defined) else ()


def _wilson(hits: int, total: int) -> tuple[float, ...]:
    return tuple(binomtest(hits, total).proportion_ci(method="wilson")) if total else ()


def _are_shared(articles: Articles) -> bool:
    return articles is not None and len(set(articles)) < len(articles)


def _divide(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else math.nan
