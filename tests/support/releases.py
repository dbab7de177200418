"""Seeded tables for the tests of gates, of caller's scores and of many categories."""

import numpy as np
import pandas


def customers(rows, seed, first_id=0):
    """The column "score" is a model's, and its true AUC is 0.8556."""
    random = np.random.default_rng(seed)
    label = (random.random(rows) < 0.3).astype(int)
    x = random.normal(size=(rows, 3)) + np.outer(label, [1.5, 0, 0])
    frame = pandas.DataFrame(x.round(5), columns=["a", "b", "c"])
    return frame.assign(id=first_id + np.arange(rows), label=label, score=frame.a)


def products(rows, seed, values=600):
    """Three columns of codes, each with an effect of its own. Also gives the true log odds."""
    effects = np.random.default_rng(0).normal(0, 0.7, (3, values))
    random = np.random.default_rng(seed)
    codes = random.integers(values, size=(rows, 3))
    logit = effects[np.arange(3), codes].sum(axis=1)
    frame = pandas.DataFrame(codes, columns=["maker", "shop", "kind"])
    return frame.assign(label=(random.logistic(size=rows) < logit).astype(int)), logit
