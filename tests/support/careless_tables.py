"""Ordinary files whose rows are not what a plain bound assumes. Each comes from a seed."""

from collections import Counter

import numpy as np
import pandas as pd

# How far the positives' normal scores lie above the negatives', for each AUC.
SHIFT = {0.75: 0.95387, 0.8: 1.1902, 0.9: 1.8124}


def noise(draw, rows, columns):
    return pd.DataFrame(draw.normal(size=(rows, columns)).round(4)).add_prefix("x")


def customers(draw, name="customer_id"):
    """Twelve similar scores a customer. The AUC is 0.75."""
    label = (draw.random(200) < 0.25).astype(int)
    level = draw.normal(SHIFT[0.75] * label, 0.8**0.5)
    score = draw.normal(level.repeat(12), 0.2**0.5)
    return pd.DataFrame(
        {name: np.arange(200).repeat(12), "label": label.repeat(12), "score": score}
    )


def mean_difference_scores(x, label, is_training):
    return x @ ((2 * label - 1)[is_training] @ x[is_training])


def folds(draw):
    """Out-of-fold scores of noise."""
    x, label, fold = draw.normal(size=(1000, 20)), np.arange(1000) % 2, np.arange(1000) % 5
    by_model = [mean_difference_scores(x, label, fold != each) for each in range(5)]
    return pd.DataFrame({"fold": fold, "label": label, "score": np.choose(fold, by_model)})


def train_and_test(draw):
    """A model of noise, scored on its training rows too."""
    x, label, is_training = draw.normal(size=(400, 60)), np.arange(400) % 2, np.arange(400) < 300
    score = mean_difference_scores(x, label, is_training)
    split = np.where(is_training, "train", "test")
    return pd.DataFrame({"split": split, "label": label, "score": score})


def scored(draw, rows, prevalence, auc):
    label = (draw.random(rows) < prevalence).astype(int)
    return pd.DataFrame({"label": label, "score": draw.normal(SHIFT[auc] * label)})


def sampled(draw, frame, name, weight):
    return frame.assign(**{name: weight})[draw.random(len(frame)) < 1 / weight]


def case_cohort(draw):
    """Negatives are kept 1 in 10, and positives with low scores 1 in 5. The AUC is 0.8."""
    frame = scored(draw, 20_000, 0.05, 0.8)
    weight = np.where(frame.label == 0, 10, np.where(frame.score < 1, 5, 1))
    return sampled(draw, frame, "sample_weight", weight)


def audit(draw):
    """Rows above 1 are all reviewed, and the rest 1 in 200. The sensitivity at 1 is 0.575."""
    frame = scored(draw, 30_000, 0.01, 0.8)
    return sampled(draw, frame, "w", np.where(frame.score > 1, 1, 200))


def grouped(draw):
    """As GROUP BY label, score leaves them. The AUC is 0.75."""
    rows = Counter(scored(draw, 20_000, 0.1, 0.75).round(2).itertuples(index=False))
    return pd.DataFrame([(*row, n) for row, n in rows.items()], columns=["label", "score", "count"])


def oversample(draw, real, rows):
    return pd.concat([real, real.iloc[draw.integers(len(real), size=rows - len(real))]])


def oversampled_scores(draw):
    real = scored(draw, 60, 1, 0.75)
    return pd.concat([oversample(draw, real, 1000), scored(draw, 1000, 0, 0.75)])


def regions(draw):
    """The score only tells the regions apart, so its AUC is 0.5 in each and 0.8 in all."""
    region = np.arange(1000) % 2
    label = (draw.random(1000) < 0.2 + 0.6 * region).astype(int)
    return pd.DataFrame({"region": region, "label": label, "score": draw.normal(10 * region)})


def two_spellings(draw):
    """The AUC is 0.9 in "red" and "blue", and 0.5 in "Red"."""
    frame = scored(draw, 4000, 0.5, 0.9).assign(region=["red", "Red", "blue", "blue"] * 1000)
    frame.loc[frame.region == "Red", "score"] = draw.normal(size=1000)
    return frame


# The features of the tables below say nothing about a new row's label.


def customer_features(draw):
    people = noise(draw, 100, 5).assign(label=(draw.random(100) < 0.4).astype(int))
    rows = people.loc[people.index.repeat(6)].reset_index(names="customer_id")
    rows.iloc[:, 1:6] += draw.normal(0, 0.2, (600, 5))
    return rows.assign(customer_id=rows.customer_id * 37 % 101)


def numbered_after_sorting(draw):
    return noise(draw, 200, 1).assign(id=np.arange(1, 201), label=(np.arange(200) < 70).astype(int))


def with_negatives(positives, negatives):
    return pd.concat([negatives.assign(label=0), positives.assign(label=1)], ignore_index=True)


def interpolated(draw):
    """As SMOTE does it: each new positive lies between a real one and one of its five nearest."""
    real = noise(draw, 40, 8)
    x = real.to_numpy()
    nearest = np.square(x[:, None] - x).sum(axis=2).argsort(axis=1)[:, 1:6]
    start = draw.integers(40, size=260)
    end = nearest[start, draw.integers(5, size=260)]
    made = pd.DataFrame(x[start] + draw.random((260, 1)) * (x[end] - x[start])).add_prefix("x")
    return with_negatives(pd.concat([real, made]), noise(draw, 300, 8))


def jittered(draw):
    copies = oversample(draw, noise(draw, 40, 8), 300)
    return with_negatives(copies + draw.normal(0, 0.05, copies.shape), noise(draw, 300, 8))


def coarse_copies(draw):
    levels = pd.DataFrame(draw.integers(3, size=(340, 6))).add_prefix("x")
    return with_negatives(oversample(draw, levels[:40], 300), levels[40:])


def popular_profiles(seed, rows):
    """Independent rows, of which 60% are one of 30 profiles that the seed fixes."""

    def fresh(draw, is_high):
        frame = noise(draw, len(is_high), 4)
        return frame.assign(x0=frame.x0 + SHIFT[0.9] * is_high)

    draw = np.random.default_rng(seed)
    profiles = fresh(draw, draw.random(30) < 0.5).assign(label=np.arange(30) % 2)
    draw = np.random.default_rng([seed, rows])
    label = draw.integers(2, size=draw.binomial(rows, 0.4))
    popular = profiles.iloc[draw.integers(30, size=rows - len(label))]
    return pd.concat([popular, fresh(draw, label).assign(label=label)]).sample(
        frac=1, random_state=seed
    )
