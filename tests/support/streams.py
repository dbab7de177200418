"""Simulated streams for monitors. Each is a dict of arrays, under the names that Append takes."""

import time
from statistics import NormalDist

import numpy as np

from support.waiting import eventually

DAY = 86_400
COLUMNS = {"ids": "id", "times": "time", "labels": "label", "scores": "score"}


def last_midnight():
    return int(time.time()) // DAY * DAY


def gap(auc):
    """Between the means of two standard normal classes."""
    return NormalDist().inv_cdf(auc) * 2**0.5


def steady(random, days, rows_a_day, auc, end=None, share=0.1):
    """In order of time, up to `end` or else the last midnight. `share` of the rows are positive."""
    count = int(days * rows_a_day)
    times = (end or last_midnight()) - 1 - np.sort(random.integers(0, days * DAY, count))[::-1]
    labels = random.random(count) < share
    scores = random.normal(size=count) + gap(auc) * labels
    return {"ids": np.arange(count).astype(str), "times": times, "labels": labels, "scores": scores}


def pick(rows, which=slice(None), names=None):
    return {name: rows[name][which] for name in names or rows}


def lower_auc(rows, which, before, after):
    rows["scores"] -= (gap(before) - gap(after)) * (rows["labels"] & which)
    return rows


def with_daily_cycle(random, days, rows_a_day, end=None):
    """Risk and scores are higher in the first six hours. The AUC of a day is 0.815."""
    rows = steady(random, days, rows_a_day, 0.5, end)
    night = rows["times"] % DAY < DAY / 4
    rows["labels"] = random.random(len(night)) < np.where(night, 0.2, 0.04)
    rows["scores"] += 0.95387 * rows["labels"] + 1.2 * night
    return rows


def in_bursts(random, days, cards_a_day, auc, burst_seconds, end=None):
    """Each card has ten rows, which share their label and nine tenths of their variance."""
    cards = steady(random, days, cards_a_day, 0.5, end)
    cards["scores"] = 0.9**0.5 * cards["scores"] + gap(auc) * cards["labels"]
    rows = {name: np.repeat(values, 10) for name, values in cards.items()}
    count = len(rows["ids"])
    rows["subjects"], rows["ids"] = rows["ids"], np.arange(count).astype(str)
    rows["times"] -= random.integers(0, burst_seconds, count)
    rows["scores"] += 0.1**0.5 * random.normal(size=count)
    return rows


def thinned(random, rows):
    """Keeps one in ten of the negatives that score below 1, with the weight 10."""
    weights = np.where(~rows["labels"] & (rows["scores"] < 1), 10, 1)
    return pick({**rows, "weights": weights}, random.random(len(weights)) < 1 / weights)


def with_canary(random, rows, since):
    """Half of the rows after that time come from a version whose scores are 3 lower."""
    is_new = (rows["times"] > since) & (random.random(len(rows["times"])) < 0.5)
    return {**rows, "scores": rows["scores"] - 3 * is_new, "versions": np.where(is_new, "v2", "v1")}


def as_csv(rows, **headings):
    """`headings` name the columns other than the usual four. A label of -1 is left empty."""
    names = {**COLUMNS, **headings}
    cells = {name: values.astype(str) for name, values in rows.items()}
    if "labels" in rows:
        cells["labels"] = np.array(["0", "1", ""])[rows["labels"].astype(int)]
    lines = [[names.get(name, name) for name in rows], *zip(*cells.values())]
    return "".join(",".join(line) + "\n" for line in lines)


def caught_up(server, name):
    """The monitor, once its figures know every row."""

    def look():
        monitor = server.http("GET", f"/v1/monitors/{name}")
        return monitor["lagging_window_count"] == 0 and monitor

    return eventually(look)
