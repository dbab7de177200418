"""Two weeks of a model whose risk and scores are higher at night, and untidy ways to send them."""

import itertools
from statistics import NormalDist

import numpy as np

DAY = 86_400
START = 19_700 * DAY
SHIFT = 1.2
# The share of the day, the chance of a positive and the level of the scores.
NIGHT, DAYTIME = (0.25, 0.3, 1.0), (0.75, 0.1, 0.0)


def true_auc():
    """Of a whole day. Within the night, or within the daytime, it is lower."""
    total = weights = 0.0
    for (a, p, high), (b, q, low) in itertools.product((NIGHT, DAYTIME), repeat=2):
        weights += a * p * b * (1 - q)
        total += a * p * b * (1 - q) * NormalDist().cdf((SHIFT + high - low) / 2**0.5)
    return total / weights


def fortnight(random, rows=7000, fall=0.0):
    """Arrays as Append takes them, in order of time. `fall` lowers positives in the second week."""
    times = START + np.sort(random.integers(0, 14 * DAY, rows))
    night = times % DAY < NIGHT[0] * DAY
    labels = random.random(rows) < np.where(night, NIGHT[1], DAYTIME[1])
    shift = SHIFT - fall * (times >= START + 7 * DAY)
    scores = random.normal(size=rows) + np.where(night, NIGHT[2], DAYTIME[2]) + shift * labels
    return {"ids": np.arange(rows).astype(str), "times": times, "labels": labels, "scores": scores}


def batches(rows, parts, names=("ids", "times", "labels", "scores")):
    return [{name: rows[name][part].tolist() for name in names} for part in parts]


def _in_order_of(key):
    return np.array_split(np.argsort(key, kind="stable"), 7)


def day_by_day(rows, random):
    days = rows["times"] // DAY
    return batches(rows, [days == day for day in np.unique(days)])


def shuffled(rows, random):
    return batches(rows, _in_order_of(random.random(len(rows["ids"]))))


def sorted_by_score(rows, random):
    return batches(rows, _in_order_of(rows["scores"]))


def one_class_a_file(rows, random):
    return batches(rows, [rows["labels"], ~rows["labels"]])


def labels_before_scores(rows, random):
    labels = batches(rows, [slice(None)], ("ids", "labels"))
    return labels + batches(rows, _in_order_of(-rows["times"]), ("ids", "times", "scores"))


def labels_sooner_for_high_scores(rows, random):
    due = rows["times"] + 3 * DAY * (random.random(len(rows["ids"])) - rows["scores"])
    scores = batches(rows, [slice(None)], ("ids", "times", "scores"))
    return scores + batches(rows, _in_order_of(due), ("ids", "labels"))


ARRIVALS = (
    day_by_day,
    labels_sooner_for_high_scores,
    one_class_a_file,
    labels_before_scores,
    shuffled,
    sorted_by_score,
)


def create(server, name, floor, hold="0s"):
    settings = {"floor": floor, "window": f"{DAY}s", "hold": hold}
    server.http("POST", "/v1/monitors", {"monitor_id": name, "settings": settings})


def send(server, name, batch):
    """Returns the monitor after the batch."""
    return server.http("POST", f"/v1/monitors/{name}:append", batch)["monitor"]


def final_readings(server, name):
    """Ends the hold, and returns the readings once they know every row."""
    monitor = server.http("POST", f"/v1/monitors/{name}:update", {"hold": "0s"})["monitor"]
    while monitor["lagging_window_count"] > 0:
        monitor = server.http("GET", f"/v1/monitors/{name}")
    return server.http("GET", f"/v1/monitors/{name}/readings")["readings"]


def misses(bound):
    return not bound["lower"] <= true_auc() <= bound["upper"]
