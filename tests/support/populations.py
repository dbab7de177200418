"""Seeded samples from populations whose AUC is about 0.8."""

import statistics

import numpy as np

NORMAL = statistics.NormalDist()


def shift(auc):
    return 2**0.5 * NORMAL.inv_cdf(auc)


def binormal(random, positives, negatives, auc=0.8):
    """Labels and scores."""
    y = np.repeat([1, 0], [positives, negatives])
    return y, random.normal(size=len(y)) + shift(auc) * y


def stratified(random, positives, negatives, weight_of_positives, weight_of_negatives):
    """Labels, scores and weights. Below a score of 1, rows are kept with a chance of 1 / weight."""
    parts = []
    for label, rows, weight in (
        (1, positives, weight_of_positives),
        (0, negatives, weight_of_negatives),
    ):
        score = random.normal(size=int(2 * rows * weight) + 50) + shift(0.8) * label
        weights = np.where(score < 1, float(weight), 1.0)
        kept = np.flatnonzero(random.random(len(score)) * weights < 1)[:rows]
        parts.append((np.full(rows, label), score[kept], weights[kept]))
    return [np.concatenate(column) for column in zip(*parts)]


def panel(random, kind, subjects, correlation=0.9, rows=5):
    """Labels, two scorers' scores with that correlation, and subjects.

    A subject's scores share half of their variance, and about 15% of the subjects are positive.
    """
    level = random.normal(size=(subjects, 1))
    is_positive = random.random((subjects, 1)) < 0.15
    if kind == "throughout":
        y = is_positive.repeat(rows, axis=1)
    elif kind == "from a row on":
        y = is_positive & (np.arange(rows) >= random.integers(rows, size=(subjects, 1)))
    else:
        y = random.random((subjects, rows)) < 1 / (1 + np.exp(2 - level))
    first = (level + random.normal(size=y.shape)) / 2**0.5
    other = (random.normal(size=level.shape) + random.normal(size=y.shape)) / 2**0.5
    lift = 0.7 if kind == "by chance" else shift(0.8)
    scores = (
        first + lift * y,
        correlation * first + (1 - correlation**2) ** 0.5 * other + (lift - 0.1) * y,
    )
    return (
        y.ravel().astype(int),
        [each.ravel() for each in scores],
        np.arange(subjects).repeat(rows),
    )


def geometric_panel(random, kind, subjects):
    """As `panel`, but a subject has a geometric number of rows: 5 on average, and 30 at most."""
    y, scores, subject = panel(random, "throughout" if kind == "last" else kind, subjects, rows=30)
    place, size = np.arange(len(y)) % 30, random.geometric(0.2, subjects).clip(max=30)[subject]
    if kind == "last":
        turned = (y == 1) & (place < size - 1)
        y, scores = y - turned, [each - shift(0.8) * turned for each in scores]
    kept = place < size
    return y[kept], [each[kept] for each in scores], subject[kept]


def two_panels(random, kind, subjects):
    """Labels, scores and subjects of two samples. A subject has five rows in each that it is in.

    Its scores share half of their variance, in both samples. `kind` says who is in both: "others"
    for nobody, "fresh labels" for all with a new chance of 15% to be positive, or "same labels".
    """
    samples = []
    for side in (0, 1):
        if side == 0 or kind == "others":
            level = random.normal(size=subjects).repeat(5)
            names = np.arange(subjects).repeat(5) + side * subjects
        if side == 0 or kind != "same labels":
            y = (random.random(subjects) < 0.15).astype(int).repeat(5)
        score = (level + random.normal(size=len(y))) / 2**0.5 + shift(0.8) * y
        samples.append({"label": y, "score": score, "subject": names})
    return samples


def classes(random, count, rows, auc=0.8):
    """Labels, and a column of scores for each class."""
    y = np.arange(count * rows) % count
    return y, random.normal(size=(len(y), count)) + shift(auc) * np.eye(count)[y]
