"""The bets on classes, two samples and forward folds, against their derivations done densely."""

import itertools

import numpy as np
import pytest

from support import populations

DELTA = 0.05
LADDER = ((0.4, 0.05), (0.8, 0.67), (1.6, 0.23), (3.2, 0.05))
GUESSES = list(
    zip(
        (0.15, 0.35, 0.55, 0.68, 0.78, 0.86, 0.92, 0.965, 0.99),
        (0.005, 0.015, 0.1, 0.2, 0.24, 0.18, 0.13, 0.08, 0.05),
    )
)


class Auc:
    """The outcomes between every two units, and each unit's shares."""

    def __init__(self, y, score, unit):
        of_unit = np.eye(unit.max() + 1)[unit]
        positives, negatives = of_unit[y] / y.sum(), of_unit[~y] / (~y).sum()
        self.outcomes = positives.T @ (np.sign(score[y, None] - score[~y]) / 2 + 0.5) @ negatives
        self.p, self.q = positives.sum(axis=0), negatives.sum(axis=0)
        self.reach = self.p + self.q - self.p * self.q


def spread(g):
    return (4 * g * (1 - g)) ** 1.25 / 12


def cells(count):
    return list(itertools.pairwise(np.sin(np.linspace(0, np.pi / 2, count + 1)) ** 2))


def root(falls, low, high):
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if falls(middle) >= 0 else (low, middle)
    return low


def stake_of(multiple, g, reach, sizes, delta, leeway=1):
    x = root(lambda x: 2 * np.log(2 / delta) - (np.minimum(x * sizes, 0.5) ** 2).sum(), 0, 1e3)
    excess = leeway * multiple * (1 - g) / 4
    level = root(lambda level: np.maximum(reach - level, 0).sum() - excess, reach.min(), 1)
    return min(multiple * x / spread(g) ** 0.5, 0.95 / (g * level))


def log_wealth(outcomes, stake, centres):
    """Against a mean of 0."""
    slacks = np.maximum(1 - stake * centres, 0.05)
    singles = slacks + stake * outcomes.diagonal()
    pairs = stake * (outcomes + outcomes.T - 2 * np.diag(outcomes.diagonal()))
    v = np.ones(len(slacks))
    for _ in range(60):
        v = np.sqrt(v / (pairs @ v + singles))
    return v @ pairs @ v / 2 + singles @ v - np.log(v).sum() - slacks.sum()


def end_of(bets, delta, foot=0.0, top=1.0):
    """Each bet is a share, a stake and a log wealth."""
    share, stake, wealth = np.array(bets).T
    return root(lambda g: np.sum(share * np.exp(wealth - stake * g)) - 1 / delta, foot, top)


def end_in_cell(outcomes, reach, sizes, g, delta, foot, top, leeway=1):
    stakes = [(share, stake_of(m, g, reach, sizes, delta, leeway)) for m, share in LADDER]
    bets = [(share, stake, log_wealth(outcomes, stake, g * reach)) for share, stake in stakes]
    end = end_of(bets, delta, foot, top)
    return end if end < top - 1e-9 else 1


def assert_just_below(result, direct):
    assert direct - 2e-4 < result.guaranteed.lower <= direct + 1e-9


def test_of_classes(rb):
    y, scores = populations.classes(np.random.default_rng(1), 3, 30)
    y[:12], scores = 0, scores.round(1)
    subject = np.arange(90) // 2
    parts = [Auc(y == c, scores[:, c], subject) for c in range(3)]
    outcomes, p, q, reach = (
        np.mean([getattr(part, name) for part in parts], axis=0)
        for name in ("outcomes", "p", "q", "reach")
    )
    direct = min(
        end_in_cell(outcomes, reach, np.hypot(p, q), (foot + top) / 2, DELTA, foot, top)
        for foot, top in cells(64)[20:48]
    )
    assert_just_below(rb.evaluate(y, scores, subject=subject, average="ovr", sides="lower"), direct)


@pytest.mark.filterwarnings("ignore:The AUC of")
def test_of_two_samples(rb):
    samples = populations.two_panels(np.random.default_rng(1), "fresh labels", 150)
    parts, left = [], []
    for sign, sample in zip((1, -1), samples):
        y, score, subject = sample["label"] == 1, sign * sample["score"], sample["subject"]
        parts.append(Auc(y, score, subject))
        own = rb.evaluate(y, score, subject=subject, sides="lower", confidence=1 - DELTA / 40)
        end = own.guaranteed.lower
        left.append([(max(a, end), b, (a + b) / 2) for a, b in cells(32) if b >= end])
    a, b = parts
    least = 1
    for first, second in itertools.product(*left):
        foot, top, g = np.mean([first, second], axis=0)
        if foot >= least:
            continue
        x, y = (np.sqrt(spread(cell[2]) / spread(g)) / 2 for cell in (first, second))
        sizes = np.sqrt(
            sum(
                (x * s) ** 2 + (y * t) ** 2 - 1.4 * x * y * s * t
                for s, t in ((a.p, b.p), (a.q, b.q))
            )
        )
        reach = (first[2] * a.reach + second[2] * b.reach) / (2 * g)
        outcomes = (a.outcomes + b.outcomes) / 2
        least = min(least, end_in_cell(outcomes, reach, sizes, g, 0.95 * DELTA, foot, top, 0.2))
    now, then = samples
    result = rb.compare(
        now["label"], now["score"], subject=now["subject"], baseline=then, confidence=1 - 2 * DELTA
    )
    assert_just_below(result, 2 * least - 1)


def test_of_forward_folds(rb):
    y, score = populations.binormal(np.random.default_rng(1), 60, 140)
    fold = np.minimum(np.arange(200) % 4, 2)
    parts = [
        Auc(y[fold == k] == 1, score[fold == k], np.arange(sum(fold == k))) for k in np.unique(fold)
    ]
    reach = np.concatenate([part.reach for part in parts]) / 3
    sizes = np.concatenate([np.hypot(part.p, part.q) for part in parts]) / 3
    bets = []
    for (g, of_guess), (multiple, of_rung) in itertools.product(GUESSES, LADDER):
        stake = stake_of(multiple, g, reach, sizes, DELTA)
        wealth = sum(log_wealth(part.outcomes, stake / 3, g * part.reach) for part in parts)
        bets.append((of_guess * of_rung, stake, wealth))
    result = rb.evaluate(y, score, fold=fold, forward=True, sides="lower")
    assert_just_below(result, end_of(bets, DELTA))
